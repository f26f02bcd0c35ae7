"""Opening snapshots to query: a store with its spool, an exported folder, or pages just captured."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import batches, engine, files, schema, spool
from raq2sql.store.database import Database
from raq2sql.store.engine import StrPath, explained
from raq2sql.store.schema import Setup

_KEYS = {"snapshots": "snapshot_id", "screenshot_parts": "snapshot_id, part"}


@contextmanager
def reading(path: StrPath, setup: Setup = tuple) -> Iterator[Database]:
    """Query a store or an exported folder. Snapshots that are added meanwhile don't show."""
    path = files.locate(path)
    failure = f"can't read {path}"
    with explained(failure):
        is_folder = path.is_dir()
        database = Database(engine.connect()) if is_folder else _open_store(path, setup)
    with closing(database):
        with explained(failure):
            if is_folder:
                _show_folder(database, path, setup)
            else:
                _show_spool(database, path)
        yield database


@contextmanager
def in_memory(snapshots: Iterable[Snapshot], setup: Setup = tuple) -> Iterator[Database]:
    """Query snapshots without keeping them."""
    from raq2sql.store.tables import Tables

    connection = engine.connect()
    with closing(Database(connection)) as database:
        schema.apply_steps(connection, 0, schema.current_version())
        schema.create_views(connection, setup)
        remaining, count = iter(snapshots), 0
        while True:  # a share at a time, since only what DuckDB holds can spill to disk
            tables = Tables(base=count)
            for snapshot in remaining:
                tables.add(snapshot)
                if tables.size > 2**26:
                    break
            if not tables.snapshot_count:
                break
            count += tables.snapshot_count
            with explained():
                for table, rows in tables.arrow().items():
                    connection.from_arrow(rows).insert_into(table)
        yield database


def _open_store(path: Path, setup: Setup) -> Database:
    files.require(path)
    waiting = spool.waiting(path)
    if waiting and not spool.is_active(path):  # a capture that still runs will merge, and less often
        with suppress(InputError):  # the store is busy or can't be written; `_show_spool` makes up for it
            spool.merge(path, setup, wait=0)
    connection, version = files.open_to_read(path, files.WAIT_SECONDS)
    if version < schema.current_version() or any(batch.is_old for batch in waiting):
        connection.close()
        spool.merge(path, setup, files.WAIT_SECONDS)
        connection, _ = files.open_to_read(path, files.WAIT_SECONDS)
    return Database(connection)


def _show_spool(database: Database, path: Path) -> None:
    waiting = spool.waiting(path)
    if not waiting:
        return
    with database.scratch() as session:
        for table in schema.TABLES:
            stored, spooled = f"{database.catalog}.main.{table}", batches.scan(waiting, table)
            if table not in schema.LAYOUT_TABLES:  # a merge may have died before it removed its batches
                spooled += f" ANTI JOIN {stored} USING (snapshot_id)"
            session.execute(f"CREATE VIEW {table} AS FROM {stored} UNION ALL BY NAME FROM {spooled}")
        schema.create_views(session, tuple)


def _show_folder(database: Database, folder: Path, setup: Setup) -> None:
    with database.scratch() as session:
        exported = batches.require_exported(session, folder)
        batches.require_current((batch.files["snapshots"].name for batch in exported), folder)
        repeats = batches.repeat_snapshots(session, exported)
        for table, rows in batches.scans(exported).items():
            if table in _KEYS and repeats:
                rows = f"(SELECT DISTINCT ON ({_KEYS[table]}) * FROM {rows} ORDER BY file_index)"
            session.execute(f"CREATE VIEW {table} AS FROM {rows}")
        session.execute("CREATE TABLE cached_layouts (layout_id BIGINT, is_covered BOOLEAN)")
        schema.create_views(session, setup)
