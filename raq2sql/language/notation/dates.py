"""How people write dates.

Once the time and notes are gone, a date is an outline of figures and words. A month's name is m1 to m12
there, a word that only fills in is left out, and any other is x: "Sent Tue, 4th of March 2026" has the
outline " x x 4 m3 2026 ". A date in figures alone is one piece, as in " x 4/3/2026 ".
"""

from raq2sql.language.notation.characters import LETTERS, NOTE_LETTERS, RAISED, Rewrites

LONGEST_TEXT = 120
# It skips all the steps, and is the one form that is taken for any century.
MACHINE_FORM = r"[1-9]\d{3}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:Z|[-+]\d\d:\d\d)?)?"

_ZONE = r"(?: ?(?:z|utc|gmt|[cemp][sd]t|ces?t|bst)\b)?(?: ?[-+]\d\d?(?::?\d\d)?(?:$|[^\d:]))?"
TIMES_AND_NOTES: Rewrites = (
    (r".*\d ?(?:[-—~]|to|until)(?: ?(?:present|now|today|date|current|ongoing))?$", ""),  # an open range
    (r"(\d)t(\d\d:)", r"\1 \2"),
    (rf"\b\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.? ?m\b)?{_ZONE}", " "),
    (r"\b\d\d?(?:\.\d\d)? ?(?:[ap]\.? ?m|uhr)\b|(?:\d\d? ?[時时点分秒시분초])+", " "),
    (r"\b\d\d? ?h(?: ?\d\d(?: min \d\d s)?)?\b", " "),
    (r"(\d{4}\D* |[./]\d\d,? )\d\d?\.\d\d(?:\.\d\d)?(?: [a-z]+)? ?(?:$|\[.*)", r"\1"),  # a time with points
    (
        rf"\[[^\]]{{1,20}}\]|\(\D*\d{{1,3}}(?:\)|[^\d)./-][^\d)]*\))|[{RAISED}{NOTE_LETTERS}]",
        " ",
    ),  # [2], (age 45)
)
FIGURES: Rewrites = (
    (r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일号]", r" \1/\2/\3 "),
    (r"(\d\d?) (?:tháng|thg) (\d\d?)(?:,| năm) (\d{4})", r"\3/\2/\1"),
    (r"(\d{4}) оны (\d\d?)-р сарын (\d\d?)", r"\1/\2/\3"),
    (r"(\d+) ?/ ?(\d+) ?/ ?(\d+)", r"\1/\2/\3"),
    (r"(\d+)-(\d+)-(\d+)", r"\1/\2/\3"),
    (r"(\d+)\. ?(\d+)\. ?(\d+)", r"\1/\2/\3"),
    # A year of two digits is left alone where its century is in doubt.
    (rf"^(\d\d?[-/][{LETTERS}]+[-/])([0-3]\d)$", r"\1 20\2"),
    (rf"^(\d\d?[-/][{LETTERS}]+[-/])([7-9]\d)$", r"\1 19\2"),
    (r"([ก-๛])\.", r"\1"),
)
PIECE = rf"\d+(?:/\d+/\d+)?|[{LETTERS}]+"
ISO = r"^(?:1[5-9]|2[01])\d\d-\d\d?-\d\d?$"  # Other years are likely to be of another calendar.

_WORDS = r"(?: x| m\d+)*"  # A weekday or a name may look like a month.
_DAY, _MONTH, _YEAR = r"(\d\d?)", r"m(\d+)", r"(\d{4})"
_LATE_DAY = r"(1[3-9]|[23]\d)"  # which no month could be


def _in_order(order: str, date: str) -> str:
    """The outline starts with the order that the page's `lang` gives."""
    return f"^{order}{_WORDS} {date}{_WORDS} $"


_ANY_ORDER = "[dmy]*"
_SAME_TWICE = "|".join(f"{each}/0?{each}" for each in range(1, 13))
# The first order that matches gives the year, month and day.
ORDERS: Rewrites = (
    ("  +", " "),
    (rf"^{_ANY_ORDER}((?: [a-z]\d*)* 0?(?:{_SAME_TWICE})/\d{{4}} )", r"dmy\1"),
    (_in_order(_ANY_ORDER, f"{_DAY} {_MONTH} {_YEAR}"), r"\3-\2-\1"),
    (_in_order(_ANY_ORDER, f"{_MONTH} {_DAY} {_YEAR}"), r"\3-\1-\2"),
    (_in_order(_ANY_ORDER, f"{_YEAR}(?:/| m)(\\d+)[/ ]{_DAY}"), r"\1-\2-\3"),
    (_in_order(_ANY_ORDER, f"{_YEAR} {_DAY} {_MONTH}"), r"\1-\3-\2"),
    (_in_order("ymd", rf"(\d\d)/{_DAY}/{_DAY}"), r"\1-\2-\3"),
    (_in_order(_ANY_ORDER, rf"{_DAY}/{_LATE_DAY}/(\d{{4}}|\d\d)"), r"\3-\1-\2"),
    (_in_order(_ANY_ORDER, f"{_LATE_DAY}/{_DAY}/{_YEAR}"), r"\3-\2-\1"),
    (_in_order("dmy", rf"{_DAY}/{_DAY}/(\d{{4}}|\d\d)"), r"\3-\2-\1"),
    (_in_order("mdy", rf"{_DAY}/{_DAY}/(\d{{4}}|\d\d)"), r"\3-\1-\2"),
    (r"^([0-3]\d)-", r"20\1-"),
    (r"^([7-9]\d)-", r"19\1-"),
)
