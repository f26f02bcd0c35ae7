"""A checked plan as a sqlglot tree: the only part that imports sqlglot."""
