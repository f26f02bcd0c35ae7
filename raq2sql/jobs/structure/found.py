"""Rows that were found with no query, and the query that gives them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from raq2sql.compiler.compiler import SNAPSHOT_FIELDS
from raq2sql.engine import running
from raq2sql.engine.targets import Target
from raq2sql.language.checker import check
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.output import Batch
from raq2sql.output.results import Notice, Result


class Found(Result):
    """A result with the `query` that gives its rows."""

    queries: tuple[str, ...] = ()

    @property
    def query(self) -> str:
        if len(self.queries) > 1:
            hint = "give one page; `raq2sql learn` writes a query for all the pages of a site"
            raise InputError("the pages have different columns, so no one query gives these rows", hint)
        if not self.queries:
            raise InputError("no query gives these rows", "pick a list or a table that a page has")
        return self.queries[0]


class Table(Found):
    """One table of one page. Its columns are the table's alone."""

    page: str
    number: int  # on its page, from 1
    title: str | None
    notes: str | None


class Asked(NamedTuple):
    snapshot_id: str
    query: str


def run_each(
    kind: type[Found], target: Target, asked: list[Asked], notices: list[Notice], with_source: bool = True
) -> Found:
    """Run each snapshot's own query. Their columns join by name, and are null where a page lacks one."""
    plans = {query: check(query) for query in dict.fromkeys(each.query for each in asked)}
    types: dict[str, str] = {}
    for plan in plans.values():
        types |= zip(*running.columns_of(plan), strict=True)
    columns = [name for name in types if name not in SNAPSHOT_FIELDS] + [*SNAPSHOT_FIELDS] * with_source
    notices = list(notices)

    def batches() -> Iterator[Batch]:
        for query, group in groupby(asked, lambda each: each.query):
            scope = Scope(all=True, snapshots=tuple(each.snapshot_id for each in group))
            result = running.run(plans[query], replace(target, scope=scope))
            places = [result.columns.index(name) if name in result.columns else None for name in columns]
            for batch in result.batches(keep=False):
                yield [tuple(None if at is None else row[at] for at in places) for row in batch]
            notices[:] = dict.fromkeys([*notices, *result.notices])

    types.setdefault("_captured_at", "TIMESTAMP")
    found = kind(columns, [types.get(name, "VARCHAR") for name in columns], batches, notices=notices)
    found.queries = tuple(plans)
    return found
