"""Run a plan on both engines: each one's operators and times, and any difference in their rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from time import perf_counter
from typing import Any

from raq2sql.compiler.compiler import SNAPSHOT_FIELDS
from raq2sql.engine.native import load_page, native_batches
from raq2sql.engine.survey import surveyed
from raq2sql.engine.targets import Target
from raq2sql.interpreter.boxes import Page
from raq2sql.interpreter.executor import Executor
from raq2sql.interpreter.operators import Tally
from raq2sql.jobs.explain.hints import literal_of, one_line
from raq2sql.language.plan import Exists, Plan, Step, Variable, walk
from raq2sql.language.printer import source_wording, wording
from raq2sql.language.sources import Source
from raq2sql.model.wording import counted
from raq2sql.output import Batch
from raq2sql.output.columns import columns, padded, terminal_width, with_notices, wrapped
from raq2sql.output.results import Notice
from raq2sql.output.values import hashable
from raq2sql.store.database import Database, Operator

_DIFFERENCES_SHOWN = 20
_RULE = " │ "


@dataclass(frozen=True)
class Timing:
    """An operator, the rows that it gave, and the time that it took apart from its inputs."""

    wording: str
    rows: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class EngineRun:
    operators: list[Timing]  # in the order they run
    rows: int
    seconds: float
    setup_seconds: float  # to write the SQL, or to load the pages; not part of `seconds`


@dataclass(frozen=True)
class Difference:
    kind: str  # "only compiled", "only native", or "out of order" for the first compiled row that is
    row: dict[str, Any]


@dataclass(frozen=True, repr=False)
class Comparison:
    compiled: EngineRun
    native: EngineRun
    differences: list[Difference]
    snapshots: int
    notices: list[Notice]

    @property
    def equal(self) -> bool:
        """Whether the engines gave the same rows in the same order."""
        return not self.differences

    @property
    def ratio(self) -> float:
        """How many times as long the native plan ran."""
        return self.native.seconds / self.compiled.seconds

    def text(self, width: int | None = None) -> str:
        width = width or terminal_width()
        room = width - len(_RULE)
        left = _table("compiled (DuckDB)", self.compiled, room // 2)
        margin = len(left[1])
        right = _table("native (nested loops)", self.native, room - margin)
        plans = [f"{padded(a, margin)}{_RULE}{b}".rstrip() for a, b in zip_longest(left, right, fillvalue="")]
        summary = chain.from_iterable(wrapped(line, width) for line in self._summary())
        return "\n".join([*plans, "", *summary])

    def _summary(self) -> Iterator[str]:
        compiled, native = self.compiled, self.native
        for name, run, setup in (
            ("compiled:", compiled, "write the SQL"),
            ("native:  ", native, "load the pages"),
        ):
            yield (
                f"{name} {counted(run.rows, 'row')} in {_ms(run.seconds)} ms,"
                f" not counting {_ms(run.setup_seconds)} ms to {setup}"
            )
        if self.snapshots:
            faster, ratio = ("compiled", self.ratio) if self.ratio >= 1 else ("native", 1 / self.ratio)
            yield f"{faster} is {ratio:,.1f}x as fast, on {counted(self.snapshots, 'snapshot')}"
        yield "the rows are equal" if self.equal else "the rows DIFFER:"
        for difference in self.differences[:_DIFFERENCES_SHOWN]:
            fields = (
                f"{one_line(name)}: {literal_of(value, cut=False)}"
                for name, value in difference.row.items()
                if name != "_captured_at"
            )
            yield f"  {difference.kind}: {{{', '.join(fields)}}}"
        if len(self.differences) > _DIFFERENCES_SHOWN:
            yield f"  and {len(self.differences) - _DIFFERENCES_SHOWN:,} more"

    def __repr__(self) -> str:
        return with_notices(self.text(), self.notices)


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 1 else 0}f}"


def _table(heading: str, run: EngineRun, width: int) -> list[str]:
    rows = [
        [
            each.wording,
            "" if each.rows is None else f"{each.rows:,}",
            "" if each.seconds is None else _ms(each.seconds),
        ]
        for each in run.operators
    ]
    return columns([[heading, "rows", "ms"], *rows], width)


def compare(plan: Plan, target: Target, tick: Callable[[int], None] = lambda _: None) -> Comparison:
    """`tick` is told the number of snapshots each time the native executor turns to another."""
    with surveyed(target) as survey:
        database = survey.database
        started = perf_counter()
        sql = survey.compile(plan)
        written = perf_counter() - started
        # Profiling comes first, so that the timed run has its data in memory, as the native one has.
        operators = _Unfolder().lines(database.profile(sql))
        started = perf_counter()
        rows = list(chain.from_iterable(database.stream(sql).batches()))
        compiled = EngineRun(operators, len(rows), perf_counter() - started, written)

        executor = _TimedExecutor(plan, lambda: tick(survey.count))
        reference = list(chain.from_iterable(native_batches(executor, database, target.scope, executor.load)))
        branches = [branch.steps for branch in plan.branches if branch.steps]
        operators = [line for steps in branches for line in _native_lines(steps, executor.tallies)]
        in_operators = sum(executor.tallies[steps[-1].variable].seconds for steps in branches)
        operators.append(Timing("Return", len(reference), max(0, executor.seconds - in_operators)))
        native = EngineRun(operators, len(reference), executor.seconds, executor.loading_seconds)

        differences = [*_differences([*plan.fields, *SNAPSHOT_FIELDS], rows, reference)]
        return Comparison(compiled, native, differences, survey.count, [*survey.troubles()])


def _differences(names: list[str], compiled: Batch, native: Batch) -> Iterator[Difference]:
    if compiled == native:
        return
    ours, theirs = Counter(map(hashable, compiled)), Counter(map(hashable, native))
    odd = [("only compiled", row) for row in (ours - theirs).elements()]
    odd += [("only native", row) for row in (theirs - ours).elements()]
    odd = odd or [("out of order", next(a for a, b in zip(compiled, native, strict=True) if a != b))]
    for kind, row in sorted(odd, key=lambda each: each[1][-3:]):
        yield Difference(kind, dict(zip(names, row, strict=True)))


class _TimedExecutor(Executor):
    def __init__(self, plan: Plan, tick: Callable[[], None]) -> None:
        super().__init__(plan)
        self.tick = tick
        self.seconds = self.loading_seconds = 0.0

    def load(self, database: Database, layout_id: int, tables: Iterable[str]) -> Page:
        self.tick()
        started = perf_counter()
        page = load_page(database, layout_id, tables)
        self.loading_seconds += perf_counter() - started
        return page

    def rows(self, page: Page) -> Batch:
        started = perf_counter()
        rows = super().rows(page)
        self.seconds += perf_counter() - started
        return rows


def _native_lines(steps: list[Step], tallies: dict[Variable, Tally], indent: str = "") -> list[Timing]:
    lines: list[Timing] = []
    earlier = 0.0
    for step in steps:
        variable, tally = step.variable, tallies[step.variable]
        own, earlier = tally.seconds - earlier - tally.match_seconds, tally.seconds
        if not (variable.lookup or (step.pick == "next" and variable.source is Source.TEXT)):
            source = one_line(source_wording(variable))
            lines.append(Timing(f"{indent}Match {source}", tally.matched, tally.match_seconds))
        tests: list[Timing] = []
        for index, test in enumerate(step.tests):
            for exists in _outermost(test.condition):
                tests += _native_lines(exists.steps, tallies, f"{indent}    ")
                own -= tallies[exists.steps[-1].variable].seconds
            tests.append(Timing(f"{indent}  where {one_line(wording(test))}", tally.passed[index]))
        name = (
            f"Pick {one_line(wording(step)).removeprefix('let ')}" if step.pick else f"RAJoin {variable.name}"
        )
        lines += [Timing(indent + name, tally.bound, max(0, own)), *tests]
    return lines


def _outermost(node: object) -> list[Exists]:
    every = [each for each in walk(node) if isinstance(each, Exists)]
    nested = {id(inner) for each in every for inner in walk(each.steps)}
    return [each for each in every if id(each) not in nested]


class _Unfolder:
    """DuckDB's tree as lines in the order they run. What a join builds its table from is indented."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.named: list[Timing] = []

    def lines(self, root: Operator) -> list[Timing]:
        last = self._lines(root, 1)
        return [*self.named, Timing("select"), *last]

    def _lines(self, operator: Operator, depth: int) -> list[Timing]:
        details = operator.details
        if operator.name == "CTE":
            name = self.names[details.get("Table Index", "")] = details.get("CTE Name", "")
            inner = self._lines(operator.children[0], 1)
            self.named += [Timing(f"with {name}"), *inner]
            return self._lines(operator.children[1], depth)
        lines = [
            line
            for at, child in enumerate(operator.children)
            for line in self._lines(child, depth + bool(at))
        ]
        if operator.name == "PROJECTION":
            return [*lines[:-1], replace(lines[-1], seconds=(lines[-1].seconds or 0) + operator.seconds)]
        words = [operator.name.removeprefix("SEQ_").replace("_", " ").lower()]
        if (kind := details.get("Join Type", "INNER")) != "INNER":
            words.append(f"({kind.lower().replace('_', ' ')})")
        if operator.name == "CTE_SCAN":
            words = ["read", self.names.get(details.get("CTE Index", ""), "")]
        words += [details.get("Table", "").rpartition(".")[2]]
        indent = " " * min(depth, 8)
        rows = None if operator.name == "UNION" else operator.rows  # DuckDB does not count a union's
        return [*lines, Timing(indent + " ".join(words).strip(), rows, operator.seconds)]
