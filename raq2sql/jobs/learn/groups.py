"""Which rows are like the examples: the records of their list, or else the boxes of their look."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.cases import Case, LoadedPage, holds
from raq2sql.jobs.learn.finding import Sighting
from raq2sql.jobs.learn.patterns import shapes
from raq2sql.jobs.learn.traits import Trait, traits_of
from raq2sql.jobs.learn.weights import WEIGHTS, cost_of, cost_of_share, present
from raq2sql.language.sources import Source
from raq2sql.model.snapshot import PHRASE

_MOST_SIGHTINGS = 200
_MOST_NEARBY = 12
_MOST_GROUPS = 3
# What a row may start from where no one list holds them all, with the feature of each.
_STARTS = {Source.RECORD: "like_records", Source.TEXT: "like_phrases", Source.MATCH: "like_elements"}


class Group(NamedTuple):
    """A guess at the rows: the examples, each with its record, and all the records like them."""

    cost: float
    cases: list[Case]
    records: dict[LoadedPage, list[Box]]
    shape: Trait | None = None  # which tells them from other boxes of their look


def groups(cases: Sequence[Case]) -> Iterator[Group]:
    right = [case for case in cases if not case.wrong]
    fields = [name for name in right[0].values if all(case.sightings.get(name) for case in right)]
    plain = [
        group
        for field in fields[:_MOST_GROUPS]
        for source in _STARTS
        for group in islice(_like_boxes(cases, field, source), _MOST_GROUPS)
    ]
    pages = {case.page: [each for each in cases if each.page is case.page] for case in right}
    options = [sorted(_lists(page, own), key=lambda each: each.cost) for page, own in pages.items()]
    for rank in range(min(max(map(len, options)), _MOST_GROUPS) if all(options) else 0):
        chosen = [each[min(rank, len(each) - 1)] for each in options]
        records = {page: boxes for each in chosen for page, boxes in each.records.items()}
        group = Group(
            max(each.cost for each in chosen), [case for each in chosen for case in each.cases], records
        )
        risks = (_fragment(group, each) for each in plain if each.shape and len(fields) == 1)
        yield group._replace(cost=group.cost + max(risks, default=0))
    counts = [sum(len(_distinct(each, page)) for page in each.records) * bool(each.shape) for each in plain]
    for group, count in zip(plain, counts, strict=True):
        yield group._replace(
            cost=group.cost + (count and WEIGHTS["fewer_values"] * (1 - count / max(counts)))
        )


def shared_traits(cases: Sequence[Case]) -> list[Trait]:
    right = [(case.page, case.record) for case in cases if case.record and not case.wrong]
    return [trait for trait in traits_of(right[0][1]) if all(trait.fits(*each) for each in right)]


def _lists(page: LoadedPage, cases: list[Case]) -> Iterator[Group]:
    holders = {case: _holders(case) for case in cases}
    right = [case for case in cases if not case.wrong]
    found = Counter(list_id for case in right for list_id in {record.list_id for record in holders[case]})
    choices = [{each} for each, count in found.items() if count == len(right)]
    if found and not choices:
        choices = [{record.list_id for case in right for record in holders[case][:1]}]
    lists = [[record for each in sorted(choice) for record in page.lists[each]] for choice in choices]
    for choice, records in zip(choices, lists, strict=True):
        options = {case: [each for each in holders[case] if each.list_id in choice] for case in cases}
        if placed := _placed(options):
            cost = cost_of(present(minor_list=not records[0].main, several_lists=len(choice) > 1))
            cost += WEIGHTS["shorter_list"] * (1 - len(records) / max(map(len, lists)))
            yield Group(cost, placed, {page: records})


def _holders(case: Case) -> list[Box]:
    """The records that hold the most of a row's values. Those that hold them whole come first."""
    held: dict[Box, dict[str, bool]] = defaultdict(dict)
    for field, sightings in case.sightings.items():
        for box, seen in islice(sightings.items(), _MOST_SIGHTINGS):
            for record in case.page.around(box, Source.RECORD):
                held[record].setdefault(field, seen[0].is_whole)
    most = max(map(len, held.values()), default=0)
    best = (record for record in held if len(held[record]) == most)
    return sorted(best, key=lambda record: (-sum(held[record].values()), record.identity))


