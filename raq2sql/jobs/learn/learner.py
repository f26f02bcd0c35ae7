"""From examples on stored pages to a checked query, with a notice for whatever is in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from raq2sql.engine.native import load_page
from raq2sql.engine.survey import Survey, snapshots_in
from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.cases import Case, LoadedPage, overlap
from raq2sql.jobs.learn.doubts import Doubts
from raq2sql.jobs.learn.examples import Example, Pointer, Value, as_date, entries_of, field_names
from raq2sql.jobs.learn.finding import sightings
from raq2sql.jobs.learn.groups import groups
from raq2sql.jobs.learn.lists import Listing, listings, other_cases
from raq2sql.jobs.learn.pages import spread
from raq2sql.jobs.learn.rules import Rule, Search
from raq2sql.jobs.learn.traits import Vocabulary, property_of
from raq2sql.jobs.learn.weights import WEIGHTS
from raq2sql.language.checker import plan_of
from raq2sql.language.plan import Call, Plan, Variable
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.output.results import Notice
from raq2sql.store import Database

# The search reads this many pages and rows. The query is then checked against all.
_MOST_PAGES = 16
_MOST_ROWS = 6
_MOST_RUNNERS_UP = 8


@dataclass
class Learned:
    plan: Plan
    query: str  # the plan's text, with a comment for each doubt
    notices: list[Notice]
    rows: dict[str, list[dict[str, Any]]]  # what the plan gives, by snapshot
    runners_up: list[Plan]  # the best first; each fits the examples too


class _Draft(NamedTuple):
    """The ways to name the rows, if it is a list, and the rules for each field. The best come first."""

    cost: float
    listings: list[Listing]
    rules: dict[str, list[Rule]]
    size: int = 0  # of the list on the pages searched, less the rows that are marked as wrong

    def plan(self, listing: Listing | None = None, **instead: Rule) -> Plan:
        rules = {field: instead.get(field, found[0]) for field, found in self.rules.items() if found}
        steps = [step for each in [listing or next(iter(self.listings), None)] if each for step in each.steps]
        steps += [step for rule in rules.values() for step in rule.route.steps]
        named = {step.variable.name: step for step in reversed(steps)}
        once = [named[name] for name in dict.fromkeys(step.variable.name for step in steps)]
        return plan_of(once, {field: rule.value for field, rule in rules.items()})

    def runners_up(self) -> Iterator[Plan]:
        others: list[tuple[float, Listing | None, dict[str, Rule]]] = [
            (each.cost - self.listings[0].cost, each, {}) for each in self.listings[1:]
        ]
        for field, rules in self.rules.items():
            by_route = {id(rule.route): rule for rule in reversed(rules) if rule.route is not rules[0].route}
            others += [(rule.cost - rules[0].cost, None, {field: rule}) for rule in by_route.values()]
        for _, listing, instead in sorted(others, key=lambda each: each[0]):
            yield self.plan(listing, **instead)


def learn_on(
    database: Database, examples: Sequence[Example], like: Sequence[str] = (), is_list: bool | None = None
) -> Learned:
    """`like` has the ids of snapshots with no values. Unless told, two rows of one snapshot make a list."""
    return _Learner(database, examples, like, is_list).learned()


class _Learner:
    def __init__(
        self, database: Database, examples: Sequence[Example], like: Sequence[str], is_list: bool | None
    ) -> None:
        self.database = database
        self.fields = field_names(each.values for each in examples if not each.wrong)
        ids = tuple(dict.fromkeys([*(each.snapshot_id for each in examples), *like]))
        self.scope = Scope(all=True, snapshots=ids)
        self.snapshots = {row[2]: row[:2] for row in snapshots_in(database, self.scope)}
        if absent := [each for each in ids if each not in self.snapshots]:
            raise InputError(f"there is no good snapshot {absent[0]}")
        self.load = cache(self._load)
        self.doubts = Doubts()
        self.examples: dict[str, list[Example]] = defaultdict(list)
        for example in {repr(each): each for each in self._with_dates(examples) if each.values}.values():
            self.examples[example.snapshot_id].append(example)
        counts = [sum(not each.wrong for each in rows) for rows in self.examples.values()]
        self.is_list = max(counts, default=0) > 1 if is_list is None else is_list
        self.cases = [self._case(example) for example in self._searched()]
        self.like = [self.load(each) for each in like if each not in self.examples]
        values = (value for case in self.cases for value in case.values.values())
        self.names = Vocabulary(self.fields, (entry for value in values for entry in entries_of(value)))

    def _load(self, snapshot_id: str) -> LoadedPage:
        layout_id, name = self.snapshots[snapshot_id]
        return LoadedPage(name, load_page(self.database, layout_id))

    def _with_dates(self, examples: Sequence[Example]) -> Sequence[Example]:
        """JSON has no dates, so 2026-03-01 is one unless its page prints it that way."""
        for field in self.fields:
            given = [(each, value) for each in examples if (value := each.values.get(field)) is not None]
            if all(as_date(value) for _, value in given) and not all(
                any(str(value) in box.text for box in self.load(each.snapshot_id).page.readings)
                for each, value in given[:2]
            ):
                examples = [
                    replace(each, values={**each.values, field: as_date(each.values[field])})
                    if field in each.values
                    else each
                    for each in examples
                ]
        return examples

    def _searched(self) -> Iterator[Example]:
        """Some of the examples, which between them show each field and each field's absence."""
        every = [each for rows in self.examples.values() for each in rows]
        telling = {
            (name, value is None): each for each in reversed(every) for name, value in each.values.items()
        }
        pages = {*spread(list(self.examples), _MOST_PAGES), *(each.snapshot_id for each in telling.values())}
        for snapshot_id, rows in self.examples.items():
            chosen = [*spread([each for each in rows if not each.wrong], _MOST_ROWS), *telling.values()]
            yield from (each for each in rows if each.wrong or (snapshot_id in pages and each in chosen))

    def _pointed(self, example: Example, given: Value | Pointer) -> tuple[Value, Box | None]:
        if not isinstance(given, Pointer):
            return given, None
        page, variable = self.load(example.snapshot_id), Variable("", given.source)
        box = next((each for each in page.page.boxes[given.source] if each.identity == given.id), None)
        if box is None:
            raise InputError(f"{page.name} has no {given.source.word} {given.id}")
        is_call = given.read in ("number", "date")
        value = (
            Call(given.read, [property_of(variable, "text")])
            if is_call
            else property_of(variable, given.read)
        )
        return page.context.judge.evaluate(value, {variable: box}), box

    def _case(self, example: Example) -> Case:
        case = Case(self.load(example.snapshot_id), wrong=example.wrong)
        for field, given in example.values.items():
            value, box = self._pointed(example, given)
            found = {} if value is None else sightings(case.page.page, value)
            if value is None or found:
                case.values[field] = value
                case.sightings[field] = {
                    each: seen for each, seen in found.items() if not box or overlap(each, box)
                }
            elif not example.wrong:
                self.doubts.not_found(case.page, field, value)
        return case

    def learned(self) -> Learned:
        doubts, others = self.doubts, [Case(page) for page in self.like]
        draft = self._list() if self.is_list else self._draft(self.cases, others, [])
        for field in self.fields:
            shown = [case for case in self.cases if case.sightings.get(field) and not case.wrong]
            if rules := draft.rules.get(field):
                doubts.ambiguity(field, shown, rules)
                doubts.last_resorts(field, rules[0].route.features)
            else:
                doubts.not_learned(field, shown)
        if not any(draft.rules.values()):
            reasons = (str(each) for each in doubts.notices if each.failed)
            raise InputError("\n".join(["nothing could be learned", *reasons]))
        for listing in draft.listings[:1]:
            doubts.last_resorts("the rows", listing.features)
        rows = self._checked_rows(plan := draft.plan())
        if (count := sum(len(rows[each]) for each in self.examples)) < draft.size:
            doubts.add("the rows", f"the query gives {count:,} of the list's {draft.size:,} records")
        query = "".join(f"# {each}\n" for each in doubts.comments.values()) + plan.text
        return Learned(plan, query, doubts.notices, rows, list(islice(draft.runners_up(), _MOST_RUNNERS_UP)))

    def _checked_rows(self, plan: Plan) -> dict[str, list[dict[str, Any]]]:
        """Run the query as `run` would, and hold it against every example."""
        rows: dict[str, list[dict[str, Any]]] = {each: [] for each in self.snapshots}
        for *values, _, snapshot_id, _ in self.database.rows(Survey(self.database, self.scope).compile(plan)):
            rows[snapshot_id].append(dict(zip(plan.fields, values, strict=True)))
        for snapshot_id, examples in self.examples.items():
            wanted = (
                (
                    {
                        name: self._pointed(each, given)[0]
                        for name, given in each.values.items()
                        if name in plan.fields
                    },
                    each.wrong,
                )
                for each in examples
            )
            self.doubts.check(self.snapshots[snapshot_id][1], rows[snapshot_id], wanted)
        return rows

    def _draft(
        self, cases: list[Case], others: list[Case], found: list[Listing], cost: float = 0.0
    ) -> _Draft:
        record = found[0].steps[-1].variable if found else Variable("r", Source.RECORD)
        rules = {field: Search(self.names, field, cases, others, record).rules() for field in self.fields}
        costs = (each[0].cost if each else WEIGHTS["unlearned"] for each in rules.values())
        return _Draft(cost + sum(costs), found, rules)

    def _list(self) -> _Draft:
        best = _Draft(float("inf"), [], {})
        cases = [case for case in self.cases if any(case.sightings.values())]
        for group in groups(cases) if any(not case.wrong for case in cases) else ():
            if group.cost >= best.cost:
                continue
            # One wrong value among several fields asks for another rule, and a wrong row for fewer rows.
            right = {each.record for each in group.cases if not each.wrong}
            unwanted = [
                each
                for each in group.cases
                if each.record not in right and len(each.values) > (len(self.fields) > 1)
            ]
            found = listings(self.names, group, unwanted, self.like)
            if found and group.cost + found[0].cost < best.cost:
                known = [each for each in group.cases if each not in unwanted]
                others = [
                    each
                    for page in (*group.records, *self.like)
                    for each in other_cases(page, found[0], known)
                ]
                draft = self._draft(known, others, found, group.cost + found[0].cost)
                draft = draft._replace(size=sum(map(len, group.records.values())) - len(unwanted))
                best = min(best, draft, key=lambda each: each.cost)
        return best
