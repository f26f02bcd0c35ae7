"""Choose what each part adds to a list: not its furniture, nor rows that the part before it has shown."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from raq2sql.reading.parts.boxes import Box, Part


@dataclass(eq=False)
class Item:
    """A child of a list's holder, or a run of the holder's own text."""

    part: Part
    elements: range
    runs: range
    box: Box | None = None

    @cached_property
    def key(self) -> Hashable:
        """Equal for two sightings of one row. If it has a link, its rank, such as "31.", may differ."""
        elements = self.part.seen.elements
        links = (elements.attrs[each].get("href") for each in self.elements)
        if not self.runs:  # a picture's address may change as it loads, so it counts only for want of text
            return (*links, *(elements.src[each] for each in self.elements))
        texts, addresses = self.part.seen.runs.text[self.runs.start : self.runs.stop], [*filter(None, links)]
        has_rank = bool(addresses and texts and re.fullmatch(r"\d+\.|#\d+", texts[0]))
        return *texts[has_rank:], *addresses


def new_items(holders: list[Box], every: list[list[Box]]) -> list[list[Item]]:
    """The first holder's rows, and for each other holder those that it adds.

    A grid may keep its pinned columns in a list of their own. Rows are then compared across both.
    """
    lists = _rows(holders)
    level = [_rows(other) for other in every if other is not holders and _top(other) == _top(holders)]
    columns = [lists, *(other for other in level if [*map(len, other)] == [*map(len, lists)])]
    keys: list[list[Hashable]] = [
        [tuple(item.key for item in row) for row in zip(*part, strict=True)]
        for part in zip(*columns, strict=True)
    ]
    start = _count_pinned(keys)
    end = _count_pinned([each[start:][::-1] for each in keys])
    keys = [each[start : len(each) - end] for each in keys]
    slid = [0, *(_count_slid(earlier, later) for earlier, later in pairwise(keys))]
    return [items[start + count : len(items) - end] for items, count in zip(lists, slid, strict=True)]


def _top(holders: list[Box]) -> int:
    return holders[0].part.seen.elements.y1[holders[0].element]


def _rows(holders: list[Box]) -> list[list[Item]]:
    rows = (row for holder in holders if holder.is_list for row in holder.row_models)
    models = [*{(row.tag, row.shape): row for row in rows}.values()]
    return [_without_furniture(_items(holder), models) for holder in holders]


def _items(holder: Box) -> list[Item]:
    part, items = holder.part, list[Item]()
    element = holder.element + 1
    run = holder.runs.start if holder.runs else sum(box < element for box in part.seen.runs.box_id)

    def own_text(end: int) -> list[Item]:
        return [Item(part, range(element, element), range(each, each + 1)) for each in range(run, end)]

    for child in holder.children:
        runs = child.runs or range(run, run)
        items += own_text(runs.start)
        items.append(Item(part, range(element, part.tree.last_id[child.element] + 1), runs, child))
        element, run = items[-1].elements.stop, runs.stop
    return items + own_text(holder.runs.stop)


def _without_furniture(items: list[Item], models: list[Box]) -> list[Item]:
    """From its first row or other new text to its last."""

    def matters(item: Item) -> bool:
        if item.box is None:
            return not item.part.is_shared[item.runs.start]
        is_row = any(map(item.box.is_like, models)) and not item.box.is_pager
        return (
            is_row or not item.box.is_furniture or item.box.has_list() or (not models and _is_entry(item.box))
        )

    places = [place for place, item in enumerate(items) if matters(item)]
    if not models:  # nothing says which of its new texts is the row
        places = places or [place for place, item in enumerate(items) if item.box and item.box.new_letters]
    if not places:
        return [item for item in items if not item.runs] if not models else []
    start, end = places[0], places[-1] + 1
    # A record that no one element holds may start or end with a picture, or with the words that all have.
    inside = {item.key if item.runs else item.box and item.box.tag for item in items[start:end]}
    belongs = [(item.key if item.runs else item.box and item.box.tag) in inside for item in items]
    while start and belongs[start - 1]:
        start -= 1
    while end < len(items) and belongs[end]:
        end += 1
    return items[start:end]


def _is_entry(box: Box) -> bool:
    """Whether it is or holds a new item of a list, which may be a page's only one."""
    tags = box.part.seen.elements.tag[box.element : box.part.tree.last_id[box.element] + 1]
    return bool(box.new_letters) and not box.is_pager and not {"li", "tr", "article"}.isdisjoint(tags)


def _count_pinned(parts: list[list[Hashable]]) -> int:
    """How many rows stand first in every part and nowhere else, as a table's headings do."""
    parts = [keys for keys in parts if keys]
    counts = [*map(Counter, parts)]
    for place, keys in enumerate(zip(*parts, strict=False)):
        if len({*keys}) > 1 or any(each[keys[0]] > 1 for each in counts):
            return place
    return 0  # one part is the start of all the others, so the list has only grown


def _count_slid(earlier: list[Hashable], later: list[Hashable]) -> int:
    """How many rows end one part and start the next, as when a row is added while the list is read."""
    starts = (place for place, key in enumerate(earlier) if later and key == later[0])
    return next((len(earlier) - at for at in starts if earlier[at:] == later[: len(earlier) - at]), 0)
