"""Snapshots and rows, drawn in a self-contained HTML file."""

from raq2sql.jobs.show.showing import show

__all__ = ["show"]
