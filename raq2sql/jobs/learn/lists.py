"""Find the list that holds the example rows, and the ways to name its records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.cases import Case, LoadedPage, holds, overlap, rows_of
from raq2sql.jobs.learn.pages import spread
from raq2sql.jobs.learn.patterns import escaped
from raq2sql.jobs.learn.routes import section_route
from raq2sql.jobs.learn.traits import Trait, Vocabulary, features_of, trait_sets, traits_of
from raq2sql.jobs.learn.weights import TIE, WEIGHTS, Features, cost_of, cost_of_share
from raq2sql.language.plan import Placed, Step, Test, Variable
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import PHRASE

_MOST_SIGHTINGS = 200
_MOST_GROUPS = 3
_MOST_OTHERS = 16  # records of each kind, on each page
_MOST_TRIES = 200


class Group(NamedTuple):
    """A guess at the rows: the examples, each with its record, and all the records like them."""

    cost: float
    cases: list[Case]
    records: dict[LoadedPage, list[Box]]
    shaped: str | None = None  # the property by whose shape they were told from other boxes of their look


class Listing(NamedTuple):
    cost: float
    features: Features
    steps: tuple[Step, ...]  # the last is the `for`


def groups(cases: Sequence[Case]) -> Iterator[Group]:
    """The page's own lists come first, and then rows that start from phrases or elements of one look."""
    right = [case for case in cases if not case.wrong]
    fields = [name for name in right[0].values if all(case.sightings.get(name) for case in right)]
    plain = [
        group
        for field in fields[:_MOST_GROUPS]
        for source in (Source.TEXT, Source.MATCH)
        for group in islice(_like_boxes(cases, field, source), _MOST_GROUPS)
    ]
    pages = {case.page: [each for each in cases if each.page is case.page] for case in right}
    options = [sorted(_lists(page, own), key=lambda each: each.cost) for page, own in pages.items()]
    for rank in range(min(max(map(len, options)), _MOST_GROUPS) if all(options) else 0):
        chosen = [each[min(rank, len(each) - 1)] for each in options]
        records = {page: boxes for each in chosen for page, boxes in each.records.items()}
        cost = max(each.cost for each in chosen)
        if len(fields) == 1:
            cost += min((_fragment(records, each) for each in plain if each.shaped), default=0)
        yield Group(cost, [case for each in chosen for case in each.cases], records)
    yield from plain


def _fragment(records: dict[LoadedPage, list[Box]], plain: Group) -> float:
    """A list with no labels may be only a piece, if the page has many more values of that look and shape."""
    count = sum(len({getattr(box, plain.shaped or "") for box in boxes}) for boxes in plain.records.values())
    size = sum(count if boxes[0].labels and boxes[0].table_id else len(boxes) for boxes in records.values())
    return WEIGHTS["fragment"] * max(1 - size / count, 0)


def _lists(page: LoadedPage, cases: list[Case]) -> Iterator[Group]:
    holders = {case: _holders(case) for case in cases}
    right = [case for case in cases if not case.wrong]
    found = Counter(list_id for case in right for list_id in {record.list_id for record in holders[case]})
    choices = [{each} for each, count in found.items() if count == len(right)]
    if found and not choices:
        choices = [{record.list_id for case in right for record in list(holders[case])[:1]}]
    sizes = [sum(len(page.lists[each]) for each in choice) for choice in choices]
    for choice, size in zip(choices, sizes, strict=True):
        options = {case: [each for each in holders[case] if each.list_id in choice] for case in cases}
        if placed := _placed(cases, options):
            records = [record for each in choice for record in page.lists[each]]
            features = ("minor_list",) * (not any(each.main for each in records)) + ("several_lists",) * (
                len(choice) > 1
            )
            cost = cost_of(features) + WEIGHTS["shorter_list"] * (1 - size / max(sizes))
            yield Group(cost, placed, {page: records})


def _holders(case: Case) -> dict[Box, None]:
    """The records that hold some of a row's values. Those with the most, and whole, come first."""
    held: dict[Box, dict[str, int]] = defaultdict(dict)
    for field, sightings in case.sightings.items():
        whole_first = sorted(sightings.items(), key=lambda each: not each[1][0].is_whole)
        for box, seen in whole_first[:_MOST_SIGHTINGS]:
            for record in case.page.around(box, Source.RECORD):
                held[record].setdefault(field, 2 + seen[0].is_whole)
    most = max(map(len, held.values()), default=0)
    best = (record for record in held if len(held[record]) == most)
    return dict.fromkeys(sorted(best, key=lambda record: (-sum(held[record].values()), record.identity)))


