"""The plan with the rows that survive each step, and why a query found nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from raq2sql.engine.survey import Survey, snapshots_in, surveyed
from raq2sql.engine.targets import Target
from raq2sql.jobs.explain.blaming import Culprit, culprits, reason_for
from raq2sql.jobs.explain.examining import Examiner
from raq2sql.jobs.explain.hints import Reason, one_line
from raq2sql.jobs.explain.tracing import Counts, Probe, Trace, trace
from raq2sql.language.plan import Plan
from raq2sql.language.printer import wording
from raq2sql.model.wording import counted
from raq2sql.output.columns import columns, terminal_width, with_notices, wrapped
from raq2sql.output.results import Notice
from raq2sql.store import Database

_MOST_REASONS = 3
_MOST_OMISSIONS = 5
_SAMPLE = 12


@dataclass(frozen=True)
class Line:
    """A step, a test or a field, and what is left after it."""

    wording: str
    rows: int | None  # None for a field, and for a `let` that nothing uses
    found: int | None  # boxes that a `for` matches; rows in which a `let` or a field has a value
    snapshots: int | None  # that still have a row, or for a `let` or a field, a value


@dataclass(frozen=True)
class Omission:
    """Something that is missing from some snapshots, as examined on the first of them."""

    reason: Reason
    page: str
    snapshots: int


@dataclass(frozen=True, repr=False)
class Explanation:
    lines: list[Line]
    rows: int
    snapshots: int
    gaps: list[Omission]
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
        traces = trace(plan, Probe(survey))
        lines = [line for each in traces for line in (Line("otherwise", None, None, None), *_lines(each))]
        rows = sum(each.rows.get(snapshot_id, 0) for each in traces for snapshot_id in each.reads)
        omissions = list(_omissions(traces, survey))
        return Explanation(lines[1:], rows, survey.count, omissions, [*survey.troubles()])


def _lines(traced: Trace) -> Iterator[Line]:
    def total(counts: Counts) -> int:
        return sum(counts.values())

    for point in traced.points:
        text, rows = one_line(point.wording), total(point.rows)
        if point.test:
            yield Line(f"  {text}", rows, None, len(point.rows))
        else:
            yield Line(text, rows, total(point.boxes), len(point.boxes if point.step.pick else point.rows))
    run = {point.step.variable for point in traced.points}
    for step in traced.plan.steps:
        if step.variable not in run:
            yield Line(f"{one_line(wording(step))} (never used)", None, None, None)
    yield Line("return", total(traced.rows), None, len(traced.rows))
    for name, filled in traced.filled.items():
        yield Line(f"  {one_line(name)}", None, total(filled), len(filled))


def _blamed(traces: list[Trace], snapshot_id: str) -> list[tuple[int, Culprit]]:
    """The culprits in the alternative that reads a snapshot, or in all of them if none gives it a value."""
    [reader] = (each for each in traces if snapshot_id in each.reads)
    return [
        (index, culprit)
        for index, each in enumerate(traces)
        if each is reader or not reader.has_value(snapshot_id)
        for culprit in culprits(each, snapshot_id)
    ]


def _omissions(traces: list[Trace], survey: Survey) -> Iterator[Omission]:
    """Examine those that touch the most snapshots."""
    touched: dict[tuple[int, Culprit], list[tuple[str, str]]] = {}
    for _, page, snapshot_id, _ in snapshots_in(survey.database, survey.scope):
        for blamed in _blamed(traces, snapshot_id):
            touched.setdefault(blamed, []).append((page, snapshot_id))
    for (index, culprit), snapshots in sorted(touched.items(), key=lambda each: -len(each[1]))[
        :_MOST_OMISSIONS
    ]:
        page, snapshot_id = snapshots[0]
        reason = Examiner(traces[index].plan, survey.database, snapshot_id).reason(culprit)
        yield Omission(reason, page, len(snapshots))


def reasons(
    traces: list[Trace], database: Database, snapshot_id: str, with_hints: bool = True
) -> list[Reason]:
    """Say why a snapshot has no rows, or a field with no value in any of them."""
    blamed = _blamed(traces, snapshot_id)[:_MOST_REASONS]
    if not with_hints:
        return [reason_for(culprit) for _, culprit in blamed]
    return [Examiner(traces[index].plan, database, snapshot_id).reason(culprit) for index, culprit in blamed]


def why_nothing(plan: Plan, survey: Survey) -> list[Notice]:
    """Give the reasons on one page: of a few spread over the scope, the one that gets furthest."""
    database = survey.database
    latest = snapshots_in(database, replace(survey.scope, all=False))
    pages = {snapshot_id: page for _, page, snapshot_id, _ in latest[:: len(latest) // _SAMPLE + 1]}
    if not pages:
        return []
    traces = trace(plan, Probe.of(database, pages))
    points = [point for each in traces for point in each.points]
    best = max(pages, key=lambda each: sum((each in at.rows) + (each in at.boxes) for at in points))
    page = pages[best] if latest[1:] else None
    return [Notice(page, str(reason)) for reason in reasons(traces, database, best)]
