"""Opening snapshots to query: a store with its spool, an exported folder, or pages just captured."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from raq2sql.model.errors import InputError
from raq2sql.model.progress import log
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import batches, connections, files, schema, spool, updating
from raq2sql.store.connections import Connection, StrPath, explained
from raq2sql.store.database import Database
from raq2sql.store.importing import import_
from raq2sql.store.schema import Macros

_KEYS = {"snapshots": "snapshot_id", "screenshot_parts": "snapshot_id, part"}


@contextmanager
def opened(path: StrPath, macros: Macros | None = None) -> Iterator[Database]:
    """Query a store or an exported folder, as today's rules read it. What is added meanwhile doesn't show."""
    path = files.locate(path)
    with ExitStack() as cleanup:
        database = open_if_current(path, macros)
        if not database and (path.is_dir() or not files.is_writable(path)):
            scratch = cleanup.enter_context(TemporaryDirectory(prefix="raq2sql-"))
            with explained(f"can't copy {path} to {scratch}"):
                path = _copied(path, Path(scratch, "copy.db"))
        for _ in range(3):  # another program may write between an update and our opening
            if not database:
                updating.update(path, macros, files.WAIT_SECONDS)
                database = open_if_current(path, macros)
        if not database:
            raise InputError(f"another version of raq2sql is using {path}", "use one at a time")
        with closing(database):
            yield database


def open_if_current(path: StrPath, macros: Macros | None) -> Database | None:
    """None if some of its pages must be read again first. The caller closes it."""
    path = files.locate(path)
    with explained(f"can't read {path}"), ExitStack() as cleanup:
        held = cleanup.enter_context(ExitStack())
        if path.is_dir():
            connection, show = held.enter_context(connections.connect()), _show_folder
        else:
            connection, show = _connect(path, macros, held), _show_store
        database = cleanup.enter_context(closing(Database(connection, held.close)))
        if not show(database, connection, path, macros):
            return None
        cleanup.pop_all()
        return database


@contextmanager
def in_memory(snapshots: Iterable[Snapshot], macros: Macros | None = None) -> Iterator[Database]:
    """Query snapshots without keeping them."""
    from raq2sql.store.building import BatchBuilder

    connection = connections.connect()
    with closing(Database(connection, connection.close)) as database:
        schema.create_tables(connection)
        schema.create_views(connection, macros)
        remaining, count = iter(snapshots), 0
        while True:  # a share at a time, since only what DuckDB holds can spill to disk
            batch = BatchBuilder(base=count)
            for snapshot in remaining:
                batch.add(snapshot)
                if batch.size > 2**26:
                    break
            if not batch.snapshot_count:
                break
            count += batch.snapshot_count
            with explained():
                for table, rows in batch.tables().items():
                    if rows.num_rows:
                        connection.from_arrow(rows).insert_into(table)
        yield database


def _copied(path: Path, copy: Path) -> Path:
    """A store of our own with the snapshots of what we can't write to."""
    way_out = (
        batches.how_to_renew(path) if path.is_dir() else "a copy that can be written needs that only once"
    )
    log.warning(
        "%s is from another version of raq2sql, so its pages are read again each time; %s", path, way_out
    )
    if path.is_dir():
        import_(copy, path)
        return copy
    with files.open_to_read(path, files.WAIT_SECONDS):  # which keeps writers out
        for file in files.spool_of(path).glob("v*[0-9a-f]/*"):
            (folder := files.spool_of(copy) / file.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / file.name)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}.wal", f"{copy}.wal")
        shutil.copyfile(path, copy)
    return copy


def _connect(path: Path, macros: Macros | None, held: ExitStack) -> Connection:
    """If the store is free, first do what a query can do without, for the sake of other clients."""
    connection = held.enter_context(files.open_to_read(path, files.WAIT_SECONDS))
    if not files.is_writable(path) or schema.stored_format(connection, path) < schema.FORMAT:
        return connection
    state = schema.state(connection)
    # A capture that still runs will merge, and less often.
    should_merge = not spool.is_active(path) and spool.waiting(path)
    is_due = should_merge or state.has_old_views(macros) or state.has_remnants
    if not is_due or not updating.is_current(connection, path):
        return connection
    held.close()
    with suppress(InputError):  # the store is busy or the disk is full, which `_show_store` makes up for
        updating.update(path, macros, wait=0, tidy=state.has_remnants)
    return held.enter_context(files.open_to_read(path, files.WAIT_SECONDS))


def _show_store(database: Database, connection: Connection, path: Path, macros: Macros | None) -> bool:
    """Views in memory stand in for old ones, and add what waits in the spool."""
    waiting = spool.waiting(path)
    if not updating.is_current(connection, path) or not all(batch.is_current for batch in waiting):
        return False
    spool.warn_of_damage(files.spool_of(path))
    has_old_views = schema.state(connection).has_old_views(macros)
    if not waiting and not has_old_views:
        return True
    with database.scratch() as session:
        for table in schema.TABLES if waiting else ():
            stored, spooled = f"{database.catalog}.main.{table}", batches.scan(waiting, table)
            if table in _KEYS:  # a merge may have died before it removed its batches
                spooled = f"(FROM {spooled} ANTI JOIN {stored} USING (snapshot_id))"
            if table == "snapshots":  # an unchanged page has its rows in the store
                spooled = f"({schema.with_outcomes(spooled, 'layout_outcomes')})"
            session.execute(f"CREATE VIEW {table} AS FROM {stored} UNION ALL BY NAME FROM {spooled}")
        schema.create_views(session, macros if has_old_views else None, schema.taken_names(connection))
        return not schema.has_unread(session)


def _show_folder(database: Database, connection: Connection, path: Path, macros: Macros | None) -> bool:
    exported = batches.require_exported(connection, path)
    if not all(batch.is_current for batch in exported):
        return False
    with database.scratch() as session:
        repeats = batches.repeat_snapshots(session, exported)
        for table in schema.TABLES:
            rows = batches.scan(exported, table)
            if table in _KEYS and repeats:
                rows = f"(SELECT DISTINCT ON ({_KEYS[table]}) * FROM {rows} ORDER BY file_index)"
            session.execute(f"CREATE VIEW {table} AS FROM {rows}")
        schema.create_views(session, macros)
    return True
