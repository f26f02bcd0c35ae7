"""Snapshots and rows, drawn in a self-contained HTML file."""
