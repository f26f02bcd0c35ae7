"""When two texts count as equal. Folded here alone, because engines disagree on lower case."""

from hashlib import blake2b
from unicodedata import normalize

_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def fold(text: str) -> str:
    """Drop what `=` ignores: letter case, kinds and runs of space, and a trailing colon."""
    if not text.isascii():
        text = normalize("NFKC", normalize("NFKC", text.translate(_UNSEEN)).casefold())
    return " ".join(text.casefold().split()).removesuffix(":").rstrip()


def text_key(text: str) -> int:
    """A 64-bit stand-in for the folded text, which scans several times faster."""
    return int.from_bytes(blake2b(fold(text).encode(), digest_size=8).digest(), signed=True)
