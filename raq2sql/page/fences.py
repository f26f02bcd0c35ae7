"""Close the side on which a label has no value, so that `right_of … or below …` can't borrow one.

A fence is an empty place that touches the label.
"""

from raq2sql.page.marks import COLONS, could_be_label, is_figure
from raq2sql.page.readings import Reading, empty_place
from raq2sql.page.tree import SLACK, Tree, in_line

_THICKNESS = 8
_NEARBY = 6  # phrases before and after, among which to look for another pair
_LONGEST_ROW = 40


def find_fences(tree: Tree, phrases: list[Reading], empties: list[Reading]) -> list[Reading]:
    """The phrases are in document order, and know their neighbours on the line."""
    return _Fencer(tree, phrases, empties).fences()


class _Fencer:
    def __init__(self, tree: Tree, phrases: list[Reading], empties: list[Reading]) -> None:
        self.tree = tree
        self.phrases = phrases
        self.before_empty = {place.first for place in empties}

    def fences(self) -> list[Reading]:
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
        return fences

    def _has_value_beside(self, index: int) -> bool:
        """Whether something follows it on its line and in the source alike."""
        phrase = self.phrases[index]
        if len(phrase.parts) > 1:
            return True
        following = self.phrases[index + 1] if index + 1 < len(self.phrases) else None
        return following is not None and in_line(*phrase.slot[1::2], *following.slot[1::2])

    def _heads_a_column(self, index: int) -> bool:
        """Whether what stands under it is in its table, and looks unlike it."""
        tree, phrase = self.tree, self.phrases[index]
        table = tree.table[phrase.slot_box]
        if tree.elements.display[phrase.slot_box] != "table-cell":
            if phrase.text.endswith(COLONS):
                return False
            table = tree.parent[tree.parent[phrase.slot_box]]
        lower = (other for other in self.phrases[index + 1 : index + _LONGEST_ROW] if other.is_under(phrase))
        under = next(lower, None)
        return under is not None and under.look != phrase.look and tree.holds(table, under.holders[0])

    def _reads_down(self, index: int) -> bool:
        """Whether its value stands under it, and what stands beside it belongs to another block."""
        phrase = self.phrases[index]
        beside, under = phrase.beside, phrase.under
        if not (phrase.label and beside and under) or under.beside is beside or is_figure(beside.text):
            return False
        return is_figure(under.text) or self.tree.elements.tag[under.holders[-1]] == "dd"

    def _is_alone_in_its_row(self, index: int) -> bool:
        """Whether its like in a neighbouring row has a value beside it, where this row has not even a cell."""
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

    def _beside(self, label: Reading) -> Reading:
        backwards = self.tree.elements.rtl[label.holders[0]]
        x, top, bottom = label.left if backwards else label.right
        x1 = x - _THICKNESS if backwards else x
        return empty_place(label.holders[0], (x1, top, x1 + _THICKNESS, bottom))

    def _under(self, label: Reading) -> Reading:
        _, top, _, bottom = label.ink
        return empty_place(
            label.holders[0],
            (label.slot[0], (top + bottom) // 2 + 1, label.slot[2], bottom + (bottom - top) // 2 + 2),
        )
