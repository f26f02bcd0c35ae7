"""Find the rules for one field: try the routes to its examples, and price those that give them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from heapq import merge
from itertools import islice
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.evaluate import Row
from raq2sql.jobs.learn.cases import Case, holds, overlap, rows_of
from raq2sql.jobs.learn.examples import entries_of
from raq2sql.jobs.learn.finding import same
from raq2sql.jobs.learn.patterns import Cut, cuts
from raq2sql.jobs.learn.routes import Route, Routes
from raq2sql.jobs.learn.traits import Vocabulary, property_of
from raq2sql.jobs.learn.weights import TIE, WEIGHTS, cost_of, cost_of_share, present
from raq2sql.language import plan
from raq2sql.language.plan import Call, Constant, Variable
from raq2sql.language.printer import wording
from raq2sql.language.sources import Source

_MOST_BOXES = 40  # of those where one example stands
_MOST_TRIES = 1500
_MOST_SCANNED = 250_000  # boxes, once a rule is found, so that a huge page takes no longer
_MOST_CUTS = 12  # that fit the examples, for one route


class Rule(NamedTuple):
    cost: float
    route: Route
    value: plan.Value
    box: Box  # that it reads in the first example


_Try = tuple[float, Route, Box, list[Cut]]  # the least that it can cost comes first


class Search:
    """`cases` have examples. `others` are further pages or records, where a rule should give their like."""

    def __init__(
        self, names: Vocabulary, field: str, cases: Sequence[Case], others: Sequence[Case], record: Variable
    ) -> None:
        self.field, self.others, self.record = field, others, record
        self.routes = Routes(names, field, cases, others, record)
        self.shown = self.routes.cases
        self.cases = self.shown + [case for case in cases if field in case.values and case not in self.shown]
        values = [case.values[field] for case in self.shown]
        self.is_list = any(isinstance(each, list) for each in values)
        self.entries = [entry for each in values for entry in entries_of(each)]

    def rules(self) -> list[Rule]:
        """The cheapest first. The search ends when no route that is left could come close to the best."""
        found: list[Rule] = []
        tried, best, scanned = set(), WEIGHTS["unlearned"], 0
        streams = [stream for case in self.shown[:2] for stream in self._streams(case)]
        for least, route, box, options in islice(merge(*streams, key=lambda each: each[0]), _MOST_TRIES):
            if least > best + TIE or scanned > _MOST_SCANNED * (1 if found else 4):
                break
            if (key := (*map(wording, route.steps), options[0])) not in tried:
                tried.add(key)
                scanned += 0 if route.is_local else len(self.shown[0].page.page.boxes[route.box.source])
                found += islice(self._fitting(route, options, box), _MOST_CUTS)
                best = min([best, *(rule.cost for rule in found[-_MOST_CUTS:])])
        return sorted(found, key=lambda rule: rule.cost)

    def _streams(self, case: Case) -> Iterator[Iterator[_Try]]:
        def stream(box: Box, options: list[Cut]) -> Iterator[_Try]:
            least = cost_of(options[0].features)
            if options[0].names:
                routes = iter([Route(("metadata",), (), self.record)] * (not self.is_list))
            else:
                routes = self.routes.to(case, box, self.is_list or options[0].joins)
            for route in routes:
                yield least + cost_of(route.features), route, box, options

        sighted = list(islice(case.sightings[self.field].items(), _MOST_BOXES))
        for box, sightings in sighted:
            # An element that holds just the value marks its ends better than a pattern can.
            is_marked = any(seen[0].is_whole and holds(box, other) for other, seen in sighted)
            extra = present(needless_cut=is_marked and not sightings[0].is_whole)
            found = dict.fromkeys(
                cut._replace(features=cut.features + extra)
                for seen in sightings
                for cut in cuts(seen, self.entries[0])
            )
            for way in dict.fromkeys((cut.joins, cut.names) for cut in found):
                options = [cut for cut in found if (cut.joins, cut.names) == way]
                yield stream(box, sorted(options, key=lambda cut: cost_of(cut.features)))

    def _fitting(self, route: Route, options: list[Cut], box: Box) -> Iterator[Rule]:
        rows: dict[Case, Row] = {}
        for case in self.cases:
            rows[case] = self._row(route, case)
            found = rows[case][route.box]
            found = getattr(found, "members", [found])[0]
            if case in self.shown and found not in case.sightings[self.field] and not options[0].names:
                return
        risk = None
        for cut in options:
            value = self._value(route, cut)
            if all(
                same(_given(case, value, rows[case]), case.values[self.field]) != case.wrong
                for case in self.cases
            ):
                if risk is None:
                    rows |= {case: self._row(route, case) for case in self.others}
                    risk = self._rivals(route)
                cost = (
                    cost_of(route.features) + cost_of(cut.features) + risk + self._faults(route, value, rows)
                )
                yield Rule(cost, route, value, rows[self.shown[0]][route.box] or box)

    def _row(self, route: Route, case: Case) -> Row:
        context = case.excerpt if route.is_local else case.page.context
        return next(rows_of(context, route.steps, {self.record: case.record}))

    def _value(self, route: Route, cut: Cut) -> plan.Value:
        value = property_of(route.box, cut.source)
        if cut.names:
            value = Call(cut.source, [*map(Constant, cut.names)])
        if cut.joins:
            return Call("join", [plan.Each(route.box, value), Constant(" ")])
        if cut.pattern:
            value = Call("extract", [value, Constant(cut.pattern)])
        if not isinstance(self.entries[0], str):
            value = Call("date" if isinstance(self.entries[0], date) else "number", [value])
        return plan.Each(route.box, value) if self.is_list else value

    def _rivals(self, route: Route) -> float:
        """Whether the last step has several boxes to choose from, so that only their order decides."""
        if not route.steps or (last := route.steps[-1]).pick not in ("first", "largest", "nearest"):
            return 0.0
        count = 0
        for case in self.shown:
            box = self._row(route, case)[route.box]
            every = self._row(route._replace(steps=(*route.steps[:-1], replace(last, pick="all"))), case)[
                route.box
            ]
            assert box and every
            count += any(
                (each.text_key, each.href, each.src) != (box.text_key, box.href, box.src)
                and (last.pick != "largest" or bool(last.variable.filters) or each.font_size == box.font_size)
                and not overlap(each, box)
                for each in every.members
            )
        is_bounded = (
            route.is_local
            or last.pick == "nearest"
            or ("in_part" in route.features and "section" not in route.features)
        )
        return cost_of_share("rivals_in_record" if is_bounded else "rivals", count, len(self.shown))

    def _faults(self, route: Route, value: plan.Value, rows: dict[Case, Row]) -> float:
        """What the other pages or records show. A list's columns tell where each record has this field."""
        columns = [_columns(case, rows[case][route.box]) for case in self.shown]
        ours = set.union(*columns) if route.is_local else set()
        taken = {column for case in self.shown for column in _columns(case, case.record)} - ours
        kinds = {_kind(each) for each in self.entries}
        faults = dict.fromkeys(("missing", "unlike", "stray"), 0)
        for case in self.others:
            given, found = _given(case, value, rows[case]), _columns(case, rows[case][route.box])
            is_known = bool(ours) and any(case.page is each.page for each in self.shown)
            if given is None or given == []:
                faults["missing"] += not is_known or bool(ours & _columns(case, case.record))
            elif is_known and found and not found & ours:
                faults["stray"] += bool(found & taken) or _kind(given) not in kinds
            elif not is_known:
                faults["unlike"] += _kind(given) not in kinds
        return sum(cost_of_share(name, count, len(self.others)) for name, count in faults.items())


def _given(case: Case, value: plan.Value, row: Row) -> object:
    return case.page.context.judge.evaluate(value, row)


def _columns(case: Case, box: Box | None) -> set[int]:
    """The columns of its record that a box is in."""
    if not box or not case.record or case.record.source is not Source.RECORD:
        return set()
    return {column for column, part in case.page.parts(case.record).items() if overlap(part, box)}


def _kind(value: object) -> object:
    """Figures or words."""
    if isinstance(value, list):
        return _kind(value[0])
    return isinstance(value, str) and "://" not in value and 3 * sum(map(str.isdecimal, value)) >= len(value)