def _placed(options: Mapping[Case, Iterable[Box]]) -> list[Case]:
    """Each example in a record of its own, or none if a right one is left without."""
    placed: list[Case] = []
    for case, records in options.items():
        taken = [each.record for each in placed if not (case.wrong or each.wrong)]
        if record := next((each for each in records if each not in taken), None):
            placed.append(_in_record(case, record))
        elif not case.wrong:
            return []
    return placed


def _in_record(case: Case, record: Box) -> Case:
    """A value that stands in its record is read there, and any other from close by."""
    sightings = {}
    for field, every in case.sightings.items():
        inside = {box: seen for box, seen in every.items() if holds(record, box)}
        nearby = sorted(every.items(), key=lambda each: abs(each[0].y1 - record.y1))[:_MOST_NEARBY]
        sightings[field] = inside or dict(nearby)
    return replace(case, record=record, sightings=sightings)


def _like_boxes(cases: Sequence[Case], field: str, source: Source) -> Iterator[Group]:
    """Rows that start from the boxes that have the style and shape of one field's."""
    boxes = {case: [box for box in case.sightings.get(field, ()) if box.source is source] for case in cases}
    first = next(case for case in cases if not case.wrong)
    for style, model in {_style(box): box for box in boxes[first] if _style(box)}.items():
        placed = _placed({case: [box for box in boxes[case] if _style(box) == style] for case in cases})
        if right := [(case.page, case.record) for case in placed if case.record and not case.wrong]:
            seen = first.sightings[field][model][0]
            shape = next(
                (each for each in _shapes(model, seen) if all(each.fits(*pair) for pair in right)), None
            )
            # A shape needs less help from the style, and a code in brackets stands out in any type.
            needed = len(style) if not shape else 0 if not seen.is_whole and seen.source == "text" else 3
            records = {
                page: [
                    box
                    for box in page.page.boxes[source]
                    if _style(box)
                    and _style(box)[:needed] == style[:needed]
                    and (not shape or shape.fits(page, box))
                ]
                for page in dict(right)
            }
            if shape or source is not Source.RECORD:
                yield Group(WEIGHTS[_STARTS[source]], placed, records, shape)


def _shapes(box: Box, seen: Sighting) -> list[Trait]:
    """The telling shapes of the text or the address that holds a value."""
    traits = list(traits_of(box))
    if not seen.is_whole and seen.source == "text":
        before, after = seen.text[: seen.start][-1:], seen.text[seen.end :][:1]
        found = shapes(seen.text[seen.start : seen.end]) if before + after in ("()", "[]") else ()
        traits = [Trait("text", "~", f"\\{before}{shape}\\{after}", features) for shape, features in found]
    return [
        each for each in traits if each.name == seen.source and each.features in (("address",), ("shape",))
    ]


def _style(box: Box) -> tuple[object, ...]:
    """Empty for a part of a phrase, which can't start a row."""
    if box.is_text and box.kind != PHRASE:
        return ()
    return box.font_size, box.color, bool(box.href), bool(box.src), box.tag, box.bold


def _distinct(group: Group, page: LoadedPage) -> list[Box]:
    name = group.shape.name if group.shape else "text"
    return list({getattr(box, name): box for box in reversed(group.records[page])}.values())


def _fragment(group: Group, plain: Group) -> float:
    """A list is only a piece if more values of its look and shape lie among its records, or many beyond."""
    cost = 0.0
    for page, records in group.records.items():
        values = _distinct(plain, page)
        own = [case.record for case in group.cases if case.page is page and case.record]
        is_telling = all(sum(holds(record, box) for box in values) <= 1 for record in own)
        if is_telling and not (records[0].labels and records[0].table_id):
            among = sum(records[0].y1 <= box.y1 <= records[-1].y2 for box in values)
            cost += cost_of_share("lost_rows", max(among - len(records), 0), among)
            cost += WEIGHTS["fragment"] * max(1 - len(records) / len(values), 0)
    return cost
