"""The ways to name a group's records in a `for`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import combinations
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.cases import Case, LoadedPage, holds, rows_of
from raq2sql.jobs.learn.groups import Group, shared_traits
from raq2sql.jobs.learn.pages import spread
from raq2sql.jobs.learn.patterns import escaped
from raq2sql.jobs.learn.routes import section_routes
from raq2sql.jobs.learn.traits import Trait, Vocabulary, features_of, trait_sets
from raq2sql.jobs.learn.weights import TIE, Features, cost_of, cost_of_share, present
from raq2sql.language.plan import Placed, Step, Test
from raq2sql.language.sources import Source

_SAMPLE = 16  # records of a page
_MOST_LABELS = 5
_MOST_TRIES = 1000
_MOST_BOXES_TRIED = 400_000


class Listing(NamedTuple):
    cost: float
    features: Features
    steps: tuple[Step, ...]  # the last is the `for`


class _Source(NamedTuple):
    features: Features
    traits: tuple[Trait, ...] = ()
    section: Step | None = None  # to stay inside


def listings(
    names: Vocabulary, group: Group, unwanted: Sequence[Case], like: Sequence[LoadedPage]
) -> list[Listing]:
    """Those that give the examples' records and none of the `unwanted`, cheapest first."""
    case = next(each for each in group.cases if not each.wrong)
    source = group.records[case.page][0].source
    sets = trait_sets([*shared_traits(group.cases), *filter(None, [group.shape]), *_exclusions(unwanted)])
    options = (
        _Source(each.features + features_of(more), each.traits + more, each.section)
        for each in _sources(names, group, case)
        for more in sets
    )
    tries = min(_MOST_TRIES, max(_MOST_BOXES_TRIED // len(case.page.page.boxes[source]), _SAMPLE))
    found: list[Listing] = []
    for features, traits, section in nsmallest(tries, options, key=lambda each: cost_of(each.features)):
        if found and cost_of(features) > min(each.cost for each in found) + TIE:
            break
        row = names.variable("r", source, traits)
        before = (section,) if section else ()
        steps = (
            *before,
            Step(row, tests=[Test(Placed(row, "inside", each.variable, None)) for each in before]),
        )
        if (risk := _misfit(group, unwanted, steps, features)) is not None:
            risk += cost_of_share("missing", sum(not _records(page, steps) for page in like), len(like))
            found.append(Listing(cost_of(features) + risk, features, steps))
    return sorted(found, key=lambda each: each.cost)


def other_cases(page: LoadedPage, listing: Listing, known: Sequence[Case]) -> list[Case]:
    """Some of the records with no example: a few from all over the list, and a few of each make-up."""

    def make_up(record: Box) -> object:
        shape = re.sub(r"\d+", "9", re.sub(r"\D+", "a", record.text or ""))
        return *(page.parts(record) if record.source is Source.RECORD else ()), shape[:6]

    taken = {case.record for case in known}
    records = [each for each in _records(page, listing.steps) if each not in taken]
    kinds = list({make_up(each): each for each in records}.values())
    chosen = dict.fromkeys([*spread(records, _SAMPLE), *spread(kinds, 2 * _SAMPLE)])
    return [Case(page, record=record) for record in chosen]


def _records(page: LoadedPage, steps: Sequence[Step]) -> list[Box]:
    return [box for row in rows_of(page.context, steps, {}) if (box := row[steps[-1].variable])]


def _misfit(
    group: Group, unwanted: Sequence[Case], steps: Sequence[Step], features: Features
) -> float | None:
    """What it costs that the steps give other records than the group's. None if they fail an example."""
    right, barred = [case for case in group.cases if not case.wrong], {case.record for case in unwanted}
    # Where a row is nothing but an address, a record with no link is no row.
    read = {seen[0].source for case in right for each in case.sightings.values() for seen in each.values()}
    is_link = read == {"href"} and all(case.record and case.record.href for case in right)
    cost = 0.0
    for page, records in group.records.items():
        given = set(_records(page, steps))
        if given & barred or any(case.page is page and case.record not in given for case in right):
            return None
        wanted = {each for each in records if each not in barred and (each.href or not is_link)}
        # A list may go on in the rest of its own section, or in another table with the same headings.
        is_open = "list_labels" in features or ("section" in features and "outer_section" not in features)
        looks = {(each.tag, each.font_size, each.x1) for each in wanted if is_open}
        alike = sum((each.tag, each.font_size, each.x1) in looks for each in given - wanted)
        lost = (
            "rows_past_section"
            if "parent_section" in features and not steps[-1].variable.filters
            else "lost_rows"
        )
        cost += cost_of_share(lost, len(wanted - given), len(wanted))
        cost += cost_of_share("extra_rows", len(given - wanted) - alike, len(given))
        cost += cost_of_share("extra_like_rows", alike, len(given))
    return cost


def _sources(names: Vocabulary, group: Group, case: Case) -> Iterator[_Source]:
    page, record, sample = case.page, case.record, spread(group.records[case.page], _SAMPLE)
    assert record
    yield _Source(("any_list",))
    around = page.around(record, Source.SECTION)
    for section in around:
        inside = [each for each in sample if holds(section, each)]
        parts = {part for each in inside for part in page.around(each, Source.SECTION) if part not in around}
        smaller = (each for each in around if each.identity > section.identity)
        features = present(
            outer_section=inside and any(holds(each, inside[-1]) for each in smaller),
            parent_section=4 * len(inside) > 3 * len(sample) and len(parts) > 1,
        )
        for route in section_routes(names, case, section):
            yield _Source(route.features + features, (), route.steps[0])
    if record.source is not Source.RECORD:
        return
    yield _Source(("main_list",), (Trait("main", "=", True),))
    # After a redesign the number is some other list's, which the tag may keep out.
    yield _Source(("list_number",), (Trait("list", "=", record.list_id), Trait("tag", "=", record.tag)))
    yield _Source(("list_number", "any_tag"), (Trait("list", "=", record.list_id),))
    # A label that few records have is another row's data.
    counts = Counter(entry["label"] for each in sample for entry in page.entries(each))
    fields = (box for each in case.sightings.values() for box in each if box.source is Source.FIELD)
    read = {label for box in fields for label in box.labels}
    labels = [
        Trait("", "=", text, own + present(unread_label=label not in read))
        for label in sorted(record.labels, key=lambda each: each not in read)
        for text in [page.spellings.get(label, label)]
        if counts[label] > max(len(sample) / 2, 1) and (own := names.as_label(text)) is not None
    ]
    for size in (1, 2):
        for chosen in combinations(labels[:_MOST_LABELS], size):
            yield _Source(present(list_labels=True, one_list_label=size == 1) + features_of(chosen), chosen)


def _exclusions(unwanted: Sequence[Case]) -> Iterator[Trait]:
    """Rows that are marked as wrong go by their first word, such as "Total", or else by all their text."""
    if texts := [case.record.text for case in unwanted if case.record and case.record.text]:
        starts = "|".join({escaped(re.split(r"(?<=\w)\W", text)[0]): None for text in texts})
        yield Trait("text", "~", rf"^(?:{starts})(?:\PL|$)", ("first_word",), negated=True)
        yield Trait("text", "~", f"^(?:{'|'.join(map(escaped, texts))})$", ("whole_text",), negated=True)
