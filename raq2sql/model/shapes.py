"""The shape of a column of values: what kind of thing they are, whichever ones it holds today."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from unicodedata import category

Shares = dict[str, float]

# How much each trait counts towards the likeness of two columns.
_WEIGHTS = {
    "kinds": 0.2,
    "characters": 0.2,
    "openings": 0.15,
    "outlines": 0.15,
    "length": 0.2,
    "variety": 0.1,
}
_MOST_SAMPLED = 200
_LONGEST_SAMPLE = 400
_MOST_STRAYS = 0.1  # the share of values that may fit the old kind, in a column of another kind
_LENGTH_RATIO = 4
_STEM = 5  # the letters of a word that are compared, as its ending may vary

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|\S")
_ADDRESS = re.compile(r"\w+://\S+|\S+@\S+\.\w+")
_DATE = re.compile(
    r"(\w+,? )?(\d{4}([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4(19|20)?\d\d"
    r"|(\d\d?\w{0,2}\.?[ -][^\W\d]{3,}\.?|[^\W\d]{3,}\.? \d\d?\w{0,2}),?[ -]\d{4})([ ,T].{,16})?"
)
_NUMBER = re.compile(r"([A-Z]{3} )?\W*\d[\d.,' ]*(\W*|\s[^\W\d]{1,3}\W*)")


def kind_of(text: str) -> str:
    """One of address, date, number, code, words, and mixed for words with some figures."""
    for kind, pattern in (("address", _ADDRESS), ("date", _DATE), ("number", _NUMBER)):
        if pattern.fullmatch(text[:_LONGEST_SAMPLE]):
            return kind
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    return "words" if not digits else "code" if 2 * digits >= letters else "mixed"


def outline(text: str) -> str:
    """`CV-2024 (PDF)` is `A-9 (A)`. A run of words is one letter, in the case of the first."""
    marks = re.sub(r"\d+(?:[.,]\d+)*", "9", text)
    return re.sub(r"[^\W\d_]+(?: [^\W\d_]+)*", lambda run: "A" if run[0][0].isupper() else "a", marks)


class Shape:
    def __init__(self, values: Sequence[str]) -> None:
        """There must be a value."""
        step = math.ceil(len(values) / _MOST_SAMPLED)
        texts = [each[:_LONGEST_SAMPLE] for each in values[::step]]
        outlines = [*map(outline, texts)]
        self.kinds = _shares(map(kind_of, texts))
        self.characters = _shares(map(category, "".join(texts)))
        self.openings = _shares(each[:1] for each in outlines)
        self.outlines = _shares(each[:5] for each in outlines)
        self.length = median(map(len, texts)) + 2
        self._shortest, self._longest = min(map(len, texts)), max(map(len, texts))
        self.variety = len(set(texts)) / len(texts)
        self._tokens = [
            {token[:_STEM] for token in _TOKEN.findall(text.casefold()) if _is_telling(token)}
            for text in texts
        ]
        self._vocabulary = set[str]().union(*self._tokens)

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__)

    def likeness(self, other: "Shape") -> float:
        """From 0 to 1. Two days' values of one column are mostly above 0.8."""
        traits = {
            "kinds": _overlap(self.kinds, other.kinds),
            "characters": _overlap(self.characters, other.characters),
            "openings": _overlap(self.openings, other.openings),
            "outlines": _overlap(self.outlines, other.outlines),
            "length": min(self.length, other.length) / max(self.length, other.length),
            "variety": 1 - abs(self.variety - other.variety),
        }
        return sum(_WEIGHTS[name] * value for name, value in traits.items())

    def shared_words(self, other: "Shape") -> float:
        """The share of values with a word or a sign that the other column uses, such as `tbsp` or `$`.

        Two codes have that much in common if they have one outline.
        """
        shared = min(
            fmean(not tokens.isdisjoint(b._vocabulary) for tokens in a._tokens)
            for a, b in ((self, other), (other, self))
        )
        are_codes = self.kind == other.kind == "code"
        return max(shared, _overlap(self.outlines, other.outlines) * are_codes)

    def is_other_kind(self, other: "Shape") -> bool:
        """Whether no ordinary day would turn these values into those."""
        fitting = set(self.kinds)
        for one, two in (("mixed", "words"), ("mixed", "code"), ("mixed", "date"), ("number", "code")):
            if not {one, two}.isdisjoint(self.kinds):
                fitting |= {one, two}
        short, long = sorted((self, other), key=lambda each: each.length)
        is_longer = long.length >= _LENGTH_RATIO * short.length and long._shortest > 2 * short._longest
        fits = sum(share for kind, share in other.kinds.items() if kind in fitting)
        return fits <= _MOST_STRAYS or (is_longer and self.kind != "address")


def _is_telling(token: str) -> bool:
    return token.isalpha() or token == "%" or category(token[0]) in ("Sc", "So")


def _shares(items: Iterable[str]) -> Shares:
    counts = Counter(items)
    total = counts.total()
    return {item: count / total for item, count in counts.items()}


def _overlap(one: Shares, other: Shares) -> float:
    return sum(min(share, other.get(item, 0)) for item, share in one.items())
