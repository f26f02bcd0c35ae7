"""Close the side on which a label has no value, so that `right_of … or below …` can't borrow one.

A fence is an empty place, put where `next` meets it first.
"""

from raq2sql.model.geometry import SLACK, in_line
from raq2sql.reading.marks import COLONS, could_be_label, is_figure
from raq2sql.reading.page import Phrase
from raq2sql.reading.phrases.placing import empty_place
from raq2sql.reading.tree import Tree

_THICKNESS = 8
_NEARBY = 6  # phrases before and after, among which to look for another pair
_LONGEST_ROW = 40


def find_fences(tree: Tree, phrases: list[Phrase], empties: list[Phrase]) -> list[Phrase]:
    """The phrases are in document order, and know their neighbours on the line."""
    return _Fencer(tree, phrases, empties).fences()


class _Fencer:
    def __init__(self, tree: Tree, phrases: list[Phrase], empties: list[Phrase]) -> None:
        self.tree = tree
        self.phrases = phrases
        self.before_empty = {place.first for place in empties}

    def fences(self) -> list[Phrase]:
        fences = []
        for index, phrase in enumerate(self.phrases):
            if phrase.last in self.before_empty:
                if could_be_label(phrase.text) and not self._heads_a_column(index):
                    fences.append(self._under(phrase))
            elif self._has_value_beside(index) or not could_be_label(phrase.text):
                continue
            elif self._reads_down(index):
                fences.append(self._beside(phrase))
            elif self._is_alone_in_its_row(index):
                fences += [self._beside(phrase), self._under(phrase)]
            elif self._is_gap_in_a_column(index):
                fences.append(self._under(phrase))
            elif (stack := self._stack_of_pairs(index)) and self._has_room_beside(stack):
                fences.append(self._beside(phrase, stack))
        return fences

    def _has_value_beside(self, index: int) -> bool:
        """Whether something follows it on its line and in the source alike."""
        phrase = self.phrases[index]
        if len(phrase.parts) > 1:
            return True
        following = self.phrases[index + 1] if index + 1 < len(self.phrases) else None
        return following is not None and in_line(*phrase.slot[1::2], *following.slot[1::2])

    def _heads_a_column(self, index: int) -> bool:
        """Whether what stands under it is in its table or block, and looks unlike it."""
        tree, phrase = self.tree, self.phrases[index]
        lower = (other for other in self.phrases[index + 1 : index + _LONGEST_ROW] if other.is_under(phrase))
        under = next(lower, None)
        if under is None or (len(under.parts) > 1 and under.parts[0].text.endswith(COLONS)):
            return False
        if tree.elements.display[phrase.slot_box] == "table-cell":
            is_title = (
                under.slot[2] - under.slot[0] > phrase.slot[2] - phrase.slot[0] + 2 * SLACK and under.label
            )
            return (
                not is_title
                and under.look != phrase.look
                and tree.holds(tree.table[phrase.slot_box], under.holders[0])
            )
        group = phrase.holders[-1]
        while group and (tree.first_run[group], tree.last_run[group]) == (phrase.first, phrase.last):
            group = tree.parent[group]
        group = group if phrase.text.endswith(COLONS) else tree.parent[tree.parent[phrase.slot_box]]
        return under.look != phrase.look and tree.holds(max(group, 0), under.holders[0])

    def _reads_down(self, index: int) -> bool:
        """Whether its value stands under it, and what stands beside it belongs to another block."""
        phrase = self.phrases[index]
        beside, under = phrase.beside, phrase.under
        if not (phrase.label and beside and under) or under.beside is beside or is_figure(beside.text):
            return False
        return is_figure(under.text) or self.tree.elements.tag[under.holders[-1]] == "dd"

    def _is_alone_in_its_row(self, index: int) -> bool:
        """Whether its like in another row has a value beside it, where this row has not even a cell."""
        tree, phrase = self.tree, self.phrases[index]
        x1, x2 = tree.elements.x1, tree.elements.x2
        box = tree.box[phrase.holders[0]]
        if box == phrase.slot_box and not tree.is_in_cell(box):
            return False
        for peer in self.phrases[max(index - _NEARBY, 0) : index + _NEARBY]:
            if peer.look != phrase.look or peer.beside is None:
                continue
            other = tree.box[peer.holders[0]]
            if abs(x1[other] - x1[box]) < SLACK and abs(x2[other] - x2[box]) < SLACK:
                row = tree.common_ancestor(other, peer.beside.holders[0])
                if any(tree.parent[holder] == tree.parent[row] for holder in phrase.holders):
                    return True
        return False

    def _is_gap_in_a_column(self, index: int) -> bool:
        """Whether it has nothing beside it, among like labels that have, one of them right under it."""
        phrase = self.phrases[index]
        if phrase.beside or index + 1 == len(self.phrases) or not self.phrases[index + 1].beside:
            return False
        peers = [
            peer.first
            for peer in self.phrases[max(index - _NEARBY, 0) : index + _NEARBY]
            if peer.beside and peer.look == phrase.look
            if abs(peer.ink[0] - phrase.ink[0]) < SLACK
            and could_be_label(peer.text)
            and not is_figure(peer.text)
        ]
        return len(peers) > 1 and self.phrases[index + 1].first in peers

    def _stack_of_pairs(self, index: int) -> int:
        """The element in which its like also stands over a value, or 0."""
        phrases = self.phrases
        if index + 1 == len(phrases):
            return 0
        label, value = phrases[index : index + 2]
        if label.look == value.look or not value.is_under(label):
            return 0
        for start in (index + 2, index - 2):
            if 0 <= start < len(phrases) - 1:
                peer, its_value = phrases[start : start + 2]
                if (peer.look, its_value.look) == (label.look, value.look) and its_value.is_under(peer):
                    return self.tree.common_ancestor(label.holders[0], peer.holders[0])
        return 0

    def _has_room_beside(self, element: int) -> bool:
        x1, x2 = self.tree.elements.x1, self.tree.elements.x2
        return x2[element] - x1[element] < 0.9 * (x2[0] - x1[0])

    def _beside(self, label: Phrase, block: int = 0) -> Phrase:
        """At the label's end, or level with it at the edge of a block."""
        elements = self.tree.elements
        backwards = elements.rtl[label.holders[0]]
        x, top, bottom = label.left if backwards else label.right
        if block:
            x = (
                min(x, elements.x1[block] + _THICKNESS)
                if backwards
                else max(x, elements.x2[block] - _THICKNESS)
            )
        x1 = x - _THICKNESS if backwards else x
        return empty_place(label.holders[0], (x1, top, x1 + _THICKNESS, bottom))

    def _under(self, label: Phrase) -> Phrase:
        _, top, _, bottom = label.ink
        return empty_place(
            label.holders[0],
            (label.slot[0], (top + bottom) // 2 + 1, label.slot[2], bottom + (bottom - top) // 2 + 2),
        )
