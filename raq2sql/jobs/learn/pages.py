"""Open the pages that examples name, from a store or by rendering them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TypeVar

from raq2sql import store
from raq2sql.compiler.statements import snapshots_sql
from raq2sql.engine import targets
from raq2sql.engine.survey import capture_notices, snapshots_in
from raq2sql.jobs.learn.examples import Example, GivenRow
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.scope import Scope
from raq2sql.output.results import Notice

T = TypeVar("T")

# Further pages show little more of what is a label, and each takes time.
MOST_UNLABELLED = 12


class Opened(NamedTuple):
    database: store.Database
    examples: list[Example]
    like: list[str]  # snapshot ids
    notices: list[Notice]


def spread(items: list[T], count: int) -> list[T]:
    """At most `count` of them, evenly spaced."""
    return items if len(items) <= count else [items[index * len(items) // count] for index in range(count)]


@contextmanager
def stored(target: targets.Target, rows: list[GivenRow], like: list[Any]) -> Iterator[Opened]:
    with target.open() as database:

        def ids(scope: Scope) -> dict[str, str]:
            return {snapshot_id: page for _, page, snapshot_id, _ in snapshots_in(database, scope)}

        @cache
        def named(page: Any) -> list[str]:
            if not isinstance(page, str | os.PathLike):
                raise InputError("with a store, a page is the name of one of its pages")
            page = os.fspath(page)
            if exact := latest.get(page) or latest.get(os.path.abspath(page)):
                return [exact]
            if found := ids(Scope.of(page=page)) or ids(Scope.of(page=os.path.join(page, "*"))):
                return list(found)
            hint = f"list them with: raq2sql snapshots --db {target.path and target.path.name}"
            raise InputError(f"the store has no good snapshot of {page}", hint)

        latest = {page: snapshot_id for snapshot_id, page in ids(Scope()).items()}
        asked = tuple({row.snapshot for row in rows if row.snapshot})
        known = ids(Scope(all=True, snapshots=asked)) if asked else {}
        _check_one_version([row for row in rows if row.snapshot not in known])
        examples = [
            Example(row.snapshot if row.snapshot in known else _only(named(row.page), row.page), row.values)
            for row in rows
        ]
        taken = {each.snapshot_id for each in examples}
        others = dict.fromkeys(each for page in like for each in named(page) if each not in taken)
        yield Opened(database, examples, spread(list(others), MOST_UNLABELLED), [])


@contextmanager
def rendered(examples: list[GivenRow], like: list[Any], **options: Any) -> Iterator[Opened]:
    from raq2sql.capture import sources

    def expanded(page: Any) -> list[tuple[str, Any]]:
        """The name that each snapshot will have, and what to capture for it."""
        if hasattr(page, "goto"):
            return [(sources(page.url)[0].page if "://" in page.url else page.url, page)]
        return [(source.page, source) for source in sources([page])]

    _check_one_version(examples)
    labelled = [_only(expanded(example.page), example.page) for example in examples]
    pages = dict(labelled)
    others = spread(
        list({name: each for page in like for name, each in expanded(page) if name not in pages}.items()),
        MOST_UNLABELLED,
    )
    pages.update(others)
    with targets.rendered(list(pages.values()), **options).open() as database:
        ids = {row[1]: row[2] for row in snapshots_in(database, Scope(all=True))}
        columns = "page", "error", "redirected", "final_url", "warnings"
        notices = [
            notice
            for page, error, redirected, url, warnings in database.rows(
                snapshots_sql(Scope(all=True), *columns, failed_too=True)
            )
            for notice in capture_notices(page, error, url if redirected else None, warnings)
        ]
        placed = [
            Example(ids[name], example.values)
            for (name, _), example in zip(labelled, examples, strict=True)
            if name in ids
        ]
        if not placed:
            raise PageError(
                str(next((notice for notice in notices if notice.failed), "no page was captured"))
            )
        yield Opened(database, placed, [ids[name] for name, _ in others if name in ids], notices)


def _only(pages: list[Any], named: object) -> Any:
    if len(pages) > 1:
        raise InputError(
            f"{named} stands for {len(pages)} pages, but an example is from one", "give the others to --like"
        )
    return pages[0]


def _check_one_version(examples: list[GivenRow]) -> None:
    """Rows from two snapshots of a page would pass for two rows of a list."""
    versions: dict[str, str] = {}
    for example in examples:
        page, snapshot = example.page, example.snapshot
        if snapshot and (not page or versions.setdefault(str(page), snapshot) != snapshot):
            raise InputError(f"snapshot {snapshot} is not at hand", "name the store that has it, with --db")
