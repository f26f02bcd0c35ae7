"""Snapshots in DuckDB: the only part that imports it.

DuckDB lets one process write a file or many read it, never both. So a `Writer` saves to a spool
beside the store, which needs no lock, and merges the spool whenever the store is free. `opened`
shows the store and its spool as one.
"""

from raq2sql.store.batches import is_current_export, require_current
from raq2sql.store.database import Database, Operator, Stream
from raq2sql.store.exporting import export, write_parquet
from raq2sql.store.importing import import_
from raq2sql.store.opening import in_memory, open_if_current, opened
from raq2sql.store.pruning import Pruned, prune
from raq2sql.store.schema import Macros
from raq2sql.store.writer import Writer

__all__ = [
    "Database",
    "Macros",
    "Operator",
    "Pruned",
    "Stream",
    "Writer",
    "export",
    "import_",
    "in_memory",
    "is_current_export",
    "open_if_current",
    "opened",
    "prune",
    "require_current",
    "write_parquet",
]
