"""`number(x)` for the reference executor: cut the text around its figure, then judge each part."""

import unicodedata

from raq2sql.interpreter.regexes import regex
from raq2sql.language.numerals import (
    ARABIC_POINT,
    COMMA_LANGUAGES,
    CURRENCY,
    CURRENCY_SIGNS,
    FULL_WIDTH,
    FULL_WIDTH_SHIFT,
    LETTERS,
    LONGEST_TEXT,
    MINUS,
    OTHER_LETTERS,
    PLAIN_GROUP_MARKS,
    POINT_REGIONS,
    RAISED,
    SHORT_MAGNITUDES,
    SPACES,
    SPOILING_STARTS,
    SPOILING_WORDS,
)

_MOST_DIGITS = 15  # a double holds any whole number this long
_MARKS = f".,{ARABIC_POINT}{PLAIN_GROUP_MARKS}"


def number(text: str | None, lang: str | None) -> float | None:
    """The number that a person would read in `text`, or None."""
    if text is None:
        return None
    text = regex(f"[{SPACES}]+").sub(" ", "".join(map(_in_ascii, text))).strip(" ")
    found = regex(rf"\B\.\d+|\d(?:[\d{_MARKS}]*\d)?").search(text)
    if not found or len(text) > LONGEST_TEXT:
        return None
    before, figure, after = text[: found.start()], found.group(), text[found.end() :]
    if not _reads_as_amount(before, after) or _is_something_else(before, figure, after):
        return None
    digits = _digits(before, figure, after, lang)
    if digits is None:
        return None
    negative = any(sign in before for sign in MINUS) or ("(" in before and "+" not in before)
    return 0 - float(digits) if negative else float(digits)


def _has(pattern: str, text: str) -> bool:
    return regex(pattern).search(text) is not None


def _in_ascii(character: str) -> str:
    if FULL_WIDTH[0] <= ord(character) <= FULL_WIDTH[1]:
        return chr(ord(character) - FULL_WIDTH_SHIFT)
    if character.isdecimal() and ord(character) <= 0xFFFF:
        return str(unicodedata.decimal(character))
    return character


def _reads_as_amount(before: str, after: str) -> bool:
    """Whether only signs and currency come before the figure, and only units and footnotes after it."""
    unit = rf'[ /]*[{LETTERS}{CURRENCY_SIGNS}%‰°℃"″][.²³]?'
    note = rf" ?(?:[*†‡{RAISED}]|⁽[{RAISED}]+⁾|\[\w+\])"
    return (
        _has(rf"^(\( ?)?([{MINUS}+] ?)?(({CURRENCY} ?)+([{MINUS}+(] ?)?)?$", before)
        and _has(rf"^([.,][{MINUS}—]+|[.,][{RAISED}]{{2}})?({unit}|{note}| ?\))*$", after)
        and after.count(")") <= before.count("(") <= 1
    )


def _is_something_else(before: str, figure: str, after: str) -> bool:
    """Whether the text is a magnitude, a date, a name, an aside, a power or a phone number."""
    tail = figure[-1] + after
    has_currency = _has(f"[A-Za-z{CURRENCY_SIGNS}]", before)
    word_start = rf"[\d /.{CURRENCY_SIGNS}{RAISED})]"
    is_aside = _has(rf"^[^\[)]*([a-z{OTHER_LETTERS}]|[A-Z]{{4}})", after) or _has(
        r"^\((19|20)\d\d\)", before + figure + after
    )
    may_be_base = len(figure) <= 2 and figure.isdigit() and not before.strip(f"{MINUS}+( ")
    return (
        _has(f"{word_start}({SPOILING_WORDS}($|[^{LETTERS}])|{SPOILING_STARTS})", tail)
        or _has(rf"^([mtC-KN-UX-Z]| ?MM?| ?T)($|[^{LETTERS}/²³])", after)
        or (has_currency and _has(rf"^[ )]*{SHORT_MAGNITUDES}\b", after))
        or _has(rf"^[ )]*{SHORT_MAGNITUDES}\.? ?[{CURRENCY_SIGNS}]", after)
        or _has(rf"^ {SHORT_MAGNITUDES}\.? ([A-Z]{{3}}|euro|dollar)", after)
        or _has("[A-Z][a-z]+ [A-Z][a-z]", after)
        or after.count(" ") >= 5
        or ("(" in before and is_aside)
        or (may_be_base and _has(f"^[{RAISED}]($|[^{RAISED}])", after) and after[0] != "¹")
        or _has(f"[{RAISED}]{{3}}", after)
        or _has(r"^\+[\d ]{10,}$", before + figure + after)
        or _has(r"[/\x{600}-\x{6ff}]\.\d", before + figure)
    )


def _digits(before: str, figure: str, after: str, lang: str | None) -> str | None:
    """The figure with no group marks, and a point as its decimal mark."""
    whole = _whole(figure)
    cents = regex(f"^[.,]? ?[{CURRENCY_SIGNS}]?([{RAISED}]{{2}})").search(after)
    if whole and cents:
        is_money = _has(f"[{LETTERS}{CURRENCY_SIGNS}]", before) or _has(
            f"[{CURRENCY_SIGNS}]|[ {RAISED}]([A-Z]{{3}}|kr|zł|Kč)", after
        )
        return f"{whole}.{unicodedata.normalize('NFKC', cents.group(1))}" if is_money else None
    point = max(map(figure.rfind, f".,{ARABIC_POINT}"))
    if point < 0:
        return whole
    head, mark, fraction = figure[:point], figure[point], figure[point + 1 :]
    units = _whole(head) if head else "0"
    if not units or mark in head or not fraction.isdigit() or (mark == ARABIC_POINT and _has("[.,]", head)):
        return whole
    uses_comma = _has(COMMA_LANGUAGES, lang or "") and not _has(POINT_REGIONS, lang or "")
    if whole and (after.startswith((".", ",")) or mark == ("." if uses_comma else ",")):
        return whole
    return f"{units}.{fraction}"


def _whole(figure: str) -> str | None:
    """The digits of a figure that is a whole number, grouped well or not at all."""
    marks = {character for character in figure if not character.isdigit()}
    first, *rest = regex(r"\D").split(figure)
    digits = first + "".join(rest)
    if not marks:
        is_good = len(digits) <= 3 or digits[0] != "0"
    elif not (marks <= set(PLAIN_GROUP_MARKS) or marks in ({"."}, {","})) or first[:1] in ("", "0"):
        is_good = False
    else:
        sizes = {len(group) for group in rest[:-1]}
        is_indian = marks == {","} and sizes == {2} and len(first) <= 2 and len(rest) <= 6
        is_good = len(rest[-1]) == 3 and (is_indian or (sizes <= {3} and len(first) <= 3))
    return digits if is_good and len(digits) <= _MOST_DIGITS else None
