"""Text for people to read: counts in words, and text that is harmless to a terminal."""

import re

# Controls other than tab and line feed, and the marks that reorder the text after them.
_ACTIVE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out each character that could act on a terminal. Inside JSON, the meaning stays the same."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found.group()):04x}", text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
