"""Match and RAJoin, as section III of the paper has them, and Pick and LookUp for `let`.

Each has `get_next`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from time import perf_counter

from raq2sql.interpreter.boxes import Box, Page
from raq2sql.interpreter.evaluate import Judge, Row, is_part
from raq2sql.interpreter.geometry import is_before_stop, is_placed, reach
from raq2sql.language.plan import And, LineReading, Placed, Step, Variable, exactly, seeks_struck
from raq2sql.language.sources import OWNER_KINDS, Source
from raq2sql.model.folding import fold, stem
from raq2sql.model.geometry import SLACK
from raq2sql.model.snapshot import LEAD, PHRASE, REST


@dataclass
class Tally:
    """What one step did, over all pages."""

    matched: int = 0
    match_seconds: float = 0.0
    bound: int = 0  # rows made; for a `let`, those in which it found a box
    passed: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # rows left after each test
    rows: int = 0
    seconds: float = 0.0  # with the steps before it


class Context:
    """One page, and what is known of it while a query runs."""

    def __init__(self, page: Page, tallies: dict[Variable, Tally]) -> None:
        self.page = page
        self.tallies = tallies
        self.judge = Judge(page, self._exists, self.owns)
        self._matches: dict[Variable, list[Box]] = {}
        self._own: dict[Variable, set[Box]] = {}

    def passes(self, variable: Variable, box: Box) -> bool:
        return all(self.judge.holds(condition, {variable: box}) for condition in variable.filters)

    def matches(self, variable: Variable) -> list[Box]:
        """The inner side of a nested loop is read once, and kept."""
        if variable not in self._matches:
            started = perf_counter()
            found = list(iter(Match(self, variable).get_next, None))
            # Where some box has the labels exactly, those that only resemble them drop out.
            strict = And([exactly(each) for each in variable.filters if exactly(each) != each])
            self._matches[variable] = [
                box for box in found if self.judge.holds(strict, {variable: box})
            ] or found
            self.tallies[variable].matched += sum(self.owns(variable, box) for box in self._matches[variable])
            self.tallies[variable].match_seconds += perf_counter() - started
        return self._matches[variable]

    def owns(self, variable: Variable, box: Box) -> bool:
        """Whether this is the variable's own reading of its line, with no anchor to divide it."""
        if variable.source is not Source.TEXT:
            return True
        if variable not in self._own:
            wholes = [each for each in self.matches(variable) if each.kind == PHRASE]
            leads = [each for each in self.matches(variable) if each.kind == LEAD]
            if variable.reading == LineReading.WHOLE:
                leads = []
            elif variable.reading == LineReading.LEAD_FIRST:
                led = {lead.whole_id for lead in leads}
                wholes = [whole for whole in wholes if whole.whole_id not in led]
            elif variable.reading == LineReading.WHOLE_FIRST:
                taken = {whole.whole_id for whole in wholes}
                leads = [lead for lead in leads if lead.whole_id not in taken]
            self._own[variable] = {*wholes, *leads}
        return box in self._own[variable]

    def _exists(self, steps: list[Step], row: Row) -> bool:
        return build(self, steps, row).get_next() is not None


class Match:
    """The boxes that pass a variable's filters: elements breadth-first, and any others in reading order."""

    def __init__(self, context: Context, variable: Variable) -> None:
        self.context = context
        self.variable = variable
        source = variable.source
        self.boxes = (
            context.page.breadth_first() if source is Source.MATCH else iter(context.page.boxes[source])
        )
        if source is Source.FIELD:  # the table also has the parts of records that have no label
            self.boxes = (box for box in self.boxes if box.label is not None)

    def get_next(self) -> Box | None:
        return next((box for box in self.boxes if self.context.passes(self.variable, box)), None)


class Start:
    """The one row that a plan starts from."""

    def __init__(self, row: Row) -> None:
        self.rows = iter([row])

    def get_next(self) -> Row | None:
        return next(self.rows, None)


class _Binder:
    """Extends each row of its outer input, and keeps those that pass the step's list of predicates."""

    def __init__(self, context: Context, outer: "Start | _Binder", step: Step) -> None:
        self.context = context
        self.step = step
        self.variable = step.variable
        self.tally = context.tallies[step.variable]
        self.rows = (
            row for each in iter(outer.get_next, None) for row in self.extend(each) if self._keeps(row)
        )

    def extend(self, row: Row) -> Iterator[Row]:
        raise NotImplementedError

    def get_next(self) -> Row | None:
        started = perf_counter()
        row = next(self.rows, None)
        self.tally.seconds += perf_counter() - started
        return row

    def _keeps(self, row: Row) -> bool:
        self.tally.bound += row[self.variable] is not None
        for index, test in enumerate(self.step.tests):
            if not self.context.judge.holds(test.condition, row):
                return False
            self.tally.passed[index] += 1
        self.tally.rows += 1
        return True


