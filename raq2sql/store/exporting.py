"""A store as a folder of Parquet: FOLDER/TABLE/BATCH.parquet, one batch for each export."""

import os
import shutil
from pathlib import Path

from raq2sql.model.errors import InputError
from raq2sql.model.progress import log
from raq2sql.store import batches, connections, files
from raq2sql.store.connections import Connection, StrPath, explained, interruptible, literal
from raq2sql.store.database import Database
from raq2sql.store.opening import opened
from raq2sql.store.transfer import STORED, Transfer, scans
from raq2sql.store.versions import rules_version

# Rows in a row group, for the tables whose rows are large.
_ROW_GROUPS = {"layouts": 2048, "layout_seen": 8192, "screenshot_parts": 8192}


def export(path: StrPath, folder: StrPath) -> int:
    """Add to a folder the store's snapshots that it lacks, all or none, and count them."""
    from filelock import FileLock

    path, folder = files.locate(path), files.locate(folder)
    if os.path.isfile(folder):
        raise InputError(f"{folder} is a file, but an export is a folder")
    with opened(path) as database, explained(f"can't export to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        # Spark passes over names that start with _.
        with FileLock(folder / "_lock"), database.scratch() as session:
            draft = folder / "_draft" / connections.unique_name()
            shutil.rmtree(draft.parent, ignore_errors=True)  # of an export that was killed
            draft.mkdir(parents=True)
            try:
                return _write_batch(session, folder, draft)
            finally:
                shutil.rmtree(draft.parent, ignore_errors=True)


def _write_batch(session: Connection, folder: Path, draft: Path) -> int:
    known = batches.exported(folder)
    current = [batch for batch in known if batch.is_current]
    if len(current) < len(known):
        advice = "export to a new folder, which is quicker to query, and which Spark needs"
        log.warning("%s holds snapshots from another version of raq2sql; %s", folder, advice)
    # Any batch saves us a snapshot, but only one under today's rules can share its layouts.
    target = scans(current) | {
        "snapshots": f"(SELECT snapshot_id FROM {batches.scan(known, 'snapshots')})",
        "pruned_labels": batches.scan(known, "pruned_labels"),
    }
    transfer = Transfer(session, STORED, target, batches.random_base(), order="layout_id")
    has_news = transfer.snapshot_count or session.execute(f"{transfer.pruned_labels} LIMIT 1").fetchall()
    if known and not has_news:
        return 0
    queries = transfer.layout_rows(STORED)
    outcomes = f"({queries['layout_outcomes']} UNION ALL FROM {target['layout_outcomes']})"
    queries |= {
        "pruned_labels": transfer.pruned_labels,
        "screenshot_parts": transfer.screenshots("screenshot_parts"),
        "snapshots": transfer.snapshots(outcomes),
    }
    _write_files(session, draft, queries)
    for part in ("rules", *queries):
        [file] = (draft / part).iterdir()
        files.sync(file)
        (folder / part).mkdir(exist_ok=True)
        file.rename(folder / part / file.name)
        files.sync(folder / part)
    return transfer.snapshot_count


def _write_files(session: Connection, folder: Path, queries: dict[str, str]) -> None:
    name = batches.new_name()
    (folder / "rules").mkdir()
    (folder / "rules" / f"{name}.txt").write_text(rules_version())
    for table, query in queries.items():
        (folder / table).mkdir()
        _copy(session, table, query, folder / table / f"{name}.parquet")


def _copy(session: Connection, table: str, query: str, file: Path) -> None:
    options = f"FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {_ROW_GROUPS.get(table, 122880)}"
    interruptible(session, lambda: session.execute(f"COPY ({query}) TO {literal(file)} ({options})"))


def write_parquet(database: Database, folder: Path, queries: dict[str, str]) -> None:
    """Fill a scratch folder like an export, with a query's rows for each of some tables."""
    with explained(f"can't write to {folder}"), database.scratch() as session:
        _write_files(session, folder, queries)
