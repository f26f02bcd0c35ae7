"""The mend for a rebuilt page: a branch that is learned from the values found, and joined by `otherwise`."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from raq2sql.jobs.diff.contents import error_message
from raq2sql.jobs.diff.evidence import rows_in_turn
from raq2sql.jobs.diff.history import layouts_of
from raq2sql.jobs.explain.labels import label_groups
from raq2sql.jobs.learn import Example, learn_on
from raq2sql.jobs.mend.editing import with_branch, with_guard
from raq2sql.jobs.mend.finding import Finder, Found, Sought, agree, pattern_of
from raq2sql.jobs.mend.offers import Column, Offers
from raq2sql.jobs.mend.result import Edit
from raq2sql.jobs.mend.scoring import Unsure
from raq2sql.jobs.mend.trials import Break, Trial
from raq2sql.language import plan
from raq2sql.language.plan import Call, Constant, Each, Plan, Property, Value, free_variables, walk
from raq2sql.language.printer import query_text, quoted, wording
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import LEAD

_MOST_PAGES = 4
_MOST_EXAMPLES = 12
_MOST_TRIES = 3
_LONGEST_MARK = 40
_NULL = Call("extract", [Constant(""), Constant(".")])


class Rebuilder:
    """Works on the branch that last read the first of these pages."""

    def __init__(self, trial: Trial, breaks: list[Break], offers: Callable[[int], Offers]) -> None:
        self._trial, self._offers = trial, offers
        self._evidence = evidence = trial.evidence
        anchors = evidence.reader_of(breaks[0].layouts[0])
        self._breaks = [each for each in breaks if evidence.reader_of(each.layouts[0]) is anchors]
        self._old = old = anchors.query
        # The branch is learned for the bare texts. Functions and tests of them are then put back.
        self._bare = {name: _bare(value) for name, value in old.fields.items() if free_variables(value)}
        self._tests = [test for step in old.steps for test in step.tests if _picks_rows(test, old)]
        for box in free_variables(self._tests):
            if Property(box, "text") not in self._bare.values():
                self._bare[f"tested{len(self._bare)}"] = Property(box, "text")

    def rebuilt(self) -> tuple[Trial, Edit]:
        found, doubts = {}, []
        for broken in self._breaks[:_MOST_PAGES]:
            try:
                found[broken] = self._find(broken)
            except Unsure as doubt:
                doubts.append(doubt)
        if len(doubts) >= len(found):
            raise doubts[0]
        for turn in range(min(_MOST_TRIES, max(map(len, found.values())))):
            chosen = {broken: variants[min(turn, len(variants) - 1)] for broken, variants in found.items()}
            try:
                learned = self._learn(chosen)
                branch = self._branch(learned)
                matches = next(iter(chosen.values()))
                evidence = [
                    f"{name} has {each.wording}: {'; '.join(each.evidence)}" for name, each in matches.items()
                ]
                fields = [name for name in matches if name in self._old.fields]
                return self._joined(branch, [*chosen]), Edit(fields, None, branch, evidence)
            except Unsure as doubt:
                doubts.insert(turn, doubt)
        raise doubts[0]

    def _find(self, broken: Break) -> list[Found]:
        old, new = map(self._offers, broken.layouts)
        is_error = len(new.phrases) < len(old.phrases) + 5 and error_message(self._evidence, *broken.layouts)
        finder = Finder(old, new, bool(is_error))
        steps = [
            replace(step, tests=[t for t in step.tests if t not in self._tests]) for step in self._old.steps
        ]
        bare = replace(self._old, steps=steps, fields=self._bare)
        [rows] = rows_in_turn(self._evidence.database, bare, broken.layouts[:1])
        works = self._trial.filled(broken.new) - dict(broken.new.faults).keys()
        fields = []
        for index, (name, value) in enumerate(self._bare.items()):
            cells = [
                each for row in rows for each in (row[index] if isinstance(value, Each) else [row[index]])
            ]
            if plan.type_of(value) not in ("text", "list of text") or (
                self._old.keys and isinstance(value, Each)
            ):
                raise Unsure(f"{name} can't be learned anew, as it is no single text of its row")
            if any(cells) and name not in self._trial.optional and (self._old.keys or name not in works):
                column, groups = old.column(tuple(cells)), label_groups(free_variables(value)[0])
                if len(groups) > 1 and not self._old.keys:
                    raise Unsure(f"{name} is a cell of a table that no longer has its row or its column")
                if groups and free_variables(value)[0].source is Source.FIELD:
                    column = replace(column, label=groups[0][-1])
                fields.append(Sought(name, column, _read(value)))
        if not fields:
            raise Unsure("the page has lost an anchor, though every field has a value")
        if self._old.keys:
            return finder.in_list(fields)
        return [
            {
                each.name: finder.in_list([each])[0][each.name]
                if isinstance(self._bare[each.name], Each)
                else finder.single(each)
                for each in fields
            }
        ]

    def _learn(self, chosen: dict[Break, Found]) -> Plan:
        examples = []
        for broken, found in chosen.items():
            rows: list[dict[str, Any]]
            if self._old.keys:
                cells = zip(*(each.column.cells for each in found.values()), strict=True)
                rows = [
                    {name: cell for name, cell in zip(found, row, strict=True) if cell}
                    for row in cells
                    if any(row)
                ]
                rows = [*rows[: -1 : len(rows) // _MOST_EXAMPLES + 1], rows[-1]]
            else:
                lists = [name for name in found if isinstance(self._bare[name], Each)]
                rows = [
                    {
                        name: each.column.values[slice(None) if name in lists else 0]
                        for name, each in found.items()
                    }
                ]
            examples += [Example(broken.new.version.snapshot, row) for row in rows]
        try:
            learned = learn_on(self._evidence.database, examples, is_list=bool(self._old.keys))
        except InputError as error:
            raise Unsure(f"the values were found, but no query for them: {error.reason}") from None
        for broken, found in chosen.items():
            for name, match in found.items():
                given = [row[name] for row in learned.rows.get(broken.new.version.snapshot, [])]
                column = Column(
                    [item for each in given for item in (each if isinstance(each, list) else [each])]
                )
                if not agree(column, match.column):
                    raise Unsure(f"{name} seems to have {match.wording}, but no query gives just those")
        return learned.plan

    def _branch(self, learned: Plan) -> str:
        """The old branch's fields and tests, on the learned texts. A page's fields that still work stay."""
        swaps: dict[int, Any] = {id(each.variable): each.variable for each in self._old.steps}
        for name, value in self._bare.items():
            new = learned.fields.get(name, _NULL if self._old.keys else value)
            swaps[id(value)] = new
            for node in walk(self._tests):
                if isinstance(node, Property) and node == value:
                    swaps[id(node)] = new
        fields, tests = deepcopy((self._old.fields, self._tests), swaps)
        used = plan.with_anchors(self._old.steps, free_variables([[*fields.values()], tests]))
        kept = [step for step in self._old.steps if step.variable in used]
        if kept and self._old.keys:
            raise Unsure("the query's tests or functions can't be carried over to the new list")
        taken = {step.variable.name for step in kept}
        for step in learned.steps:
            while step.variable.name in taken and not step.variable.is_inline:
                step.variable.name += "_new"
        tests += [test for step in learned.steps for test in step.tests]
        return query_text(plan.with_tests([*kept, *learned.steps], tests), fields)

    def _joined(self, branch: str, breaks: list[Break]) -> Trial:
        """The first arrangement in which the new branch reads the broken pages, and no good one."""
        doubt = Unsure("a branch for the new page can't be told apart from the old one")
        for query, number in self._arrangements(branch, breaks):
            try:
                trial = self._trial.edited(query, breaks)
            except Unsure:
                continue
            reader = trial.evidence.alternatives[number]
            if all(trial.evidence.reader_of(each.layouts[1]) is reader for each in breaks):
                if any(map(trial.mends, breaks)):
                    return trial
                raise Unsure("the values that were found are not of the old kind")
        raise doubt

    def _arrangements(self, branch: str, breaks: list[Break]) -> Iterator[tuple[str, int]]:
        """`otherwise` passes a page on only if a branch gives it nothing, so a wrong branch needs a guard."""
        query = self._trial.query
        yield with_branch(query, branch, is_first=False), -1
        yield with_branch(query, branch, is_first=True), 0
        good = layouts_of(each.version for each in self._trial.verdicts.values() if not each.is_broken)
        new = [each.layouts[1] for each in self._breaks]
        reader = self._evidence.reader_of(breaks[0].layouts[0])
        old = [each for each in good if self._evidence.reader_of(each) is reader]
        number = self._evidence.alternatives.index(reader)
        for guard in self._guards(old, new):
            yield with_branch(with_guard(query, number, guard), branch, is_first=False), -1
        for guard in self._guards(new, good):
            yield with_branch(query, with_guard(branch, 0, guard), is_first=True), 0
        for name, _ in breaks[0].new.faults:
            values = [row[[*self._old.fields].index(name)] for row in breaks[0].old.rows]
            if all(isinstance(each, str) for each in values) and (pattern := pattern_of(Column(values))):
                guard = f"{wording(self._old.fields[name])} ~ {quoted(f'^(?:{pattern})$')}"
                yield with_branch(with_guard(query, number, guard), branch, is_first=False), -1

    def _guards(self, layouts: list[int], others: list[int]) -> list[str]:
        """Tests for a text that all these layouts have and the others lack, with labels first."""
        phrases = self._evidence.phrases
        marks = {each.key: each.text for each in phrases(layouts[0]) if each.kind <= LEAD}
        for layout in {*layouts, *others}:
            keys = {each.key for each in phrases(layout)}
            marks = {key: text for key, text in marks.items() if (key in keys) == (layout in layouts)}
        named = self._offers(layouts[0]).names
        values = {str(value) for each in self._breaks for row in each.old.rows for value in row}
        texts = [
            text
            for text in marks.values()
            if len(text) <= _LONGEST_MARK and text not in values and not any(map(str.isdigit, text))
        ]
        texts.sort(key=lambda text: text.rstrip(": ") not in named)
        return [f"exists(for design_mark in Text({quoted(text.rstrip(': '))}))" for text in texts[:2]]


def _bare(value: Value) -> Value:
    """The text that a field is made from."""
    if isinstance(value, Call) and value.name != "extract":
        return _bare(value.arguments[0])
    if isinstance(value, Each) and (item := _bare(value.item)) is not value.item:
        return Each(value.box, item)
    return value


def _read(value: Value) -> str:
    node = next(each for each in walk(value) if isinstance(each, Property | plan.Attribute))
    return node.name if isinstance(node, Property) else f"@{node.name}"


def _picks_rows(test: plan.Test, query: Plan) -> bool:
    """Whether it chooses rows by their values, as against saying where they are."""
    places = (plan.Placed, plan.RA, plan.Reads, plan.Exists)
    values = free_variables([*query.fields.values()])
    is_of_values = any(each.lookup or each in values for each in free_variables(test)) or any(
        isinstance(node, Call) for node in walk(test)
    )
    return is_of_values and not test.implied and not any(isinstance(node, places) for node in walk(test))
