"""Hand a store's pages to the reference executor."""

from collections.abc import Callable, Iterable, Iterator

from raq2sql.compiler.statements import layout_rows
from raq2sql.engine.survey import snapshots_in
from raq2sql.interpreter.boxes import Page, Rows
from raq2sql.interpreter.executor import Executor
from raq2sql.language.sources import TABLES
from raq2sql.model.scope import Scope
from raq2sql.output import Batch
from raq2sql.store import Database


def load_page(database: Database, layout_id: int, tables: Iterable[str] = TABLES) -> Page:
    def rows(table: str) -> Rows:
        stream = database.stream(layout_rows(table, layout_id))
        return [dict(zip(stream.columns, row, strict=True)) for batch in stream.batches() for row in batch]

    return Page({table: rows(table) for table in tables})


def native_batches(
    executor: Executor,
    database: Database,
    scope: Scope,
    load: Callable[[Database, int, Iterable[str]], Page] = load_page,
) -> Iterator[Batch]:
    """The rows of each snapshot in turn."""
    latest: tuple[int | None, Batch] = (None, [])
    for layout_id, *provenance in snapshots_in(database, scope):
        if layout_id != latest[0]:
            latest = layout_id, executor.rows(load(database, layout_id, executor.tables))
        if latest[1]:
            yield [(*row, *provenance) for row in latest[1]]
