"""Adding the snapshots of an exported folder to a store."""

from raq2sql.store import batches, connections, files, spool, transfer, updating
from raq2sql.store.connections import StrPath, explained, interruptible
from raq2sql.store.schema import Macros


def import_(path: StrPath, folder: StrPath, macros: Macros | None = None) -> int:
    """Add to a store, made if there is none, the folder's snapshots that it lacks, and count them.

    The folder may also be a spool that has lost its store.
    """
    path, folder = files.locate(path), files.locate(folder)
    with explained(f"can't import {folder} into {path}"):
        if not (found := spool.batches_in(folder)):
            with connections.connect() as connection:
                found = batches.require_exported(connection, folder)
        spool.warn_of_damage(folder)
        files.create_if_missing(path, macros)
        with updating.updated(path, macros, files.WAIT_SECONDS) as connection:
            count = interruptible(connection, lambda: transfer.merge(connection, found))
    updating.update(path, macros, files.WAIT_SECONDS)
    return count