class RAJoin(_Binder):
    def extend(self, row: Row) -> Iterator[Row]:
        for box in self.context.matches(self.variable):
            if self.variable.takes_parts or self.context.owns(self.variable, box):
                yield {**row, self.variable: box}


class Pick(_Binder):
    def extend(self, row: Row) -> Iterator[Row]:
        choices = (self._choose(side, row) for side in self.step.sides)
        yield {**row, self.variable: next(filter(None, choices), None)}

    def _choose(self, side: list[Placed], row: Row) -> Box | None:
        anchors = [anchor for placed in side if (anchor := row[placed.anchor])]
        if len(anchors) < len(side):
            return None
        divided = {anchor.whole_id for anchor in anchors if is_part(anchor)}

        def in_place(box: Box, own: bool) -> bool:
            if not (
                box.kind in (LEAD, REST) if box.source is Source.TEXT and box.whole_id in divided else own
            ):
                return False
            if self.step.pick == "next" and not is_before_stop(box, side[0].direction, anchors[0]):
                return False
            return all(
                is_placed(box, placed.direction, anchor, placed.within)
                for placed, anchor in zip(side, anchors, strict=True)
            )

        context, variable, pick = self.context, self.variable, self.step.pick
        if pick == "next":
            current = (box for box in context.page.readings if not box.replaced or seeks_struck(variable))
            around = [box for box in current if in_place(box, box.kind == PHRASE)]
            if variable.source is Source.TEXT:
                box = _closest(around, side[0])
                usable = box and not _is_label(box, anchors[0])
                return box if box and usable and context.passes(variable, box) else None
        found = [box for box in context.matches(variable) if in_place(box, context.owns(variable, box))]
        if pick == "all":
            # Twins share a place in the order of rows, and the innermost reads first.
            once = {
                box.row_order: box for box in sorted(found, key=lambda box: box.reading_order, reverse=True)
            }
            members = sorted(once.values(), key=lambda box: box.reading_order)
            return Box({**vars(members[0]), "members": members}) if members else None
        if pick == "first":
            return min(found, key=lambda box: box.reading_order, default=None)
        if pick == "largest":
            return min(found, key=lambda box: (-_size(box), box.reading_order), default=None)
        if pick == "next":
            # An element must start before the adjacent text ends, and before any label starts.
            direction = side[0].direction
            walls = [reach(box, direction)[0 if _is_label(box, anchors[0]) else 1] for box in around]
            found = [box for box in found if all(reach(box, direction)[0] + SLACK < wall for wall in walls)]
            found = [box for box in found if box.text or variable.filters]
        return _closest(found, side[0])


class LookUp(_Binder):
    def extend(self, row: Row) -> Iterator[Row]:
        field_id = self._field_id(row)
        yield {**row, self.variable: None if field_id is None else self.context.page.fields[field_id]}

    def _field_id(self, row: Row) -> int | None:
        lookup = self.variable.lookup
        assert lookup
        owner = lookup.owner and row[lookup.owner]
        if lookup.owner and not owner:
            return None
        entries = self.context.page.labels.get(
            (OWNER_KINDS[owner.source], owner.identity) if owner else (OWNER_KINDS[None], 0), []
        )
        if not lookup.labels:
            return next((each["field_id"] for each in entries if each["position"] == lookup.position), None)
        claims = []
        for label in lookup.labels:
            exact = [each for each in entries if each["label"] == fold(label)]
            # Where several labels resemble it, the row that has no label answers for them all.
            alike = [each for each in entries if each["stem"] == stem(label)]
            found = exact or [each for each in alike if each["label"] is None] or alike
            claims += [(not exact, each["field_id"]) for each in found if each["value_count"]]
        return min(claims, key=lambda claim: claim[0], default=(True, None))[1]


def _size(box: Box) -> float:
    return float(box.font_size if box.source.has_slot else (box.x2 - box.x1) * (box.y2 - box.y1))


def _closest(boxes: list[Box], placed: Placed) -> Box | None:
    least = min((reach(box, placed.direction)[0] for box in boxes), default=0)
    tied = [box for box in boxes if reach(box, placed.direction)[0] <= least + SLACK]
    return min(tied, key=lambda box: box.reading_order, default=None)


def _is_label(box: Box, anchor: Box) -> bool:
    return bool(
        box.label == 2 or (box.label == 1 and (anchor.source is not Source.TEXT or box.look == anchor.look))
    )


def build(context: Context, steps: list[Step], row: Row) -> Start | _Binder:
    """A left-deep plan, in the query's order."""
    operator: Start | _Binder = Start(row)
    for step in steps:
        operator = (LookUp if step.variable.lookup else Pick if step.pick else RAJoin)(
            context, operator, step
        )
    return operator
