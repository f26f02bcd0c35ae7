"""Snapshots kept in a file, and the verbs on them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from raq2sql import store
from raq2sql.compiler.compiler import compile_plan, duckdb_sql
from raq2sql.compiler.statements import ordered_snapshots, snapshots_sql
from raq2sql.engine import running, targets
from raq2sql.engine.targets import Pages, Watcher, macros
from raq2sql.jobs.run import run
from raq2sql.language.queries import Parameters, Query, load_plan
from raq2sql.model.addresses import masked
from raq2sql.model.errors import Error, InputError
from raq2sql.model.paths import local_path
from raq2sql.model.scope import Moment, Scope, moment
from raq2sql.model.text_files import plain
from raq2sql.output import Batch
from raq2sql.output.results import Notice, Result

if TYPE_CHECKING:
    import pyarrow

    from raq2sql.jobs.diff import Diff
    from raq2sql.jobs.explain.comparing import Comparison
    from raq2sql.jobs.explain.explaining import Explanation
    from raq2sql.jobs.mend import Mended
    from raq2sql.jobs.structure import Found, Structure, Table

SomeResult = TypeVar("SomeResult", bound=Result)

_LISTED = ("snapshot_id", "page", "captured_at", "http_status", "title", "error")
_LISTED_TYPES = ("VARCHAR", "VARCHAR", "TIMESTAMP", "INTEGER", "VARCHAR", "VARCHAR")


class Store:
    """A DuckDB file of snapshots, or a folder made by `export`. It holds no lock between calls.

    With `warn=False`, failed pages show only in each result's `notices`, not as Python warnings too.
    """

    def __init__(self, path: str | os.PathLike[str], *, warn: bool = True) -> None:
        self.path = Path(os.path.abspath(local_path(path)))
        self._warn = warn
        self._results: WeakSet[Result] = WeakSet()

    def __repr__(self) -> str:
        return f"Store({str(self.path)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Store, warn=self._warn), (self.path,)

    def capture(
        self,
        pages: Pages,
        *,
        name: str | None = None,
        at: Moment | None = None,
        follow: Query | None = None,
        params: Parameters = None,
        resume: bool = False,
        watch: Watcher = iter,
        **options: Any,
    ) -> Result:
        """Render pages and keep them. Gives a row for each, with `error` set where it failed.

        `follow` is a query whose field `url` gives further pages. `resume` goes on with the last run.
        """
        if name is not None and not plain(name, "the name").strip():
            raise InputError("the name is empty")
        at = None if at is None else moment(at)
        if at and at > moment(datetime.now(UTC) + timedelta(minutes=5)):
            hint = "it would hide every later capture; a time without a zone is in UTC"
            raise InputError(f"{at} UTC is in the future", hint)
        from raq2sql.jobs.capturing import CaptureRun

        if params and follow is None:
            raise InputError("parameters are for the query of --follow, but there is none")
        plan = None if follow is None else load_plan(follow, params)
        self._read_results()
        done = CaptureRun(self.path, watch, options)
        done.capture(targets.as_list(pages), name and masked(name), at, plan, resume)
        if self._warn:
            running.warn_of_failures(done.notices)
        rows = [tuple(getattr(each, column) for column in _LISTED) for each in done.stored]
        return Result(_LISTED, _LISTED_TYPES, lambda: iter([rows]), notices=done.notices)

    def run(
        self,
        query: Query,
        *,
        params: Parameters = None,
        all: bool = False,
        page: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        engine: str = "duckdb",
        master: str | None = None,
    ) -> Result:
        """Extract from each page's latest good snapshot, or from all. `page` is a page, or else a glob."""
        target = self.target(all=all, page=page, since=since, until=until)
        return self._tracked(run(load_plan(query, params), target, engine, warn=self._warn, master=master))

    def fields(self, **scope: Any) -> "Found":
        """Every labelled value of each page's own. `scope` is as for `run`."""
        return self._tracked(self._structure(scope).fields())

    def tables(
        self, *, match: str | None = None, links: bool = False, numbers: bool = False, **scope: Any
    ) -> "list[Table]":
        """The pages' tables. The options are those of `raq2sql.tables`."""
        return [*map(self._tracked, self._structure(scope).tables(match, links, numbers))]

    def records(self, *, list: int | None = None, lists: bool = False, **scope: Any) -> "Found":
        """Each page's main list. The options are those of `raq2sql.records`."""
        structure = self._structure(scope)
        return self._tracked(structure.list_of_lists() if lists else structure.records(list))

    def _structure(self, scope: dict[str, Any]) -> "Structure":
        from raq2sql.jobs.structure import Structure

        structure = Structure(self.target(**scope))
        if self._warn:
            running.warn_of_failures(structure.notices)
        return structure

    def _tracked(self, result: SomeResult) -> SomeResult:
        self._results.add(result)
        return result

    def explain(self, query: Query, *, params: Parameters = None, **scope: Any) -> "Explanation":
        """The plan, with the rows that survive each step. `scope` is as for `run`."""
        from raq2sql.jobs.explain.explaining import explain

        return explain(load_plan(query, params), self.target(**scope))

    def compare(self, query: Query, *, params: Parameters = None, **scope: Any) -> "Comparison":
        """Run the compiled plan and the reference executor: both plans, their times, and any difference."""
        from raq2sql.jobs.explain.comparing import compare

        return compare(load_plan(query, params), self.target(**scope))

    def show(
        self, query: Query, path: str | os.PathLike[str], *, params: Parameters = None, **scope: Any
    ) -> list[Notice]:
        """Write an HTML file of the pages, with the query's boxes drawn on them."""
        from raq2sql.jobs.show import show

        return show(load_plan(query, params), self.target(**scope), path)

    def diff(
        self,
        query: Query,
        old: str | None = None,
        new: str | None = None,
        *,
        against: Query | None = None,
        key: str | Sequence[str] = (),
        threshold: float | str = 0,
        optional: str | Sequence[str] = (),
        params: Parameters = None,
        **scope: Any,
    ) -> "Diff":
        """What changed in each page's latest snapshot, or in `all`, or between two snapshots given by id.

        With `against`, which results another query would change.
        """
        from raq2sql.jobs.diff import diff_stored

        plan, other = load_plan(query, params), None if against is None else load_plan(against, params)
        return diff_stored(
            plan,
            self.target(**scope),
            old,
            new,
            against=other,
            key=key,
            threshold=threshold,
            optional=optional,
        )

    def mend(
        self,
        query: Query,
        old: str | None = None,
        new: str | None = None,
        *,
        optional: str | Sequence[str] = (),
        params: Parameters = None,
        **scope: Any,
    ) -> "Mended":
        """A query that also reads each page whose latest snapshot is broken, or two snapshots given by id."""
        from raq2sql.jobs.diff import chosen_pair
        from raq2sql.jobs.mend import mend_on

        text, target = load_plan(query, params).text, self.target(**scope)
        pair = chosen_pair(old, new, target.scope != Scope())
        with target.open() as database:
            return mend_on(database, text, target.scope, pair=pair, optional=optional, params=params)

    def sql(self, sql: str, *, with_: Mapping[str, Query] | None = None, params: Parameters = None) -> Result:
        """Run read-only SQL. `with_` offers queries' rows, over all snapshots, as tables."""
        plain(sql, "the SQL")
        tables = {
            name: duckdb_sql(compile_plan(load_plan(query, params), Scope(all=True)))
            for name, query in (with_ or {}).items()
        }

        def parts(as_arrow: bool) -> Iterator[Any]:
            """The stream, and then its batches, all while the store is open."""
            with store.opened(self.path, macros) as database:
                for name, compiled in tables.items():
                    database.create_table(name, compiled)
                stream = database.user_sql(sql)
                reader = stream.arrow() if as_arrow else stream.batches()
                yield reader if as_arrow else stream
                yield from reader

        def arrow() -> "pyarrow.RecordBatchReader":
            import pyarrow

            batches = parts(as_arrow=True)
            return pyarrow.RecordBatchReader.from_batches(next(batches).schema, batches)

        def batches() -> Iterator[Batch]:
            rows = parts(as_arrow=False)
            next(rows)
            return rows

        with store.opened(self.path, macros) as database:
            for name, compiled in tables.items():
                database.create_view(name, compiled)
            columns, types = database.describe(sql)
        return self._tracked(Result(columns, types, batches, arrow))

    def snapshots(
        self, *, page: str | None = None, since: Moment | None = None, until: Moment | None = None
    ) -> Result:
        """Every attempt to capture a page, failures too."""
        scope = Scope.of(True, page, since, until)
        return self.sql(ordered_snapshots(scope, *_LISTED, "final_url", "warnings", failed_too=True))

    def prune(self, *, before: Moment | None = None, page: str | None = None) -> store.Pruned:
        """Remove the snapshots older than `before` of the pages that match `page`, and shrink the file."""
        if before is None and page is None:
            raise InputError("say what to remove", "give a time to remove what is older, a page, or both")
        scope = Scope.of(all=True, page=page, before=before)
        self._read_results()
        return store.prune(self.path, snapshots_sql(scope, "snapshot_id", failed_too=True), scope.pages)

    def export(self, folder: str | os.PathLike[str]) -> int:
        """Write, as Parquet, the snapshots that a folder lacks, and count them."""
        return store.export(self.path, folder)

    def import_(self, folder: str | os.PathLike[str]) -> int:
        """Merge in the snapshots of an exported folder that are not here yet, and count them."""
        self._read_results()
        return store.import_(self.path, folder, macros)

    def target(self, **scope: Any) -> targets.Target:
        return targets.stored(self.path, Scope.of(**scope))

    def _read_results(self) -> None:
        """Rows are read when first asked for, so those given out must be read before the store changes."""
        for result in list(self._results):
            with suppress(Error):  # whoever reads it will be told
                len(result)
        self._results.clear()