def _in_record(case: Case, record: Box) -> Case:
    """A value that stands in its record is read there. One in a phrase's row is read from close by."""
    sightings = {}
    for field, every in case.sightings.items():
        inside = {box: seen for box, seen in every.items() if holds(record, box)}
        by_distance = sorted(every.items(), key=lambda each: abs(each[0].y1 - record.y1))
        sightings[field] = inside or dict(by_distance[:12])
    return replace(case, record=record, sightings=sightings)


def _like_boxes(cases: Sequence[Case], field: str, source: Source) -> Iterator[Group]:
    """For a page with no list that holds the examples: the boxes that are styled as one field's are."""

    def boxes(case: Case) -> list[Box]:
        return [box for box in case.sightings.get(field, ()) if box.source is source and _style(box)]

    right = [case for case in cases if not case.wrong]
    for style in dict.fromkeys(map(_style, boxes(right[0]))):
        placed = _placed(
            cases, {case: [box for box in boxes(case) if _style(box) == style] for case in cases}
        )
        if not placed:
            continue
        seen = right[0].sightings[field][next(box for box in boxes(right[0]) if _style(box) == style)][0]
        shared = (each for each in _shared_traits(placed) if each.name == seen.source and seen.is_whole)
        telling = [each for each in shared if each.features in (("address",), ("shape",))][:1]
        records = {
            page: [
                box
                for box in page.page.boxes[source]
                if _style(box) == style and all(each.fits(page, box) for each in telling)
            ]
            for page in {case.page: None for case in right}
        }
        cost = cost_of(("no_list", *["element"] * (source is Source.MATCH)))
        yield Group(cost, placed, records, seen.source if telling else None)


def _style(box: Box) -> object:
    """None for a part of a phrase, which can't start a row."""
    if box.is_text and box.kind != PHRASE:
        return None
    return box.tag, box.bold, box.font_size, box.color, bool(box.href), bool(box.src)


def _placed(cases: Sequence[Case], options: Mapping[Case, Iterable[Box]]) -> list[Case]:
    """Each example in a record of its own, or none if a right one is left without."""
    placed: list[Case] = []
    for case in cases:
        taken = [each.record for each in placed if not (case.wrong or each.wrong)]
        if record := next((each for each in options[case] if each not in taken), None):
            placed.append(_in_record(case, record))
        elif not case.wrong:
            return []
    return placed


def _shared_traits(cases: Sequence[Case]) -> list[Trait]:
    right = [(case.page, case.record) for case in cases if case.record and not case.wrong]
    return [trait for trait in traits_of(right[0][1]) if all(trait.fits(*each) for each in right)]


def listings(
    names: Vocabulary, group: Group, unwanted: Sequence[Case], like: Sequence[LoadedPage]
) -> list[Listing]:
    """The ways to name a group's records and none of those `unwanted`, cheapest first."""
    found: list[Listing] = []
    # Where a row is nothing but an address, a record with no link is no row.
    sources = {
        seen.source
        for case in group.cases
        for each in case.sightings.values()
        for box in each.values()
        for seen in box
    }
    is_link = sources == {"href"} and all(case.record and case.record.href for case in group.cases)
    candidates = sorted(_candidates(names, group, unwanted), key=lambda each: cost_of(each[0]))
    for features, build in (
        (each[0], each[1:]) for each in candidates[: _MOST_TRIES * (1 + 4 * bool(unwanted))]
    ):
        if found and cost_of(features) > min(each.cost for each in found) + TIE:
            break
        steps = _steps(names, group, *build)
        cost = cost_of(features) + cost_of_share(
            "missing", sum(not records_of(each, steps) for each in like), len(like)
        )
        for page, records in group.records.items():
            given, barred = set(records_of(page, steps)), {case.record for case in unwanted}
            wanted = {each for each in records if each not in barred and (each.href or not is_link)}
            if given & barred or any(
                each.page is page and not each.wrong and each.record not in given for each in group.cases
            ):
                break
            looks = {_look(each) for each in wanted}
            alike = sum(
                _look(each) in looks
                and "outer_section" not in features
                and ("section" in features or "list_labels" in features)
                for each in given - wanted
            )
            cost += cost_of_share("lost_rows", len(wanted - given), len(wanted))
            cost += cost_of_share("extra_rows", len(given - wanted) - alike, len(given))
            cost += cost_of_share("extra_like_rows", alike, len(given))
        else:
            found.append(Listing(cost, features, steps))
    return sorted(found, key=lambda each: each.cost)


