"""The page's text as a reader sees it, where the markup alone would mislead."""

import re

from raq2sql.reading.phrases.joints import mended_gaps
from raq2sql.reading.phrases.raised import is_raised, marked_texts
from raq2sql.reading.tree import Tree

_NOTE = re.compile(r"[(\[⁽]?(?:[\d⁰¹²³⁴-⁹⁽⁾, ]{1,7}|[a-zᵃ-ᵍᶜᶠ*†‡®™])[)\]⁾]?")


class Text:
    """Each run's text, and the gap before it, after amounts are joined and raised digits marked."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.gaps = mended_gaps(tree)
        self.texts = marked_texts(tree, self.gaps)

    def join(self, first: int, last: int) -> str:
        texts, gaps = self.texts, self.gaps
        if first == last:
            return texts[first]
        return texts[first] + "".join(
            f" {texts[run]}" if gaps[run] else texts[run] for run in range(first + 1, last + 1)
        )

    def is_footnote(self, run: int) -> bool:
        """Whether this is a mark on the run before it."""
        is_cents = len(self.texts[run]) == 2 and self.texts[run - 1][-1] in "0123456789.,"
        return not is_cents and bool(_NOTE.fullmatch(self.texts[run])) and is_raised(self.tree, run, run - 1)
