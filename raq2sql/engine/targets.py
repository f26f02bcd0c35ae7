"""What a query runs on: a store, or pages rendered for the occasion."""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from raq2sql import store
from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path
from raq2sql.model.scope import Scope
from raq2sql.model.snapshot import Snapshot

# A URL, a file, a folder or a live Playwright page; or several of them.
Pages = Any
# Sees each snapshot as it is made, as a progress bar does.
Watcher = Callable[[Iterator[Snapshot]], Iterable[Snapshot]]


@dataclass(frozen=True)
class Target:
    open: Callable[[], AbstractContextManager[store.Database]]
    scope: Scope
    path: Path | None = None  # of the store, if it is one
    pages: Sequence[Any] = ()  # to render, if it is not


def _macro_statements() -> list[str]:
    from raq2sql.compiler.macros import macro_statements

    return macro_statements()


macros = store.Macros("compiler/macros.py", _macro_statements)


def stored(path: str | os.PathLike[str], scope: Scope) -> Target:
    path = local_path(path).absolute()
    if not path.exists():
        raise InputError(f"there is no store at {path}", "make one with: raq2sql capture PAGE --db FILE")
    return Target(lambda: store.opened(path, macros), scope, path)


def opened_ahead(target: Target) -> Target:
    """For one use. A store starts to open now, in a thread, while the caller imports and compiles.

    Pages that must be read again are left to the caller's thread, where Ctrl-C can stop that.
    """
    if target.path is None:
        return target
    opening = ThreadPoolExecutor(1).submit(store.open_if_current, target.path, macros)

    def opened() -> AbstractContextManager[store.Database]:
        return closing(database) if (database := opening.result()) else target.open()

    return replace(target, open=opened)


def rendered(pages: Pages, watch: Watcher = iter, **options: Any) -> Target:
    """The pages are rendered each time that it is opened."""
    listed = as_list(pages)

    @contextmanager
    def database() -> Iterator[store.Database]:
        with captured(listed, **options) as snapshots, store.in_memory(watch(snapshots), macros) as filled:
            yield filled

    return Target(database, Scope(all=True), pages=listed)


def kept(target: Target) -> Target:
    """Pages are rendered now and once, and stay in memory for as long as the new target is in use."""
    if target.path is not None:
        return target
    held = ExitStack()
    database = held.enter_context(target.open())

    def opened() -> AbstractContextManager[store.Database]:
        return nullcontext(database)

    weakref.finalize(opened, held.close)
    return replace(target, open=opened)


def as_list(pages: Pages) -> list[Any]:
    return list(pages) if isinstance(pages, Iterable) and not isinstance(pages, str) else [pages]


@contextmanager
def captured(
    pages: list[Any], name: str | None = None, at: Any = None, **options: Any
) -> Iterator[Iterator[Snapshot]]:
    from raq2sql import capture

    snapshots: Any = capture.capture(pages, capture.CaptureOptions(**options), name=name, at=at)
    with closing(snapshots):
        yield snapshots
