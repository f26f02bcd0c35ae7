"""RAQuery: from its text to a checked plan."""
