"""Tell words from the marks around them, and labels from figures."""

import re
from unicodedata import category

from raq2sql.model.cldr import CURRENCY_SIGNS

COLONS = (":", "：")
SEPARATORS = frozenset("|｜•·;,；，、،؛/")
BARS = frozenset("|｜•·")
DASHES = frozenset("-–—")
ONWARDS = frozenset("»›→")
TRENDS = frozenset("▲▼△▽▴▾↑↓⬆⬇↗↘🔺🔻")
_FALLS = frozenset("▼▽↓⬇↘🔻")
LONGEST_LABEL = 60

# Rules, bullets, arrows and dot leaders are spacers. A lone dash is not: it stands for "nil".
DECORATION = re.compile(r"[|｜¦•·∙●◦▪■▸▶►›»‹«→←⇒⇅↕▲▼△▽▴▾↑↓ⓘℹ\ufe0f/ ]+|[-=.…_ ]{4,}|\.\.\.|…+")
DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_REST = r"[\d\W⁰¹²³⁴-⁹₀-₉ᵃ-ᵍᶜᶠ¼-¾]*"
_FIGURE = re.compile(
    rf"(?:[A-Z]{{2,3}} ?)?[^\w\s]{{0,3}} ?\d{_REST}(?:[^\W\d_]{{1,4}}(?:\.[^\W\d_])?\b{_REST})?"
)
_CURRENCY_FIRST = re.compile(r"[-−( ]*([^\d\s]{1,4}?)\.? ?(\d.*)")
_BULLET = re.compile(r"[•·∙●◦▪■▸▶►✓✔]|[-–*] (?!\W?\d)")
_SYMBOLS = r"\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\u200d\ufe0f\U0001f300-\U0001faff"
_MARKS = re.compile(
    rf"^(?:[-–] |[*•·【{_SYMBOLS}])+"
    rf"|(?:[*†‡】{_SYMBOLS}]|\(\?\)|\[\w{{1,2}}\]| (?=[*†‡{_SYMBOLS}]))+(?= ?[:：]?$)"
)
_IDEOGRAPH = r"[\u3040-\u30ff\u3400-\u9fff]"
_SPACED_OUT = re.compile(rf"(?<={_IDEOGRAPH}) (?={_IDEOGRAPH})")


def could_be_label(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and _LETTER.search(text) is not None


def is_figure(text: str) -> bool:
    """Whether this is an amount, a date or a measure, with at most a short unit."""
    if len(text) > 24:
        return False
    if _FIGURE.fullmatch(text):
        return True
    priced = _CURRENCY_FIRST.fullmatch(text)  # "Rs. 12" is one, and "Q1" is none
    return bool(priced and len(priced[0]) > 3 and is_currency(priced[1]) and _FIGURE.fullmatch(priced[2]))


def is_sign(text: str) -> bool:
    """Whether this is a bare currency sign or bracket, which means nothing without its amount."""
    if len(text) > 4:
        return False
    bare = text.strip("( ")
    return not bare or (category(bare[-1]) == "Sc" and (len(bare) == 1 or bare[:-1].isupper()))


def is_currency(text: str) -> bool:
    """Whether this is a currency's sign, short form or code."""
    return f"|{text.replace('.', '').strip()}=" in CURRENCY_SIGNS


def takes_arrow(text: str, arrow: str) -> bool:
    """Whether an arrow after it may be its sign. One after a year sorts, and a small one opens a menu."""
    return text.endswith("%") or (arrow in _FALLS and is_figure(text) and not is_year(text))


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isdigit() and text.startswith(("19", "20"))


def is_bulleted(text: str) -> bool:
    return _BULLET.match(text) is not None


def without_marks(label: str) -> str:
    """The label as one would type it: no bullet, sort arrow, star or spacing between ideographs."""
    bare = _MARKS.sub("", label).strip()
    return bare if bare.isascii() else _SPACED_OUT.sub("", bare)
