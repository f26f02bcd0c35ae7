"""`date(x)` for the reference executor."""

import datetime
from contextlib import suppress
from functools import lru_cache

from raq2sql.interpreter.notation import choice, entry, folded, made_plain, part, rewritten
from raq2sql.interpreter.regexes import regex
from raq2sql.language.notation import dates
from raq2sql.language.notation.locales import FILLER
from raq2sql.model import cldr


@lru_cache(4096)
def date(text: str | None, lang: str | None) -> datetime.date | None:
    """The one date that a person would read in `text`, or None."""
    if text is None or len(text) > dates.LONGEST_TEXT:
        return None
    iso = text[:10] if regex(dates.MACHINE_FORM).fullmatch(text) else _as_iso(folded(made_plain(text)), lang)
    with suppress(ValueError):  # as for 30 February
        return datetime.date(*map(int, iso.split("-"))) if iso else None
    return None


def _as_iso(text: str, lang: str | None) -> str:
    outline = _outline(rewritten(text, dates.TIMES_AND_NOTES, dates.FIGURES), lang)
    return part(dates.ISO, rewritten((choice(cldr.DATE_ORDERS, lang) or "") + outline, dates.ORDERS))


def _outline(text: str, lang: str | None) -> str:
    pieces = (
        piece if piece[0] in "0123456789" else entry(cldr.DATE_WORDS, piece, lang) or "x"
        for piece in regex(dates.PIECE).findall(text)
    )
    return f" {' '.join(piece for piece in pieces if piece != FILLER)} "
