"""Say how a query runs: the rows at each step, why it found nothing, and how the engines compare."""
