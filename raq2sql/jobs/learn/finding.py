"""Where a typed value stands on a page."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width
from urllib.parse import unquote

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.numbers import number
from raq2sql.interpreter.regexes import regex
from raq2sql.jobs.learn.rules import Cut, Value
from raq2sql.jobs.learn.view import View, property_of
from raq2sql.model.folding import fold
from raq2sql.model.likeness import closest_texts
from raq2sql.model.snapshot import LEAD

# What a keyboard gives for what a typesetter prints.
_AS_TYPED = str.maketrans("‘’‚“”„–—−‑", "'''\"\"\"----", " ")
_FIGURES = [re.compile(rf"{sign}\d+(?:[.,'{space}]\d+)*") for sign in ("", "[-−]") for space in ("", r"\s")]
_TEXT_ATTRIBUTE = re.compile(r"alt|title|datetime|content|value|aria-label|data-[\w-]+")
_MOST_IN_A_PHRASE = 3


class Sighting(NamedTuple):
    source: str  # the property or @attribute that holds the value
    text: str
    start: int
    end: int

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.text)


Sightings = dict[Box, list[Sighting]]


@lru_cache(2**16)
def loose(text: str) -> str:
    """Without what people leave out or change when they type a value."""
    return fold(text).translate(_AS_TYPED)


def same(found: object, wanted: Value) -> bool:
    if isinstance(found, str) and isinstance(wanted, str):
        return loose(found) == loose(wanted) or _same_address(found, wanted)
    if isinstance(found, float) and isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=1e-12)
    return found is None and wanted is None


def read(box: Box | None, cut: Cut) -> Value:
    text: str | None = property_of(box, cut.source) if box else None
    if text is not None and cut.pattern:
        found = regex(cut.pattern).search(text)
        text = (found and found.group(1)) or None
    return number(text, box.lang) if box and cut.numeric else text


def sightings(view: View, value: str | float) -> Sightings:
    found: Sightings = defaultdict(list)
    for box in view.texts:
        if box.kind != LEAD:
            spans = _text_spans(box.text, value) if isinstance(value, str) else _number_spans(box, value)
            for start, end in list(dict.fromkeys(spans))[:_MOST_IN_A_PHRASE]:
                found[box].append(Sighting("text", box.text, start, end))
    if isinstance(value, str):
        for box, source in _holders(view, value, found):
            text = property_of(box, source)
            found[box].append(Sighting(source, text, 0, len(text)))
    return dict(found)


def closest(view: View, value: str | float, count: int = 3) -> list[str]:
    """The texts or addresses on the page that are most like a value."""
    wanted = value if isinstance(value, str) else f"{value:.15g}"
    if re.match(r"\w+://|/", wanted):
        texts = [text for box in view.elements for text in (box.href, box.src) if text]
    else:
        texts = [box.text for box in view.texts]
    return closest_texts([wanted], texts, count)


def _holders(view: View, value: str, in_phrases: Sightings) -> Iterator[tuple[Box, str]]:
    """Links, pictures and attributes; and elements, where the value is more or less than a phrase."""
    wanted = loose(value)
    whole = {box.box_id for box, seen in in_phrases.items() if seen[0].is_whole}
    if "/" in value or "." in value or ":" in value:
        for box in (*view.phrases, *view.elements):
            for source in ("href", "src"):
                if (address := getattr(box, source)) and _same_address(address, value):
                    yield box, source
    for box in view.elements:
        if (
            len(value) / 2 <= len(box.text) <= 2 * len(value) + 2
            and loose(box.text) == wanted
            and not any(box.box_id <= holder <= box.last_id for holder in whole)
        ):
            yield box, "text"
        if not in_phrases:
            for name, text in box.attrs.items():
                if _TEXT_ATTRIBUTE.fullmatch(name) and loose(text) == wanted:
                    yield box, f"@{name}"


def _same_address(address: str, typed: str) -> bool:
    """A link may be typed as the page's source has it: relative, or not yet escaped."""
    if ":" not in address[:12] or not (typed := typed.strip()):
        return False
    address, typed = unquote(address), unquote(typed)
    is_relative = re.fullmatch(r"(?!www\.)[^:]*(/[^:]+|\.[a-z]\w{1,4})", typed)
    return address.rstrip("/") == typed.rstrip("/") or bool(
        is_relative and address.endswith("/" + typed.lstrip("./"))
    )


def _text_spans(text: str, value: str) -> Iterator[tuple[int, int]]:
    wanted = loose(value)
    if not wanted or wanted not in loose(text):
        return
    if wanted == loose(text):
        yield 0, len(text)
        return
    pieces = [character if character == ":" else loose(character) for character in text]
    origins = [index for index, piece in enumerate(pieces) for _ in piece]
    for match in re.finditer(re.escape(wanted), "".join(pieces)):
        start, end = origins[match.start()], origins[match.end() - 1] + 1
        if _is_edge(text, start) and _is_edge(text, end):
            yield start, end


def _is_edge(text: str, at: int) -> bool:
    """Whether a cut here leaves words and figures whole."""
    if at in (0, len(text)):
        return True
    left, right = text[at - 1], text[at]
    in_word = left.isalpha() and right.isalpha() and "W" not in map(east_asian_width, (left, right))
    around = f"{text[max(at - 2, 0) : at]}|{text[at : at + 2]}"
    return not in_word and not re.search(r"\d[.,]?\|\d|\d\|[.,]\d", around)


def _number_spans(box: Box, value: float) -> Iterator[tuple[int, int]]:
    text = box.text
    digits = re.sub(r"\D", "", f"{value:.15g}").strip("0")
    if text.isascii() and digits not in re.sub(r"\D", "", text):
        return
    if any(map(str.isdecimal, text)) and same(number(text, box.lang), value):
        yield 0, len(text)
        return
    for figure in _FIGURES:
        for match in figure.finditer(text):
            if same(number(match.group(), box.lang), value):
                yield match.span()
