"""The text and properties of a snapshot's boxes, as data for the script that shows them."""

from typing import Any

import orjson

from raq2sql.store import Database

_LONGEST_TEXT = 300
_LONGEST_VALUE = 160
_STYLE = "x1, y1, x2, y2, tag, font_size, color, bold, struck, id, class, href, src, attrs"
_NAMES = _STYLE.split(", ")[7:-1]


def boxes_json(database: Database, layout_id: int) -> str:
    """Each is [kind, number, text, x1, y1, x2, y2, tag, font_size, color, other properties].

    The kind is 0 for an element, 1 for a phrase and 2 for a part of one.
    """
    this = f"layout_id = {layout_id:d}"
    [(text,)] = database.rows(f"SELECT text FROM layouts WHERE {this} LIMIT 1")
    boxes = [
        _box(
            0, number, text[start : start + min(length, 4 * _LONGEST_TEXT + 4)].decode(errors="ignore"), style
        )
        for number, start, length, *style in database.rows(
            f"SELECT box_id, text_start, text_length, {_STYLE} FROM elements WHERE {this} ORDER BY box_id"
        )
    ]
    boxes += [
        _box(1 + bool(kind), number, words, style)
        for number, kind, words, *style in database.rows(
            f"SELECT phrase_id, kind, text, {_STYLE} FROM readings WHERE {this} AND kind < 3 ORDER BY 1"
        )
    ]
    return orjson.dumps(boxes).decode().replace("<", "\\u003c")


def _box(kind: int, number: int, text: str, style: list[Any]) -> list[Any]:
    *named, attributes = style[7:]
    others = {name: value for name, value in zip(_NAMES, named, strict=True) if value}
    others |= {f"@{name}": value for name, value in attributes.items() if name not in ("style", *others)}
    cut = {name: value is True or _cut(value, _LONGEST_VALUE) for name, value in others.items()}
    return [kind, number, _cut(text, _LONGEST_TEXT), *style[:7], *([cut] if cut else [])]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
