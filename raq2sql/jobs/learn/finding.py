"""Where a value stands on a page."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import product
from typing import NamedTuple
from unicodedata import east_asian_width
from urllib.parse import unquote

from raq2sql.interpreter.boxes import Box, Page
from raq2sql.interpreter.functions import FUNCTIONS, Origin
from raq2sql.jobs.learn.examples import Value
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.likeness import closest_texts
from raq2sql.model.snapshot import LEAD, PHRASE

DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|(?:\d\d?\S* \pL+\.?|\pL+\.? \d\d?[a-z]*),? \d{4}"
# What a keyboard gives for what a typesetter prints.
_AS_TYPED = str.maketrans("‘’‚“”„–—−‑", "'''\"\"\"----", " ")
_FIGURES = [rf"{sign}\d+(?:[.,'{space}]\d+)*" for sign in ("", "[-−]") for space in ("", r"\s")]
_TEXT_ATTRIBUTE = re.compile(r"alt|title|datetime|content|value|aria-label|data-[\w-]+")
_MOST_IN_A_TEXT = 3
_MOST_AROUND = 400  # characters of a field or a record besides the value


class Sighting(NamedTuple):
    source: str  # the property or @attribute that holds the value
    text: str
    start: int
    end: int
    runs_on: bool = False  # the value goes on in the phrases that follow
    names: tuple[str, ...] = ()  # what `meta` or `embedded` takes, if that is its source

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.text)


Sightings = dict[Box, list[Sighting]]


@lru_cache(2**17)
def loose(text: str) -> str:
    """Without what people leave out or change when they type a value."""
    return fold(text).translate(_AS_TYPED)


def same(found: object, wanted: Value) -> bool:
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(same, found, wanted))
    if isinstance(found, str) and isinstance(wanted, str):
        return loose(found) == loose(wanted) or _same_address(found, wanted)
    if isinstance(found, float) and isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=1e-12)
    return found == wanted or (found == [] and wanted is None)


def sightings(page: Page, value: Value) -> Sightings:
    """The boxes that hold just the value come first. A list is sighted where its first entry is."""
    if isinstance(value, list):
        return sightings(page, value[0])
    found: Sightings = defaultdict(list)
    size = len(str(value))
    for source, boxes in page.boxes.items():
        is_cut = source in (Source.FIELD, Source.RECORD)
        longest = math.inf if source is Source.TEXT else 2 * size + 20 + _MOST_AROUND * is_cut
        for box in boxes:
            if box.text and len(box.text) <= longest and not (box.is_text and box.kind == LEAD):
                for span in list(dict.fromkeys(_spans(box.text, value, Origin(box, box.lang, page))))[
                    :_MOST_IN_A_TEXT
                ]:
                    if (seen := Sighting("text", box.text, *span)).is_whole or is_cut or box.is_text:
                        found[box].append(seen)
    for box, seen in _unseen_holders(page, value, bool(found)):
        found[box].append(seen)
    return dict(sorted(found.items(), key=lambda each: not each[1][0].is_whole))


def closest(page: Page, value: Value) -> list[str]:
    """The texts or addresses on the page that are most like a value."""
    value = value[0] if isinstance(value, list) else value
    wanted = f"{value:.15g}" if isinstance(value, float) else str(value)
    if re.match(r"\w+://|/", wanted):
        return closest_texts(
            [wanted], [text for box in page.elements for text in (box.href, box.src) if text]
        )
    return closest_texts([wanted], [box.text for box in page.readings])


def _unseen_holders(page: Page, value: Value, is_shown: bool) -> Iterator[tuple[Box, Sighting]]:
    """Addresses, attributes, metadata, and the first of several phrases that make up the value."""
    if isinstance(value, str) and re.search("[/.:0-9]", value):
        for box in (box for source in Source for box in page.boxes[source]):
            for name, address in (("href", box.href), ("src", box.src)):
                if address and _same_address(address, value):
                    yield box, Sighting(name, address, 0, len(address))
                elif address and address.startswith(("mailto:", "tel:")):
                    yield from ((box, Sighting(name, address, *span)) for span in _text_spans(address, value))
    for box in () if is_shown else page.elements:
        for name, text in box.attrs.items():
            if _TEXT_ATTRIBUTE.fullmatch(name) and (0, len(text)) in _spans(
                text, value, Origin(box, box.lang, page)
            ):
                yield box, Sighting(f"@{name}", text, 0, len(text))
    for root, row in product(page.elements[:1], page.metadata):
        text, names = row["text"] or "", tuple(filter(None, (row["type"], row["path"])))
        if (0, len(text)) in _spans(text, value, Origin(None, root.lang, page)):
            yield root, Sighting("embedded" if row["type"] else "meta", text, 0, len(text), names=names)
    if isinstance(value, str) and " " in fold(value):
        flow = sorted((box for box in page.readings if box.kind == PHRASE), key=lambda box: box.flow_id)
        for first, box in enumerate(flow):
            rest, last = loose(value), first
            while last < len(flow) and rest and rest.startswith(text := loose(flow[last].text)):
                rest, last = rest[len(text) :].removeprefix(":"), last + 1
            if not rest and last > first + 1:
                yield box, Sighting("text", box.text, 0, len(box.text), runs_on=True)


@lru_cache(2**16)
def _plain_address(address: str) -> str:
    return unquote(address).rstrip("/")


def _same_address(address: str, typed: str) -> bool:
    """A link may be typed as the page's source has it: relative, or not yet escaped."""
    address, typed = _plain_address(address), _plain_address(typed)
    if ":" not in address[:12] or not address.endswith("/" + typed.lstrip("./")):
        return address == typed
    return bool(re.fullmatch(r"(?!www\.)[^:]*(/[^:]+|\.[a-z]\w{1,4})", typed))


def _spans(text: str, value: Value, origin: Origin) -> Iterator[tuple[int, int]]:
    if isinstance(value, str):
        yield from _text_spans(text, value)
        return
    if isinstance(value, date):
        digits, read, patterns = (
            f"{value.year % 100:02}",
            FUNCTIONS["date"],
            [DATE.replace(r"\pL", r"[^\W\d]")],
        )
    else:
        digits, read, patterns = re.sub(r"\D", "", f"{value:.15g}").strip("0"), FUNCTIONS["number"], _FIGURES
    if text.isascii() and digits not in re.sub(r"\D", "", text):
        return
    if same(read(origin, text), value):
        yield 0, len(text)
        return
    matches = (match for pattern in patterns for match in re.finditer(pattern, text))
    yield from (match.span() for match in matches if same(read(origin, match[0]), value))


def _text_spans(text: str, value: str) -> Iterator[tuple[int, int]]:
    wanted = loose(value)
    if wanted == loose(text):
        yield 0, len(text)
    elif wanted and wanted in loose(text):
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
