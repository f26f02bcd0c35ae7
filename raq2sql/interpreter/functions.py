"""Each function of the language, on plain values."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from raq2sql.interpreter.boxes import Box, Page
from raq2sql.interpreter.dates import date
from raq2sql.interpreter.geometry import is_placed
from raq2sql.interpreter.numbers import currency, number
from raq2sql.interpreter.regexes import regex
from raq2sql.language.functions import extracted_group
from raq2sql.model.folding import metadata_key
from raq2sql.model.snapshot import PHRASE


class Origin(NamedTuple):
    """Where a function's first argument comes from."""

    box: Box | None
    lang: str | None
    page: Page


def _number(origin: Origin, text: str | None) -> float | None:
    box = origin.box
    if text and box and box.parts_figures and re.search(r"\d \d", text):  # the cells 5 and 120 are not 5,120
        return None
    return number(text, origin.lang)


def _embedded(origin: Origin, *names: str) -> str | None:
    texts = [row["text"] for row in origin.page.metadata if row["lookup_key"] == metadata_key(*names)]
    return texts[0] if len(texts) == 1 else None


def _extract(_: Origin, text: str | None, pattern: str) -> str | None:
    found = None if text is None else regex(pattern).search(text)
    return (found.group(extracted_group(pattern)) or None) if found else None


def _markdown(origin: Origin, _: str | None) -> str | None:
    box, _lang, page = origin
    if box is None or box.source.has_slot:
        return _marked(box) if box and box.text is not None else None
    phrases = [each for each in page.readings if each.kind == PHRASE and is_placed(each, "inside", box, None)]
    phrases.sort(key=lambda each: each.flow_id)
    return "".join(each.opening + _marked(each) for each in phrases).strip(" \n") if phrases else None


def _marked(box: Box) -> str:
    return str(box.text if box.markdown is None else box.markdown)


def _coalesce(_: Origin, *options: Any) -> Any:
    first = next(iter(_present(options)), None)
    return float(first) if type(first) is int else first


def _present(items: Any) -> list[Any]:
    return [item for item in items if item is not None]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "number": _number,
    "date": lambda origin, text: date(text, origin.lang),
    "currency": lambda origin, text: currency(text, origin.lang),
    "meta": _embedded,
    "embedded": _embedded,
    "extract": _extract,
    "markdown": _markdown,
    "coalesce": _coalesce,
    "join": lambda _, items, separator: separator.join(_present(items)) or None,
    "count": lambda _, items: len(items),
}
