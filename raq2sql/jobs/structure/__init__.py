"""A page's fields, tables and records, with no query from the user.

Each is given by writing a query and running it, so the rows are just those that the query gives.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, cast

from raq2sql.compiler.compiler import SNAPSHOT_FIELDS
from raq2sql.compiler.statements import snapshots_sql
from raq2sql.engine import targets
from raq2sql.engine.survey import snapshots_in, surveyed
from raq2sql.jobs.structure.found import Asked, Found, Table, run_each
from raq2sql.jobs.structure.queries import ColumnNames, all_links, labelled, numbered, values_of
from raq2sql.language.plan import Call, Compare, Constant, Each, Placed, Property, Step, Value, Variable
from raq2sql.language.printer import query_text
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.folding import fold
from raq2sql.model.wording import counted
from raq2sql.output import Batch
from raq2sql.output.results import Notice
from raq2sql.store.outlines import CellText, ColumnOutline, ListOutline, Outline, TableOutline, outlines

__all__ = ["Found", "Structure", "Table"]

_OWN_FIELDS = "for f in Field(own)\nreturn {label: f.label, value: f, url: f.href}\n"
# What a column of figures may hold in place of one.
_NIL = re.compile(r"[^\w]*|n/?a|nm|\*+", re.IGNORECASE)


class _Snapshot(NamedTuple):
    layout_id: int
    page: str
    snapshot_id: str
    captured_at: object


class Structure:
    def __init__(self, target: targets.Target) -> None:
        self.target = targets.kept(target)
        with surveyed(self.target) as survey:
            self.snapshots = [_Snapshot(*row) for row in snapshots_in(survey.database, survey.scope)]
            self.notices = list(survey.troubles())

    def fields(self) -> Found:
        asked = [Asked(each.snapshot_id, _OWN_FIELDS) for each in self.snapshots]
        return run_each(Found, self.target, asked, self.notices)

    def list_of_lists(self) -> Found:
        rows = [
            (each.list_id, each.main, each.size, each.heading, each.first_text, *snapshot[1:])
            for snapshot in self.snapshots
            for each in self._lists[snapshot.layout_id]
        ]
        types = {"list": "INTEGER", "main": "BOOLEAN", "records": "INTEGER"}
        return self._listing(types | {"heading": "VARCHAR", "first": "VARCHAR"}, rows)

    def records(self, number: int | None = None) -> Found:
        asked, notices, names = [], list(self.notices), ColumnNames()
        for snapshot in self.snapshots:
            lists = self._lists[snapshot.layout_id]
            ours = next((each for each in lists if (each.list_id == number if number else each.main)), None)
            if ours is None:
                wanted = f"list {number}" if number else "main list"
                more = f"; --lists shows its {counted(len(lists), 'list')}" if lists else ""
                notices.append(Notice(snapshot.page, f"has no {wanted}{more}"))
                continue
            record = Variable("r", Source.RECORD)
            columns = self._columns_of(snapshot, ours.list_id)
            is_main = [Compare("=", Property(record, "main"), Constant(True))]
            by_number = numbered(record, "list", number) if number else is_main
            record.filters = labelled(record, ours.list_id, lists, columns) or [*by_number]
            is_table = any(each.list_id == ours.list_id for each in self._tables[snapshot.layout_id])
            values = dict(values_of(record, columns, names, is_table, links=True)) or {
                "text": Property(record, "text")
            }
            # A cell gives one link, which may not be its row's main one.
            in_cells = sum(column.main_links for column in columns) if is_table else 0
            if ours.links > in_cells:
                values["url"] = Property(record, "href")
            values |= all_links(record) if ours.more_links else {}
            asked.append(Asked(snapshot.snapshot_id, _query(record, values)))
        if number and self.snapshots and not asked:
            raise InputError(str(notices[-1]))
        return run_each(Found, self.target, asked, notices)

    def list_of_tables(self) -> Found:
        rows = [
            (each.table_id, each.title, each.row_count, each.column_count, each.headings, *snapshot[1:])
            for snapshot in self.snapshots
            for each in self._tables[snapshot.layout_id]
        ]
        types = {"table": "INTEGER", "title": "VARCHAR", "rows": "INTEGER", "columns": "INTEGER"}
        return self._listing(types | {"headings": "VARCHAR[]"}, rows)

    def tables(self, match: str | None, links: bool, numbers: bool) -> list[Table]:
        found = []
        for snapshot in self.snapshots:
            for each in self._matching(snapshot, match):
                table = cast(Table, self._rows([(snapshot, each)], links, numbers, self.notices, Table))
                table.page, table.number = snapshot.page, each.table_id
                table.title, table.notes = each.title, each.notes
                found.append(table)
        return found

    def table(self, number: int | None, match: str | None, links: bool, numbers: bool) -> Found:
        """The table with this number on each page, or else the one that matches best."""
        chosen, notices = [], list(self.notices)
        for snapshot in self.snapshots:
            tables = [each for each in self._matching(snapshot, match) if number in (None, each.table_id)]
            chosen += [(snapshot, each) for each in tables[:1]]
            if not tables:
                wanted = "table" + f" {number}" * bool(number) + f' with "{match}"' * bool(match)
                count = counted(len(self._tables[snapshot.layout_id]), "table")
                notices.append(Notice(snapshot.page, f"has no {wanted}; it has {count}"))
            elif tables[1:]:
                others = ", ".join(str(each.table_id) for each in tables[1:])
                notices.append(
                    Notice(snapshot.page, f"this is table {tables[0].table_id}; others match: {others}")
                )
        if self.snapshots and not chosen:
            raise InputError(str(notices[-1]), "without --table and --match, the tables are listed")
        return self._rows(chosen, links, numbers, notices, Found)

    def _matching(self, snapshot: _Snapshot, match: str | None) -> list[TableOutline]:
        """Those with the text in their title come first, and then those with it in a heading."""
        tables = self._tables[snapshot.layout_id]
        if match is None:
            return tables
        text = fold(match)
        cells = [cell for cell in self._cells[snapshot.layout_id] if text in fold(cell.text or "")]
        ranks = {cell.table_id: 1 if cell.is_heading else 2 for cell in cells}
        ranks |= {each.table_id: 0 for each in tables if text in fold(each.title or "")}
        return sorted(
            (each for each in tables if each.table_id in ranks), key=lambda each: ranks[each.table_id]
        )

    def _rows(
        self,
        chosen: list[tuple[_Snapshot, TableOutline]],
        links: bool,
        numbers: bool,
        notices: list[Notice],
        kind: type[Found],
    ) -> Found:
        names = ColumnNames()
        parts = [(snapshot, *self._table_query(snapshot, table, names, links)) for snapshot, table in chosen]

        def asked(figures: set[str], suffix: str = "") -> Iterator[Asked]:
            for snapshot, record, values in parts:
                read = {name + suffix: Call("number", [values[name]]) for name in values if name in figures}
                yield Asked(snapshot.snapshot_id, _query(record, values | read))

        figures: set[str] = set()
        if numbers:
            every = {name for _, _, values in parts for name in values if not isinstance(values[name], Each)}
            rows = list(run_each(Found, self.target, list(asked(every, " #")), []))
            figures = {
                name for name in every if _are_figures([(row[name], row[f"{name} #"]) for row in rows])
            }
        return run_each(kind, self.target, list(asked(figures)), notices, with_source=kind is not Table)

    def _table_query(
        self, snapshot: _Snapshot, table: TableOutline, names: ColumnNames, links: bool
    ) -> tuple[Variable, dict[str, Value]]:
        record, columns = Variable("r", Source.RECORD), self._columns_of(snapshot, table.list_id)
        is_alone = sum(each.list_id == table.list_id for each in self._tables[snapshot.layout_id]) == 1
        if is_alone and table.list_id:
            record.filters = labelled(record, table.list_id, self._lists[snapshot.layout_id], columns)
        record.filters = record.filters or numbered(record, "table", table.table_id)
        values = dict(values_of(record, columns, names, True, links))
        has_more = any(
            each.more_links for each in self._lists[snapshot.layout_id] if each.list_id == table.list_id
        )
        return record, values | (all_links(record) if links and has_more else {})

    def _listing(self, types: dict[str, str], rows: Batch) -> Found:
        columns, sql_types = [*types, *SNAPSHOT_FIELDS], [*types.values(), "VARCHAR", "VARCHAR", "TIMESTAMP"]
        return Found(columns, sql_types, lambda: iter([rows]), notices=self.notices)

    def _columns_of(self, snapshot: _Snapshot, list_id: int | None) -> list[ColumnOutline]:
        return [each for each in self._columns[snapshot.layout_id] if each.list_id == list_id]

    def _outlines(self, kind: type[Outline]) -> dict[int, list[Outline]]:
        with self.target.open() as database:
            return outlines(database, kind, snapshots_sql(self.target.scope, "layout_id"))

    @cached_property
    def _lists(self) -> dict[int, list[ListOutline]]:
        return self._outlines(ListOutline)

    @cached_property
    def _tables(self) -> dict[int, list[TableOutline]]:
        return self._outlines(TableOutline)

    @cached_property
    def _columns(self) -> dict[int, list[ColumnOutline]]:
        return self._outlines(ColumnOutline)

    @cached_property
    def _cells(self) -> dict[int, list[CellText]]:
        return self._outlines(CellText)


def _query(record: Variable, values: dict[str, Value]) -> str:
    lists = (value.box for value in values.values() if isinstance(value, Each))
    steps = [Step(box, "all", [[Placed(box, "inside", record, None)]]) for box in lists]
    return query_text([Step(record), *steps], values or {"text": Property(record, "text")})


def _are_figures(cells: list[tuple[str | None, float | None]]) -> bool:
    unread = [text for text, number in cells if text and number is None]
    return any(number is not None for _, number in cells) and all(map(_NIL.fullmatch, unread))
