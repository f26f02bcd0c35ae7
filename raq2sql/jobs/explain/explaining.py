"""The plan with the rows that survive each step, and why a query found nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from raq2sql.engine.survey import Survey, snapshots_in, surveyed
from raq2sql.engine.targets import Target
from raq2sql.jobs.explain.hints import Examiner, Reason, culprits, one_line
from raq2sql.jobs.explain.tracing import Counts, Point, Probe, Trace, trace
from raq2sql.language.plan import Plan
from raq2sql.model.scope import Scope
from raq2sql.model.wording import counted
from raq2sql.output.columns import columns, terminal_width, with_notices, wrapped
from raq2sql.output.results import Notice
from raq2sql.store import Database

_MOST_REASONS = 3
_MOST_GAPS = 5
_SAMPLE = 12


@dataclass(frozen=True)
class Line:
    """A step, a test or a field, and what is left after it."""

    wording: str
    rows: int | None  # None for a field, and for a `let` that nothing uses
    found: int | None  # boxes that a `for` matches; rows in which a `let` or a field has a value
    snapshots: int | None  # that still have a row, or for a `let` or a field, a value


@dataclass(frozen=True)
class Gap:
    """Something that is missing from some snapshots, as examined on the first of them."""

    reason: Reason
    page: str
    snapshots: int


@dataclass(frozen=True, repr=False)
class Explanation:
    lines: list[Line]
    rows: int
    snapshots: int
    gaps: list[Gap]
    notices: list[Notice] = field(default_factory=list)

    def text(self, width: int | None = None) -> str:
        width = width or terminal_width()
        shown = 4 if self.snapshots > 1 else 3
        table = [["step", "found", "rows", "snapshots"][:shown]]
        for line in self.lines:
            numbers = (line.found, line.rows, line.snapshots)
            table.append([line.wording, *("" if each is None else f"{each:,}" for each in numbers)][:shown])
        lines = [
            *columns(table, width),
            "",
            f"{counted(self.rows, 'row')} from {counted(self.snapshots, 'snapshot')}",
        ]
        for gap in self.gaps:
            where = (
                f" on {counted(gap.snapshots, 'snapshot')}, such as {gap.page}" if self.snapshots > 1 else ""
            )
            lines += ["", *wrapped(gap.reason.cause + where, width)]
            lines += [line for hint in gap.reason.hints for line in wrapped(f"  {hint}", width)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return with_notices(self.text(), self.notices)


def explain(plan: Plan, target: Target) -> Explanation:
    with surveyed(target) as survey:
        traced = trace(plan, Probe(survey))
        gaps = list(_gaps(traced, survey.database, target.scope))
        return Explanation(
            [*_lines(traced)], sum(traced.rows.values()), survey.count, gaps, [*survey.troubles()]
        )


def _lines(traced: Trace) -> Iterator[Line]:
    def total(counts: Counts) -> int:
        return sum(counts.values())

    for point in traced.points:
        wording, rows = one_line(point.wording), total(point.rows)
        if point.test:
            yield Line(f"  {wording}", rows, None, len(point.rows))
        else:
            yield Line(wording, rows, total(point.boxes), len(point.boxes if point.step.pick else point.rows))
    run = {point.step.variable for point in traced.points}
    for step in traced.plan.steps:
        if step.variable not in run:
            yield Line(f"{one_line(step.wording)} (never used)", None, None, None)
    yield Line("return", total(traced.rows), None, len(traced.rows))
    for name, filled in traced.filled.items():
        yield Line(f"  {one_line(name)}", None, total(filled), len(filled))


def _gaps(traced: Trace, database: Database, scope: Scope) -> Iterator[Gap]:
    """Those that touch the most snapshots."""
    touched: dict[Point | str, list[tuple[str, str]]] = {}
    for _, page, snapshot_id, _ in snapshots_in(database, scope):
        for culprit in culprits(traced, snapshot_id):
            touched.setdefault(culprit, []).append((page, snapshot_id))
    for culprit in sorted(touched, key=lambda each: -len(touched[each]))[:_MOST_GAPS]:
        page, snapshot_id = touched[culprit][0]
        yield Gap(Examiner(traced, database, snapshot_id).reason(culprit), page, len(touched[culprit]))


def reasons(plan: Plan, database: Database, snapshot_id: str, traced: Trace | None = None) -> list[Reason]:
    """Why a snapshot has no rows, or a field with no value in any of them. Empty if it lacks nothing."""
    traced = traced or trace(plan, Probe.of(database, [snapshot_id]))
    blamed = culprits(traced, snapshot_id)
    return [Examiner(traced, database, snapshot_id).reason(each) for each in blamed[:_MOST_REASONS]]


def why_nothing(plan: Plan, survey: Survey) -> list[Notice]:
    """The reasons on one page: of a few spread over the scope, the one that gets furthest."""
    database = survey.database
    latest = snapshots_in(database, replace(survey.scope, all=False))
    pages = {snapshot_id: page for _, page, snapshot_id, _ in latest[:: len(latest) // _SAMPLE + 1]}
    if not pages:
        return []
    traced = trace(plan, Probe.of(database, pages))
    best = max(pages, key=lambda each: sum((each in at.rows) + (each in at.boxes) for at in traced.points))
    page = pages[best] if latest[1:] else None
    return [Notice(page, str(reason)) for reason in reasons(plan, database, best, traced)]
