"""The labels that a variable seeks, and what a page has instead of a label or a heading."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from raq2sql.jobs.explain.hints import Hint, closest_wording, edit_to, quoted
from raq2sql.jobs.explain.tracing import Point, Probe
from raq2sql.language.plan import (
    Condition,
    HasLabel,
    Or,
    Plan,
    Property,
    SameName,
    Variable,
    alternatives,
    sought_texts,
)
from raq2sql.language.sources import OWNER_KINDS, Source
from raq2sql.model.folding import fold, stem, text_key
from raq2sql.model.likeness import closest_texts
from raq2sql.model.wording import counted
from raq2sql.store import contents

_MOST_LISTED = 6


def label_groups(variable: Variable) -> list[list[str]]:
    """The labels, headings or texts that it seeks. It needs one of each group."""
    if variable.lookup:
        return [list(variable.lookup.labels)] if variable.lookup.labels else []
    groups = [[*map(_label_in, alternatives(each))] for each in variable.filters]
    return [
        group
        for group in [*groups, [] if variable.source.has_labels else sought_texts(variable)]
        if group and all(group)
    ]


def label_keys(variable: Variable) -> list[set[int]]:
    """Give the keys of the usual spellings of each group of labels."""

    def spellings(label: str) -> Iterator[str]:
        base = label.removesuffix(".").removesuffix("(s)").removesuffix("s")
        usual = (base + ending for ending in ("", ".", "s", "(s)") if variable.source.has_labels)
        return (each for each in (label, *usual) if stem(each) == stem(label))

    return [
        {text_key(each) for label in group for each in spellings(label)} for group in label_groups(variable)
    ]


def _label_in(condition: Condition) -> str:
    match condition:
        case HasLabel(label=label) | SameName(other=str(label), equal=True):
            return label
    return ""


class PageLabels:
    """Compares what a field, a record or a section is sought by with what one page has."""

    def __init__(self, plan: Plan, probe: Probe, layout: int) -> None:
        self._plan = plan
        self._probe = probe
        self._owned = contents.owned_labels(probe.database, layout)
        self._texts = {fold(each.text): each.text for each in contents.phrases(probe.database, layout)}
        self._own = [each for each in self._owned if each.owner_kind == OWNER_KINDS[None]]
        self._known = {
            source: contents.labels_of(probe.database, layout, source.table)
            for source in Source
            if source.has_labels
        }
        self._rows = contents.row_headings(probe.database, layout)

    def of_lookup(self, point: Point) -> Iterator[Hint]:
        variable = point.step.variable
        lookup = variable.lookup
        assert lookup
        owned = self._own
        if owner := lookup.owner:
            ids = self._probe.distinct(point.steps[:-1], point.keys, Property(owner, owner.source.id_column))
            kind = OWNER_KINDS[owner.source]
            owned = [each for each in self._owned if each.owner_kind == kind and each.owner_id in ids]
        if lookup.position is not None:
            columns = max((each.position or 0 for each in owned), default=0)
            yield Hint(
                f"its list has {counted(columns, 'column')}" if columns < lookup.position else "it is empty"
            )
        elif named := [each for each in owned if _is_among(lookup.labels, [each.label])]:
            values = list(dict.fromkeys(each.value for each in named if each.value is not None))
            claims = f"two different values claim that label: {' and '.join(map(quoted, values[:2]))}"
            yield Hint(claims if values[1:] else "the label is there, with no value")
        else:
            where = f"{owner.name}'s" if owner else "the page's own"
            yield from self._instead(variable, list(lookup.labels), [each.label for each in owned], where)

    def of_source(self, variable: Variable) -> Iterator[Hint]:
        """There is no hint if each label is known and another filter is at fault."""
        known = self._known[variable.source] + (self._rows if variable.source is Source.FIELD else [])
        for group in (each for each in label_groups(variable) if not _is_among(each, known)):
            yield from self._instead(variable, group, known, "the page's")

    def _instead(self, variable: Variable, sought: list[str], known: list[str], whose: str) -> Iterator[Hint]:
        noun = "heading" if variable.source is Source.SECTION else "label"
        spelled = [self._texts.get(each, each).rstrip(": ") for each in dict.fromkeys(known) if each]
        if elsewhere := self._elsewhere(variable, sought):
            yield Hint(elsewhere)
        if closest := closest_texts(sought, spelled):
            yield Hint(
                closest_wording(noun, closest),
                edit_to(self._plan, _relabelled(variable, sought[0], closest[0])),
            )
        elif spelled and not elsewhere:
            more = f" and {len(spelled) - _MOST_LISTED:,} more" * (len(spelled) > _MOST_LISTED)
            yield Hint(f"{whose} {noun}s are {', '.join(map(quoted, spelled[:_MOST_LISTED]))}{more}")
        elif not elsewhere:
            yield Hint(f"no {noun} is close to it")

    def _elsewhere(self, variable: Variable, sought: list[str]) -> str | None:
        """Say how to reach a label that the page has in another role."""
        label, owner = quoted(sought[0]), variable.lookup and variable.lookup.owner
        if _is_among(sought, [each.label for each in self._own]):
            return f"{label} is the page's own label: write field({label})"
        if _is_among(sought, self._known[Source.RECORD]):
            whose = "another list's" if owner and owner.source is Source.RECORD else "a list's"
            return f"{label} is a label of {whose} records: write for r in Record({label}), and r[{label}]"
        if _is_among(sought, self._known[Source.SECTION]):
            return f"{label} is a heading: write first Section({label})"
        if _is_among(sought, self._known[Source.FIELD]):
            return f"{label} labels a value that is not the page's own: write first Field({label})"
        if fold(sought[0]) in self._texts:
            return f"{label} is on the page, but not as a label or a heading: Text({label}) finds it"
        return None


def _is_among(sought: Collection[str], labels: Collection[str]) -> bool:
    return not {*map(stem, sought)}.isdisjoint(map(stem, filter(None, labels)))


def _relabelled(variable: Variable, old: str, new: str) -> Variable:
    def changed(condition: Condition) -> Condition:
        match condition:
            case Or(conditions):
                return Or([*map(changed, conditions)])
            case HasLabel() if condition.label == old:
                return replace(condition, label=new)
            case SameName() if condition.other == old:
                return replace(condition, other=new)
        return condition

    lookup = variable.lookup
    lookup = lookup and replace(lookup, labels=tuple(new if each == old else each for each in lookup.labels))
    return replace(variable, filters=[*map(changed, variable.filters)], lookup=lookup)
