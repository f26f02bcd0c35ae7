"""Tell words from the marks around them, and labels from figures."""

import re

COLONS = (":", "：")
SEPARATORS = frozenset("|｜•·;,；，、،؛/")
BARS = frozenset("|｜•·")
DASHES = frozenset("-–—")
ONWARDS = frozenset("»›→")
TRENDS = frozenset("▲▼△▽▴▾↑↓⬆⬇")
LONGEST_LABEL = 60

# Rules, bullets, arrows and dot leaders are spacers. A lone dash is not: it stands for "nil".
DECORATION = re.compile(r"[|｜¦•·∙●◦▪■▸▶►›»‹«→←⇒⇅↕▲▼△▽▴▾↑↓ⓘℹ\ufe0f/ ]+|[-=.…_ ]{4,}|\.\.\.|…+")
DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_FIGURE = re.compile(r"(?:[A-Z]{2,3} ?)?[^\w\s]{0,3} ?\d[\d\W]*(?:[^\W\d_]{1,4}\b[\d\W]*)?")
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
    return len(text) <= 24 and _FIGURE.fullmatch(text) is not None


def is_bulleted(text: str) -> bool:
    return _BULLET.match(text) is not None


def without_marks(label: str) -> str:
    """The label as one would type it: no bullet, sort arrow, star or spacing between ideographs."""
    bare = _MARKS.sub("", label).strip()
    return bare if bare.isascii() else _SPACED_OUT.sub("", bare)
