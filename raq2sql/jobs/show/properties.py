"""The text and properties of a snapshot's boxes, as data for the script that shows them."""

from typing import Any

import orjson

from raq2sql.store import Database, contents
from raq2sql.store.contents import StyledBox

_LONGEST_TEXT = 300
_LONGEST_VALUE = 160
_ALWAYS_SHOWN = ("tag", "font_size", "color")


def boxes_json(database: Database, layout_id: int) -> str:
    """Each is [kind, number, text, x1, y1, x2, y2, tag, font_size, color, other properties].

    The kind is 0 for an element, 1 for a phrase and 2 for a part of one.
    """
    kinds = [
        contents.styled_elements(database, layout_id, most_bytes=4 * _LONGEST_TEXT + 4),
        contents.styled_phrases(database, layout_id, parts=False),
        contents.styled_phrases(database, layout_id, parts=True),
    ]
    boxes = [_as_list(kind, box) for kind, found in enumerate(kinds) for box in found]
    return orjson.dumps(boxes).decode().replace("<", "\\u003c")


def _as_list(kind: int, box: StyledBox) -> list[Any]:
    style = dict(box.style)
    always, attributes = [style.pop(name) for name in _ALWAYS_SHOWN], style.pop("attrs")
    others = {name: value for name, value in style.items() if value}
    others |= {f"@{name}": value for name, value in attributes.items() if name not in ("style", *others)}
    cut = {name: value is True or _cut(value, _LONGEST_VALUE) for name, value in others.items()}
    return [kind, box.number, _cut(box.text, _LONGEST_TEXT), *box.box, *always, *([cut] if cut else [])]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
