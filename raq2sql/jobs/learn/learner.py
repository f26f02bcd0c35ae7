"""From examples on open pages to a checked query, with a notice for whatever fell short."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from raq2sql.compiler.compiler import compile_plan, duckdb_sql
from raq2sql.engine.native import load_page
from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed
from raq2sql.jobs.learn.examples import Sample, field_names
from raq2sql.jobs.learn.fields import Case, search, with_unlabelled
from raq2sql.jobs.learn.finding import closest, same, sightings
from raq2sql.jobs.learn.lists import learn_list
from raq2sql.jobs.learn.pages import Opened, Shot, spread
from raq2sql.jobs.learn.risk import Scene, words
from raq2sql.jobs.learn.rules import Rule, Value
from raq2sql.jobs.learn.site import Site
from raq2sql.jobs.learn.view import View
from raq2sql.jobs.learn.writing import write
from raq2sql.language.checker import check
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.output.results import Notice

# The search reads this many pages and rows; the query is then checked against all.
_MOST_PAGES = 16
_MOST_ROWS_A_PAGE = 6
_TIE = 0.7
_MOST_NAMED = 3


class LearnedQuery(str):
    """A query's text. `notices` tells of values that were not found, are ambiguous or come out wrong."""

    notices: list[Notice]


def shown(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        text = "".join(each if each.isprintable() else " " for each in value)
        return f'"{text if len(text) <= 70 else text[:67] + "..."}"'
    return f"{value:.15g}"


class Learner:
    def __init__(self, opened: Opened) -> None:
        self.database = opened.database
        self.notices = opened.notices
        self.fields = field_names(example for _, example in opened.examples)
        self.rows: dict[Shot, list[dict[str, Value]]] = defaultdict(list)
        for shot, example in opened.examples:
            if example.values not in self.rows[shot] and example.values:
                self.rows[shot].append(example.values)
        self.is_list = any(len(rows) > 1 for rows in self.rows.values())
        self.comments: dict[str, str] = {}
        self.unfound: set[tuple[str, str, Value]] = set()
        searched = self._searched()
        by_layout = {shot.layout_id: shot for shot in [*opened.unlabelled, *searched]}
        views = {
            layout: View(load_page(self.database, layout), shot.page) for layout, shot in by_layout.items()
        }
        self.unlabelled = [views[layout] for layout in views.keys() - {shot.layout_id for shot in searched}]
        self.samples = [
            self._sample(shot, views[shot.layout_id], values)
            for shot in searched
            for values in spread(self.rows[shot], _MOST_ROWS_A_PAGE)
        ]
        self.site = Site(
            [*views.values()], [value for sample in self.samples for value in sample.values.values()]
        )

    def query(self) -> LearnedQuery:
        readings = self._lists() if self.is_list else iter([self._record()])
        best = None
        for rules, share in ((rules, share) for rules in readings for share in (True, False) if rules):
            faults = list(self._faults(write(rules, {}, share), rules))
            if best is None or len(faults) < len(best[2]):
                best = rules, share, faults
            if not faults:
                break
        rules, share, faults = best or ({}, True, [])
        self._report(rules, faults)
        if not rules:
            raise InputError(
                "\n".join(["nothing could be learned", *(str(each) for each in self.notices if each.failed)])
            )
        query = LearnedQuery(write(rules, self.comments, share))
        query.notices = self.notices
        return query

    def _searched(self) -> list[Shot]:
        """Pages that between them show each field, and each field's absence."""
        shots = [shot for shot, rows in self.rows.items() if rows]
        telling = {
            (field, value is None, len(self.rows[shot]) > 1): shot
            for shot in reversed(shots)
            for field, value in self.rows[shot][0].items()
        }
        chosen = {*telling.values(), *spread(shots, _MOST_PAGES)}
        return [shot for shot in shots if shot in chosen]

    def _sample(self, shot: Shot, view: View, values: dict[str, Value]) -> Sample:
        sample = Sample(view, {})
        for field, value in values.items():
            if value is not None and not (seen := sightings(view, value)):
                near = ", ".join(map(shown, closest(view, value)))
                message = f"{field}: {shown(value)} is not on the page" + (
                    f"; the closest are {near}" if near else ""
                )
                self.notices.append(Notice(shot.page, message, failed=True))
                self.unfound.add((shot.snapshot_id, field, value))
            else:
                sample.values[field] = value
                sample.seen[field] = {} if value is None else seen
        return sample

    def _record(self) -> dict[str, Rule]:
        rules = {}
        for field in self.fields:
            cases = [
                Case(Scene(self.site, sample.view, field), sample.values[field], sample.seen[field])
                for sample in self.samples
                if field in sample.values
            ]
            if any(case.seen for case in cases) and (
                found := search(cases, 3.5 if self.unlabelled else _TIE)
            ):
                if self.unlabelled:
                    found = with_unlabelled(
                        found, cases, [Scene(self.site, view, field) for view in self.unlabelled]
                    )
                rules[field] = found[0]
                self._note_ambiguity(field, found, cases)
        return rules

    def _lists(self) -> Iterator[dict[str, Rule]]:
        samples = [sample for sample in self.samples if any(sample.seen.values())]
        if max(Counter(sample.view for sample in samples).values(), default=0) < 2:
            self.notices.append(Notice(None, "a list takes two rows that are on one page", failed=True))
            return iter(())
        fields = [field for field in self.fields if any(sample.seen.get(field) for sample in samples)]
        return (listing.rules for listing in learn_list(self.site, samples, fields)[:3])

    def _note_ambiguity(self, field: str, rules: list[Rule], cases: list[Case]) -> None:
        """Say so if the value stands in several places and nothing tells which was meant."""
        present = [case for case in cases if case.seen]
        anchors = [text for link in rules[0].link.chain() for text in link.labels]
        if len({case.value for case in present}) > 1 or any(words(text) & words(field) for text in anchors):
            return
        scene = present[0].scene
        places: dict[Box, str] = {}
        for rule in rules:
            if rule.cost <= rules[0].cost + _TIE and (box := scene.pick(rule.link)):
                labels = [text for link in rule.link.chain() for text in link.labels]
                place = f"by {' and '.join(map(shown, labels))}" if labels else f"in {shown(box.text)}"
                if not any(place == known or _overlap(box, other) for other, known in places.items()):
                    places[box] = place
        if len(places) > 1:
            taken, *others = places.values()
            self.comments[field] = f"Check {field}: its example is also {' and '.join(others[:_MOST_NAMED])}."
            message = (
                f"{field}: {shown(present[0].value)} is ambiguous; took the one {taken}, but it is also "
            )
            advice = "; add an example from a page where they differ"
            self.notices.append(
                Notice(scene.view.name, message + " and ".join(others[:_MOST_NAMED]) + advice)
            )

    def _faults(self, query: str, rules: dict[str, Rule]) -> Iterator[tuple[Shot, str, Value, object]]:
        """Run the query as `run` would: each example value that it misses, and what it gives."""
        layouts = [shot.layout_id for shot in self.rows]
        scope = Scope(all=True, snapshots=tuple(shot.snapshot_id for shot in self.rows))
        tree = compile_plan(check(query), scope, layouts=(min(layouts), max(layouts)))
        given: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for *found, _, snapshot_id, _ in self.database.rows(duckdb_sql(tree)):
            given[snapshot_id].append(dict(zip(rules, found, strict=True)))
        for shot, rows in self.rows.items():
            for values in rows:
                wanted = {
                    field: value
                    for field, value in values.items()
                    if field in rules and (shot.snapshot_id, field, value) not in self.unfound
                }
                row = _likest(given[shot.snapshot_id], wanted)
                yield from (
                    (shot, field, value, row.get(field))
                    for field, value in wanted.items()
                    if not same(row.get(field), value)
                )

    def _report(self, rules: dict[str, Rule], faults: list[tuple[Shot, str, Value, object]]) -> None:
        for field in self.fields:
            own = [fault for fault in faults if fault[1] == field]
            for shot, _, wanted, given in own[:_MOST_NAMED]:
                message = f"{field}: the query gives {shown(given)} where the example has {shown(wanted)}"
                self.notices.append(Notice(shot.page, message, failed=True))
            if own:
                self.comments[field] = f"Check {field}: this misses {len(own)} of its examples."
            if len(own) > _MOST_NAMED:
                self.notices.append(
                    Notice(None, f"{field}: {len(own) - _MOST_NAMED} more examples differ", failed=True)
                )
            if field not in rules:
                self.comments[field] = f"{field} was not learned."
                if not any(name == field for _, name, _ in self.unfound) or any(
                    each.seen.get(field) for each in self.samples
                ):
                    self.notices.append(Notice(None, f"{field}: {self._why_not(field)}", failed=True))

    def _why_not(self, field: str) -> str:
        found = [(sample.view.name, seen) for sample in self.samples if (seen := sample.seen.get(field))]
        if not found:
            return "no example gives it a value"
        places = "; ".join(
            f"in {shown(next(iter(seen.values()))[0].text)} on {page}" for page, seen in found[:_MOST_NAMED]
        )
        return f"no one rule fits its examples, which are {places}"


def _overlap(one: Box, other: Box) -> bool:
    return one is other or is_placed(one, "inside", other, None) or is_placed(other, "inside", one, None)


def _likest(rows: list[dict[str, Any]], wanted: dict[str, Value]) -> dict[str, Any]:
    best, most = {}, -1
    for row in rows:
        if (count := sum(same(row[field], value) for field, value in wanted.items())) > most:
            best, most = row, count
        if most == len(wanted):
            break
    return best
