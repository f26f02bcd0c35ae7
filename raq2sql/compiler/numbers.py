"""`number(x)` in plain SQL, with no macros or functions of our own.

Expressions without groups run many times faster than those with them, so the text is first judged by
a few yes-or-no matches, and only then stripped to its digits.
"""

from functools import cache

from sqlglot import exp, parse_one

from raq2sql.language.numerals import (
    ARABIC_POINT,
    COMMA_LANGUAGES,
    CURRENCY,
    CURRENCY_SIGNS,
    DIGITS_FROM_SIX,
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

_LEAD = r"[1-9]\d?\d?"
_MARKS = f"{PLAIN_GROUP_MARKS}{ARABIC_POINT}"
# Up to 15 digits, which a double holds exactly. Longer runs, and those padded with zeros, are ids.
_PLAIN_WHOLE = rf"0\d?\d?|[1-9]\d{{0,14}}|{_LEAD}(?:[{PLAIN_GROUP_MARKS}]\d{{3}}){{1,4}}"
_COMMA_WHOLE = rf"(?:{_LEAD}(?:,\d{{3}}){{0,3}}|[1-9]\d?(?:,\d\d){{1,5}}),\d{{3}}"
_POINT_WHOLE = rf"{_LEAD}(?:\.\d{{3}}){{1,4}}"
_WHOLE = f"{_PLAIN_WHOLE}|{_COMMA_WHOLE}|{_POINT_WHOLE}"
_FIGURE = (
    rf"(?:{_PLAIN_WHOLE})(?:[.,{ARABIC_POINT}]\d+)?|{_COMMA_WHOLE}(?:\.\d+)?|{_POINT_WHOLE}(?:,\d+)?|\B\.\d+"
)
_BEFORE = rf"(?:\( ?)?(?:[{MINUS}+] ?)?(?:(?:{CURRENCY} ?)+(?:[{MINUS}+(] ?)?)?"
_UNIT = rf'[ /]*[{LETTERS}{CURRENCY_SIGNS}%‰°℃"″][.²³]?'
_NOTE = rf" ?(?:[*†‡{RAISED}]|⁽[{RAISED}]+⁾|\[\w+\])"
_AFTER = rf"(?:[.,](?:[{MINUS}—]+|[{RAISED}]{{2}}))?(?:{_UNIT}|{_NOTE}| ?\))*"
_WORD_END = f"(?:$|[^{LETTERS}])"
_SPOILERS = (
    rf"[\d /.{CURRENCY_SIGNS}{RAISED})](?:{SPOILING_WORDS}{_WORD_END}|{SPOILING_STARTS})",
    rf"\d(?:[mtC-KN-UX-Z]| ?(?:MM?|T))(?:$|[^{LETTERS}/²³])",  # 5m, 12F, 5 M
    rf"[A-Za-z{CURRENCY_SIGNS}].*\d[ )]*{SHORT_MAGNITUDES}\b",  # $5 m
    rf"\d[ )]*{SHORT_MAGNITUDES}\.? ?[{CURRENCY_SIGNS}]|\d {SHORT_MAGNITUDES}\.? (?:[A-Z]{{3}}|euro|dollar)",
    r"\d.*(?:[A-Z][a-z]+ [A-Z][a-z]|(?: [^ ]+){5})",  # a name or a sentence is no unit
    rf"\([^\[]*\d[^\[)]*(?:[a-z{OTHER_LETTERS}]|[A-Z]{{4}})|^\((?:19|20)\d\d\)",  # an aside is no loss
    r"^[^(]*\)|\).*\)|\(.*\(",
    rf"^[{MINUS}+( ]*\d\d?[{RAISED.replace('¹', '')}](?:$|[^{RAISED}])|[{RAISED}]{{3}}",  # a power
    r"^\+[\d ]{10,}$",  # a phone number
    r"[/\x{600}-\x{6ff}]\.\d",  # the point may belong to the currency
)
_PATTERNS = {
    "plain": rf"[$£€]?(?:0|{_LEAD}(?:\d{{0,6}}|(?:,\d{{3}}){{1,3}}))(?:\.\d{{1,6}})?%?",
    "foreign": r"[\x{660}-\x{1c59}\x{a620}-\x{abf9}\x{ff01}-\x{ff5e}]",
    "spaces": f"[{SPACES}]+",
    "shape": f"{_BEFORE}(?:{_FIGURE}){_AFTER}",
    "spoilers": "|".join(_SPOILERS),
    "negative": rf"^\D*[{MINUS}]|^[^\d+]*\([^+]*$",
    "cents": rf"^[^\d.]*(?:\b\. ?)?(?:{_WHOLE})[.,]? ?[{CURRENCY_SIGNS}]?[{RAISED}]{{2}}",
    "money": rf"^\D*[{LETTERS}]|[{CURRENCY_SIGNS}]|[ {RAISED}](?:[A-Z]{{3}}|kr|zł|Kč)",
    "figure": rf"\B\.\d+|\d(?:[\d.,{_MARKS}]*\d)?",
    "ambiguous": rf"^\D*{_LEAD}[.,]\d{{3}}(?:$|[^\d.,])",
    "group_mark": rf"^\D*{_LEAD}([.,])(?:\d\d,\d|\d{{3}}[.,])",
    "comma_languages": COMMA_LANGUAGES,
    "point_regions": POINT_REGIONS,
    "plain_marks": f"[{PLAIN_GROUP_MARKS}]",
}
_FROM_SIX = " OR ".join(f"UNICODE(glyph) BETWEEN {first} AND {last}" for first, last in DIGITS_FROM_SIX)
_TEMPLATE = rf"""
CASE WHEN COALESCE($lang, 'en') LIKE 'en%' AND REGEXP_FULL_MATCH($text, $plain)
THEN TRY_CAST(REPLACE(TRIM($text, '$£€%'), ',', '') AS DOUBLE)
ELSE LIST_TRANSFORM(
  [TRIM(REGEXP_REPLACE(
    CASE WHEN REGEXP_MATCHES($text, $foreign) THEN ARRAY_TO_STRING(LIST_TRANSFORM(
      STRING_SPLIT($text, ''),
      LAMBDA glyph: CASE
        WHEN UNICODE(glyph) BETWEEN {FULL_WIDTH[0]} AND {FULL_WIDTH[1]}
        THEN CHR(UNICODE(glyph) - {FULL_WIDTH_SHIFT})
        WHEN UNICODE(glyph) < 65536 AND REGEXP_MATCHES(glyph, '\p{{Nd}}')
        THEN CHR(UNICODE(glyph) % 16 + CASE WHEN {_FROM_SIX} THEN 42 ELSE 48 END)
        ELSE glyph END
    ), '') ELSE $text END, $spaces, ' ', 'g'), ' ')],
  LAMBDA shown: CASE
    WHEN LENGTH(shown) > {LONGEST_TEXT} THEN NULL
    WHEN NOT REGEXP_FULL_MATCH(shown, $shape) OR REGEXP_MATCHES(shown, $spoilers) THEN NULL
    WHEN NOT REGEXP_MATCHES(shown, $cents) THEN TRY_CAST(REPLACE(REPLACE(REGEXP_REPLACE(REPLACE(
      REGEXP_EXTRACT(shown, $figure),
      CASE WHEN NOT REGEXP_MATCHES(shown, $ambiguous) THEN REGEXP_EXTRACT(shown, $group_mark, 1)
        WHEN REGEXP_MATCHES($lang, $comma_languages) AND NOT REGEXP_MATCHES($lang, $point_regions) THEN '.'
        ELSE ',' END,
      ''), $plain_marks, '', 'g'), ',', '.'), '{ARABIC_POINT}', '.') AS DOUBLE)
    WHEN REGEXP_MATCHES(shown, $money) THEN TRY_CAST(
      REGEXP_REPLACE(REGEXP_EXTRACT(shown, '^[^{RAISED}]*'), '\D', '', 'g') || '.'
      || TRANSLATE(REGEXP_EXTRACT(shown, '[{RAISED}]{{2}}'), '{RAISED}', '0123456789') AS DOUBLE)
  END * CASE WHEN REGEXP_MATCHES(shown, $negative) THEN -1 ELSE 1 END + 0
)[1] END
"""


def number(text: exp.Expr, lang: exp.Expr) -> exp.Expr:
    """The number that a person would read in `text`, as a double, or null."""
    tree = _template().copy()
    for slot in list(tree.find_all(exp.Placeholder)):
        slot.replace((text if slot.name == "text" else lang).copy())
    return tree


@cache
def _template() -> exp.Expr:
    tree = parse_one(_TEMPLATE, dialect="duckdb", into=exp.Condition)
    for slot in list(tree.find_all(exp.Placeholder)):
        if slot.name in _PATTERNS:
            slot.replace(exp.Literal.string(_PATTERNS[slot.name]))
    return tree