def _look(box: Box) -> object:
    return box.tag, box.font_size, box.x1


def _candidates(
    names: Vocabulary, group: Group, unwanted: Sequence[Case]
) -> Iterator[tuple[Features, tuple[Trait, ...], tuple[Step, ...]]]:
    """Features, filters, and the step that binds a section to stay in."""
    case = next(each for each in group.cases if not each.wrong)
    record = case.record
    assert record
    bases: list[tuple[Features, tuple[Trait, ...], tuple[Step, ...]]] = [(("any_list",), (), ())]
    sections = case.page.around(record, Source.SECTION)
    whole = [each for each in sections if holds(each, group.records[case.page][-1])]
    for section in sections:
        outer: Features = ("outer_section",) * (section in whole[:-1])
        bases += [(route.features + outer, (), route.steps) for route in section_route(names, case, section)]
    if record.source is Source.RECORD:
        bases.append((("main_list",), (Trait("main", "=", True),), ()))
        bases.append((("list_number",), (Trait("list", "=", record.list_id),), ()))
        read = {
            label
            for each in case.sightings.values()
            for box in each
            if overlap(record, box)
            for label in getattr(box, "labels", ())
            if box.source is Source.FIELD
        }
        sample = spread(group.records[case.page], _MOST_OTHERS)
        counts = Counter(each["label"] for other in sample for each in case.page.entries(other))
        common = (each for each in record.labels if counts[each] > max(len(sample) / 2, 1))
        spelt = [
            case.page.spellings.get(each, each) for each in sorted(common, key=lambda each: each not in read)
        ]
        labels = [
            Trait("", "=", each, features) for each in spelt if (features := names.as_label(each)) is not None
        ]
        for size in (1, 2):
            for chosen in combinations(labels[:5], size):
                unread = ("unread_label",) * sum(fold(str(each.value)) not in read for each in chosen)
                bases.append(
                    (
                        ("list_labels", *["one_list_label"] * (size == 1), *unread, *features_of(chosen)),
                        chosen,
                        (),
                    )
                )
    traits = _shared_traits(group.cases)
    if unwanted:
        starts = dict.fromkeys(
            re.split(r"(?<=\w)\W", each.record.text or "")[0] for each in unwanted if each.record
        )
        texts = dict.fromkeys(each.record.text or "" for each in unwanted if each.record)
        traits.append(
            Trait("text", "~", rf"^(?:{'|'.join(map(escaped, starts))})(?:\PL|$)", ("class",), negated=True)
        )
        traits.append(
            Trait("text", "~", f"^(?:{'|'.join(map(escaped, texts))})$", ("list_number",), negated=True)
        )
    for features, own, steps in bases:
        for more in trait_sets(traits):
            yield features + features_of(more), own + more, steps


def _steps(
    names: Vocabulary, group: Group, traits: tuple[Trait, ...], before: tuple[Step, ...]
) -> tuple[Step, ...]:
    source = next(iter(group.records.values()))[0].source
    variable = names.variable("r", source, traits)
    tests = [Test(Placed(variable, "inside", step.variable, None)) for step in before]
    return *before, Step(variable, tests=tests)


def records_of(page: LoadedPage, steps: Sequence[Step]) -> list[Box]:
    variable: Variable = steps[-1].variable
    return [box for row in rows_of(page.context, steps, {}) if (box := row[variable])]


def other_cases(page: LoadedPage, listing: Listing, known: Sequence[Case]) -> list[Case]:
    """Some of the records with no example: a few from all over the list, and a few of each make-up."""
    taken = {case.record for case in known}
    records = [each for each in records_of(page, listing.steps) if each not in taken]
    kinds = {
        (
            *(page.parts(each) if each.source is Source.RECORD else ()),
            re.sub(r"(\D)\D*|\d+", lambda m: "a" if m[1] else "9", each.text or "")[:6],
        ): each
        for each in records
    }
    chosen = dict.fromkeys([*spread(records, _MOST_OTHERS), *spread(list(kinds.values()), 2 * _MOST_OTHERS)])
    return [Case(page, record=record) for record in chosen]
