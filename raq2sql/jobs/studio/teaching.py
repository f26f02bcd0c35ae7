"""From clicks to a query. `learn` finds one field's rule at a time, so the rest stays as it was written."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import takewhile
from typing import Any

from raq2sql.jobs.learn import Example, Learned, Pointer, learn_on
from raq2sql.jobs.show.locating import located_rows
from raq2sql.jobs.studio import editing
from raq2sql.jobs.studio.trying import MOST_ROWS
from raq2sql.language.plan import Constant, Plan, free_variables, sought_labels, sought_texts
from raq2sql.language.printer import wording
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.wording import printable
from raq2sql.output.results import Row
from raq2sql.output.values import as_text
from raq2sql.store import Database

_SOURCES = {source.word: source for source in Source} | {"Part": Source.TEXT}
_EXAMPLES = 2


@dataclass(frozen=True)
class Draft:
    """A query, with what the user has said of its rows. The browser keeps it between requests."""

    query: str
    # Each has a snapshot, a field, what to read, the box's kind, number, x1 and y1, and its record or None.
    clicks: list[dict[str, Any]] = field(default_factory=list)
    wrongs: list[dict[str, Any]] = field(default_factory=list)  # Each has a snapshot, a field and a value.
    # These tell of the last change.
    changed: str | None = None  # a field
    is_honoured: bool = True
    notices: list[str] = field(default_factory=list)

    def renamed(self, old: str, new: str, check: Callable[[str], Plan]) -> "Draft":
        clicks, wrongs = (
            [each | {"field": new} if each["field"] == old else each for each in said]
            for said in (self.clicks, self.wrongs)
        )
        return Draft(editing.renamed(self.query, old, new, check), clicks, wrongs)

    def forgetting(self, name: str) -> "Draft":
        clicks, wrongs = (
            [each for each in said if each["field"] != name] for said in (self.clicks, self.wrongs)
        )
        return Draft(self.query, clicks, wrongs)


class Teacher:
    def __init__(
        self, database: Database, check: Callable[[str], Plan], draft: Draft, snapshot: str, like: list[str]
    ) -> None:
        self.database = database
        self.check = check
        self.draft = draft
        self.snapshot = snapshot
        self.like = like
        self.plan = check(draft.query) if draft.query.strip() else None
        if self.plan and self.plan.otherwise:
            hint = "edit its text, or clear it and start again"
            raise InputError('pointing can\'t change a query that has "otherwise"', hint)
        self.rows = self._rows(self.plan, snapshot) if self.plan else []

    def point(self, click: dict[str, Any], label: str, row: int | None, is_list: bool) -> Draft:
        """Add a field, or give the right value of the one that the click names. `row` is the one it is in."""
        draft = self.draft
        if click["field"] is None:
            click = click | {"field": editing.field_name(label, self.plan.fields if self.plan else ())}
            draft = draft.forgetting(click["field"])
        place = ("snapshot", "field", "record") if is_list else ("snapshot", "field")
        earlier = [each for each in draft.clicks if any(each[name] != click[name] for name in place)]
        draft, name = replace(draft, clicks=[*earlier, click]), click["field"]
        try:
            learned = self._learn_field(draft, name, [], is_list)
        except InputError as error:
            raise InputError("no rule was found for this value", error.reason.split("\n")[-1]) from error
        query = self._joined(name, learned, row) if self.plan else learned.plan.text
        if query is None and row is not None:  # Its rule does not suit our rows, so all is learned anew.
            example = Example(self.snapshot, {**_given(self.rows[row]), name: _pointer(click)})
            learned = learn_on(
                self.database, [example, *self._examples(self.rows[row], name)], self.like, True
            )
            query = self._in_place(learned) if self._keeps_others(learned.plan, name) else None
        if query is None:
            hint = "clear the query and click this value first, or write the field yourself"
            raise InputError("no rule was found that adds this value to these rows", hint)
        taught = Draft(query, draft.clicks, draft.wrongs, name, notices=_notices(learned))
        return taught if label else self._named_after_anchor(taught, name)

    def _named_after_anchor(self, draft: Draft, name: str) -> Draft:
        """A value that had no label takes the text that its rule finds it by, if there is one."""
        plan = self.check(draft.query)
        own = free_variables(plan.fields[name])
        anchors = [each for step in plan.steps if step.variable in own for each in step.anchors]
        texts = [text for each in anchors for text in sought_texts(each)]
        texts += [text for each in own if each not in plan.keys for text in sought_labels(each)]
        if not texts or name in (self.plan.fields if self.plan else ()):
            return draft
        better = editing.field_name(texts[0], plan.fields)
        return replace(draft.renamed(name, better, self.check), changed=better, notices=draft.notices)

    def refuse_value(self, row: int, name: str) -> Draft:
        """If no other rule is found, the query stays, and the right value must be pointed at."""
        assert self.plan
        value = self.rows[row][name]
        boxes = self._boxes(row, name)
        wrongs = [*self.draft.wrongs, {"snapshot": self.snapshot, "field": name, "value": value}]
        clicks = [each for each in self.draft.clicks if each["field"] != name or _box(each) not in boxes]
        draft = Draft(self.draft.query, clicks, wrongs, name)
        rows = (
            {self.snapshot: self.rows}
            if self.plan.keys
            else {each: self._rows(self.plan, each) for each in self.like}
        )
        refused = [(each["snapshot"], as_text(each["value"])) for each in wrongs if each["field"] == name]
        others = [
            Example(snapshot, _given({name: each[name]}))
            for snapshot, found in rows.items()
            for each in found
            if each[name] not in (None, []) and (snapshot, as_text(each[name])) not in refused
        ]
        with suppress(InputError):
            learned = self._learn_field(draft, name, others[:_EXAMPLES], bool(self.plan.keys))
            query = self._joined(name, learned, None)
            if query and self._rows(self.check(query), self.snapshot)[row][name] != value:
                return replace(draft, query=query, notices=_notices(learned))
        return replace(draft, is_honoured=False)

    def refuse_row(self, row: int) -> Draft:
        """If no rule tells it from the others, a condition names its values."""
        wrong, draft = self.rows[row], Draft(self.draft.query, self.draft.clicks, self.draft.wrongs)
        with suppress(InputError):
            examples = [*self._examples(wrong), Example(self.snapshot, _given(wrong), wrong=True)]
            learned = learn_on(self.database, examples, self.like, is_list=True)
            rows = learned.rows[self.snapshot][:MOST_ROWS]
            # It may drop rows of the same kind, but not most of the list, and may change no value.
            if (
                wrong not in rows
                and 2 * len(rows) >= len(self.rows)
                and all(each in self.rows for each in rows)
            ):
                return replace(draft, query=self._in_place(learned), notices=_notices(learned))
        tests = [
            f"{written} is null" if wrong[name] is None else f"{written} = {_literal(wrong[name])}"
            for name, written in editing.values_as_written(draft.query).items()
            if not isinstance(wrong[name], list)
        ]
        query = editing.with_condition(draft.query, f"not ({' and '.join(tests)})") if tests else draft.query
        kept = [each for each in self.rows if each != wrong]
        rows = self._rows(self.check(query), self.snapshot)
        if rows[: len(kept)] != kept or wrong in rows:
            raise InputError("nothing tells this row from the others", "add a field that does")
        return replace(
            draft, query=query, notices=["No rule tells it from the others, so it is named by its values."]
        )

    def _learn_field(self, draft: Draft, name: str, stand_ins: list[Example], is_list: bool) -> Learned:
        """The `stand_ins` serve if none of the field's values was clicked."""
        clicked = [
            Example(each["snapshot"], {name: _pointer(each)})
            for each in draft.clicks
            if each["field"] == name
        ]
        if not (clicked or stand_ins):
            raise InputError(f"no right value of {name} is known")
        is_date = self.plan and self.plan.types.get(name) == "date"
        wrongs = [
            Example(
                each["snapshot"], _given({name: date.fromisoformat(str(value)) if is_date else value}), True
            )
            for each in draft.wrongs
            if each["field"] == name and (value := each["value"]) is not None
        ]
        # A wrong value sways the search even where the plain rule would never give it.
        if clicked:
            learned = learn_on(self.database, clicked, self.like, is_list)
            if all(each.values not in learned.rows.get(each.snapshot_id, [each.values]) for each in wrongs):
                return learned
        return learn_on(self.database, [*(clicked or stand_ins), *wrongs], self.like, is_list)

    def _joined(self, name: str, learned: Learned, row: int | None) -> str | None:
        """Our query with the learned field, if that gives what was learned and changes nothing else."""
        assert self.plan
        expected = [each[name] for each in learned.rows[self.snapshot]]
        becomes_list = bool(learned.plan.keys) and not self.plan.keys
        query = editing.with_field(self.plan, name, self.check(learned.plan.text))
        if query is None or becomes_list:
            return query
        plan = self.check(query)
        values = [each[name] for each in self._rows(plan, self.snapshot)]
        is_as_learned = all(each is None or each in expected for each in values)
        fits = is_as_learned and self._keeps_others(plan, name) and (row is None or values[row] is not None)
        return query if fits else None

    def _in_place(self, learned: Learned) -> str:
        """A query that is learned anew keeps the comments at the top of the old one."""
        lines = self.draft.query.splitlines(keepends=True)
        return "".join(takewhile(lambda line: line.startswith("#"), lines)) + learned.plan.text

    def _keeps_others(self, plan: Plan, name: str) -> bool:
        return [each | {name: None} for each in self._rows(plan, self.snapshot)] == [
            each | {name: None} for each in self.rows
        ]

    def _examples(self, but: Row, without: str = "") -> list[Example]:
        """The fullest of the other rows, which are taken to be right."""
        others = sorted(
            (each for each in self.rows if each != but), key=lambda each: [*each.values()].count(None)
        )
        return [
            Example(self.snapshot, _given({name: value for name, value in each.items() if name != without}))
            for each in others[:_EXAMPLES]
        ]

    def _rows(self, plan: Plan, snapshot: str) -> list[Row]:
        found = located_rows(plan, self.database, [snapshot], MOST_ROWS)
        return [dict(zip(plan.fields, each.values, strict=True)) for each in found]

    def _boxes(self, row: int, name: str) -> list[tuple[str, int, int]]:
        assert self.plan
        located = located_rows(self.plan, self.database, [self.snapshot], MOST_ROWS)[row]
        return [
            (self.snapshot, box.x1, box.y1) for each in located.behind(name) for box in located.places[each]
        ]


def _box(click: dict[str, Any]) -> tuple[str, int, int]:
    return click["snapshot"], click["x1"], click["y1"]


def _pointer(click: dict[str, Any]) -> Pointer:
    return Pointer(_SOURCES[click["kind"]], click["number"], click["read"])


def _given(row: Row) -> dict[str, Any]:
    return {name: float(value) if isinstance(value, int) else value for name, value in row.items()}


def _literal(value: str | float | date) -> str:
    return wording(Constant(value.isoformat() if isinstance(value, date) else value))


def _notices(learned: Learned) -> list[str]:
    return [printable(each.message) for each in learned.notices]
