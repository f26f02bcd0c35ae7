"""Open the pages that examples name, from a store or by rendering them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from raq2sql import store
from raq2sql.api.store import Store
from raq2sql.compiler.statements import snapshots_sql
from raq2sql.engine import targets
from raq2sql.engine.survey import capture_notices, snapshots_in
from raq2sql.jobs.learn.examples import Example
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.scope import Scope
from raq2sql.output.results import Notice

# Further pages show little more of what is a label, and each takes time.
MOST_UNLABELLED = 12


class Shot(NamedTuple):
    layout_id: int
    page: str
    snapshot_id: str


@dataclass
class Opened:
    database: store.Database
    examples: list[tuple[Shot, Example]]
    unlabelled: list[Shot]
    notices: list[Notice]


def spread(items: list[Any], count: int) -> list[Any]:
    """At most `count` of them, evenly spaced."""
    return items if len(items) <= count else [items[index * len(items) // count] for index in range(count)]


@contextmanager
def stored(db: str | os.PathLike[str] | Store, examples: list[Example], like: list[Any]) -> Iterator[Opened]:
    store = db if isinstance(db, Store) else Store(db)
    with store.target().open() as database:

        def shots(scope: Scope) -> list[Shot]:
            return [Shot(*row[:3]) for row in snapshots_in(database, scope)]

        def named(page: Any) -> list[Shot]:
            if not isinstance(page, str | os.PathLike):
                raise InputError("with a store, a page is the name of one of its pages")
            page = os.fspath(page)
            if exact := latest.get(page) or latest.get(os.path.abspath(page)):
                return [exact]
            if found := shots(Scope.of(page=page)) or shots(Scope.of(page=os.path.join(page, "*"))):
                return found
            hint = f"list them with: raq2sql snapshots --db {store.path.name}"
            raise InputError(f"the store has no good snapshot of {page}", hint)

        latest = {shot.page: shot for shot in shots(Scope())}
        ids = tuple({example.snapshot for example in examples if example.snapshot})
        by_id = {shot.snapshot_id: shot for shot in shots(Scope(all=True, snapshots=ids))} if ids else {}
        _check_one_version([example for example in examples if example.snapshot not in by_id])
        placed = [
            (by_id.get(example.snapshot or "") or _only(named(example.page), example.page), example)
            for example in examples
        ]
        others = dict.fromkeys(shot for page in like for shot in named(page))
        taken = {shot.layout_id for shot, _ in placed}
        yield Opened(
            database,
            placed,
            spread([shot for shot in others if shot.layout_id not in taken], MOST_UNLABELLED),
            [],
        )


@contextmanager
def rendered(examples: list[Example], like: list[Any], **options: Any) -> Iterator[Opened]:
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
        shots = {row[1]: Shot(*row[:3]) for row in snapshots_in(database, Scope(all=True))}
        columns = "page", "error", "redirected", "final_url", "warnings"
        notices = [
            notice
            for page, error, redirected, url, warnings in database.rows(
                snapshots_sql(Scope(all=True), *columns, failed_too=True)
            )
            for notice in capture_notices(page, error, url if redirected else None, warnings)
        ]
        placed = [
            (shots[name], example)
            for (name, _), example in zip(labelled, examples, strict=True)
            if name in shots
        ]
        if not placed:
            raise PageError(
                str(next((notice for notice in notices if notice.failed), "no page was captured"))
            )
        yield Opened(database, placed, [shots[name] for name, _ in others if name in shots], notices)


def _only(pages: list[Any], named: object) -> Any:
    if len(pages) > 1:
        raise InputError(
            f"{named} stands for {len(pages)} pages, but an example is from one", "give the others to --like"
        )
    return pages[0]


def _check_one_version(examples: list[Example]) -> None:
    """Rows from two snapshots of a page would pass for two rows of a list."""
    versions: dict[str, str] = {}
    for example in examples:
        page, snapshot = example.page, example.snapshot
        if snapshot and (not page or versions.setdefault(str(page), snapshot) != snapshot):
            raise InputError(f"snapshot {snapshot} is not at hand", "name the store that has it, with --db")
