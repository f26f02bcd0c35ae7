"""The reference executor: the paper's nested loops, kept plain so that it can check the SQL."""
