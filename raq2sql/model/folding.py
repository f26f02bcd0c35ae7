"""When two texts count as equal. Folded here alone, because engines disagree on lower case."""

import re
from hashlib import blake2b
from itertools import accumulate
from unicodedata import normalize

_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_PLURAL_MARK = re.compile(r" ?\((?:e?s|ies)\)")
# A singular loses the ending that its plural changes, so "category" and "categories" meet.
_PLURAL_ENDING = re.compile(r"(?:ies|ie|y)$|(?:(?<=[sxz])|(?<=[cs]h))es?$|(?<!s)s$")


def fold(text: str) -> str:
    """Drop what `=` ignores: letter case, kinds and runs of space, and a trailing colon."""
    return _fold_letters(text).removesuffix(":").rstrip()


def stem(label: str) -> str:
    """A folded label without its full stops and its plural, so that `Case No.` and `Judge(s)` are found."""
    words = _PLURAL_MARK.sub("", fold(label)).replace(".", " ").split()
    return " ".join(_PLURAL_ENDING.sub("", word) if len(word) > 2 else word for word in words) or fold(label)


def text_key(text: str) -> int:
    """A 64-bit stand-in for the folded text, which scans several times faster."""
    return _key(fold(text).encode())


def keys_of_stretches(pieces: list[str], stretches: set[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """`text_key` for each first and last of these pieces, which may start with a space.

    Folding each piece once spares folding the page's text again for every element around it.
    """
    folded = [(" " if piece[0] == " " else "") + _fold_letters(piece) for piece in pieces]
    whole = "".join(folded)
    if whole != _fold_letters("".join(pieces)):  # an accent in a piece of its own, for one
        return {(first, last): text_key("".join(pieces[first : last + 1])) for first, last in stretches}
    data, starts = whole.encode(), [0, *accumulate(len(piece.encode()) for piece in folded)]
    return {
        (first, last): _key(data[starts[first] : starts[last + 1]].removesuffix(b":").strip(b" "))
        for first, last in stretches
    }


def _fold_letters(text: str) -> str:
    if not text.isascii():
        text = normalize("NFKC", normalize("NFKC", _UNSEEN.sub("", text)).casefold())
    return " ".join(text.casefold().split())


def _key(folded: bytes) -> int:
    return int.from_bytes(blake2b(folded, digest_size=8).digest(), signed=True)


def metadata_key(*names: str) -> str:
    """What a <meta> is looked up by, given its name, or embedded data, given its type and path."""
    return " ".join(name.strip() for name in names).lower()
