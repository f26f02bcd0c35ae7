"""The DDL of a store: one numbered file for each version, applied in order."""
