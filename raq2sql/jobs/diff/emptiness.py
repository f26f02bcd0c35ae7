"""Tell a value, a section or a list that is empty from one that is lost. Neither has a box to match."""

from collections import Counter
from collections.abc import Collection

from raq2sql.model.geometry import Rect
from raq2sql.model.snapshot import PHRASE
from raq2sql.store.contents import StoredPhrase

# An empty list may show a message of this many phrases, while this share of the page changes around it.
_LONGEST_MESSAGE = 3
_USUAL_CHANGE = 0.1


def is_emptied(
    before: list[StoredPhrase], area: Rect, after: list[StoredPhrase], labels: Collection[int], is_list: bool
) -> bool:
    """`area` held the content on the page `before`, and `labels` are the keys of the texts that name it."""
    inside = Counter(each.key for each in before if each.kind == PHRASE and _is_in(each.box, area))
    around = Counter(each.key for each in before if each.kind == PHRASE) - inside
    now = Counter(each.key for each in after if each.kind == PHRASE)
    others = now - around
    if is_list and (others & inside).total() > inside.total() / 2:
        return False  # The items are there, but no longer read as that list.

    outer_labels = Counter(each.key for each in before if each.key in labels and not _is_in(each.box, area))
    if outer_labels or not is_list:
        return bool(outer_labels) and outer_labels == Counter(
            each.key for each in after if each.key in labels
        )

    # The labels of cards go with them, so only the rest of the page can vouch for the list.
    most_others = min(inside.total() / 2, _LONGEST_MESSAGE + _USUAL_CHANGE * around.total())
    return is_same_page(before, area, after) and others.total() <= most_others


def is_same_page(before: list[StoredPhrase], area: Rect, after: list[StoredPhrase]) -> bool:
    """Whether most of what stood around the area is still there."""
    around = Counter(each.key for each in before if each.kind == PHRASE and not _is_in(each.box, area))
    return (around & Counter(each.key for each in after)).total() >= around.total() / 2


def _is_in(box: Rect, area: Rect) -> bool:
    return area[0] <= (box[0] + box[2]) / 2 <= area[2] and area[1] <= (box[1] + box[3]) / 2 <= area[3]
