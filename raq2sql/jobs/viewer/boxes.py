"""The text and properties of a snapshot's boxes, as data for the script that shows them."""

from collections.abc import Collection
from typing import Any

from raq2sql.language.sources import COLUMNS, Source
from raq2sql.model.wording import printable, shortened
from raq2sql.store import Database, contents
from raq2sql.store.contents import StyledBox

_LONGEST_TEXT = 300
_LONGEST_VALUE = 160
_ALWAYS_SHOWN = ("tag", "font_size", "color")


def boxes_data(database: Database, layout_id: int, sources: Collection[Source]) -> list[list[Any]]:
    """Each box is [kind, number, text, x1, y1, x2, y2, surface, tag, font_size, color, other properties].

    The kind is a source's word, or "Part" for a part of a phrase. Phrases and pictures are always given, and
    other boxes if they are of `sources`.
    """
    kinds = {
        "Match": contents.styled_elements(database, layout_id, most_bytes=4 * _LONGEST_TEXT + 4)
        if Source.MATCH in sources
        else contents.styled_pictures(database, layout_id),
        "Text": contents.styled_phrases(database, layout_id, parts=False),
        "Part": contents.styled_phrases(database, layout_id, parts=True),
    }
    for source in (each for each in Source if each.has_labels and each in sources):
        own = {
            name: COLUMNS.get(name, name) for name in source.properties if name not in Source.TEXT.properties
        }
        kinds[source.word] = contents.styled_boxes(
            database, layout_id, source.table, source.id_column, more=own
        )
    return [_as_list(kind, box) for kind, found in kinds.items() for box in found]


def _as_list(kind: str, box: StyledBox) -> list[Any]:
    style = dict(box.style)
    surface = max(style.pop("layer"), style.pop("pane"))
    always, attributes = [style.pop(name) for name in _ALWAYS_SHOWN], style.pop("attrs")
    others = {name: value for name, value in style.items() if value}
    others |= {f"@{name}": value for name, value in attributes.items() if name not in ("style", *others)}
    cut = {
        name: shortened(value, _LONGEST_VALUE) if isinstance(value, str) else value
        for name, value in others.items()
    }
    text = printable(shortened(box.text, _LONGEST_TEXT))
    return [kind, box.number, text, *box.box, surface, *always, *([cut] if cut else [])]
