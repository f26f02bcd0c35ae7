"""What one page holds, for the jobs that draw it or look for a text on it."""

from typing import Any, NamedTuple

from raq2sql.model.geometry import Rect
from raq2sql.model.snapshot import PHRASE
from raq2sql.store.connections import literal
from raq2sql.store.database import Database

_STYLE_COLUMNS = (
    *("tag", "font_size", "color", "bold", "struck"),
    *("id", "class", "href", "src", "attrs", "layer", "pane"),
)


class StoredPhrase(NamedTuple):
    """A phrase, or a part of one."""

    text: str
    key: int  # equal for texts that `=` takes for equal
    box: Rect
    kind: int


class StyledBox(NamedTuple):
    number: int  # its id in its table
    text: str
    box: Rect
    style: dict[str, Any]


class OwnedLabel(NamedTuple):
    """A label of the page, of a record or of a section, as `layout_labels` has it."""

    owner_kind: int
    owner_id: int
    label: str  # folded; empty for a part that has only a position
    position: int | None
    value: str | None


def layout_of(database: Database, snapshot_id: str) -> int:
    [(layout_id,)] = database.rows(
        f"SELECT layout_id FROM snapshots WHERE snapshot_id = {literal(snapshot_id)}"
    )
    return int(layout_id)


def screenshot(database: Database, snapshot_id: str) -> bytes:
    """It is empty if the snapshot has none."""
    parts = database.rows(
        f"SELECT DISTINCT part, bytes FROM screenshot_parts WHERE snapshot_id = {literal(snapshot_id)}"
        " ORDER BY part"
    )
    return b"".join(part for _, part in parts)


def phrases(database: Database, layout_id: int) -> list[StoredPhrase]:
    """The page's phrases and their parts, in reading order."""
    rows = database.rows(
        "SELECT text, text_key, x1, y1, x2, y2, kind FROM layout_phrases"
        f" WHERE layout_id = {layout_id:d} ORDER BY phrase_id"
    )
    return [StoredPhrase(row[0], row[1], row[2:6], row[6]) for row in rows]


def owned_labels(database: Database, layout_id: int) -> list[OwnedLabel]:
    rows = database.rows(
        "SELECT owner_kind, owner_id, coalesce(label, ''), position, coalesce(rivals, [text])"
        f" FROM layout_labels WHERE layout_id = {layout_id:d} AND (label IS NOT NULL OR stem IS NULL)"
        " ORDER BY field_id, label"
    )
    return [
        OwnedLabel(kind, owner, label, at, text) for kind, owner, label, at, texts in rows for text in texts
    ]


def labels_of(database: Database, layout_id: int, table: str) -> list[str]:
    """The folded labels of the fields, the records or the sections, from the top of the page down."""
    rows = database.rows(
        f"SELECT name FROM {table}, unnest(labels) WITH ORDINALITY AS names(name, place)"
        f" WHERE layout_id = {layout_id:d} GROUP BY name ORDER BY min([y1, x1, place]), name"
    )
    return [name for (name,) in rows]


def row_headings(database: Database, layout_id: int) -> list[str]:
    rows = database.rows(
        f"SELECT row_heading FROM layout_fields WHERE layout_id = {layout_id:d} AND row_heading IS NOT NULL"
        " GROUP BY row_heading ORDER BY min(field_id)"
    )
    return [heading for (heading,) in rows]


def styled_elements(database: Database, layout_id: int, most_bytes: int) -> list[StyledBox]:
    """Each element's text is cut short, since the outer ones repeat the whole page."""
    text = _text(database, layout_id)
    return [
        box._replace(text=text[start : start + min(length, most_bytes)].decode(errors="ignore"))
        for box in styled_boxes(database, layout_id, "layout_boxes", "box_id", "[text_start, text_length]")
        for start, length in [map(int, box.text)]
    ]


def styled_pictures(database: Database, layout_id: int) -> list[StyledBox]:
    return styled_boxes(database, layout_id, "layout_boxes", "box_id", "NULL", "tag = 'img'")


def styled_phrases(database: Database, layout_id: int, parts: bool) -> list[StyledBox]:
    """The whole phrases, or else the parts of those that divide."""
    kinds = f"kind {'!=' if parts else '='} {PHRASE}"
    return styled_boxes(database, layout_id, "layout_phrases", "phrase_id", where=kinds)


def own_fields(database: Database, layout_id: int) -> list[StyledBox]:
    return styled_boxes(database, layout_id, "layout_fields", "field_id", "text", "own", {"label": "label"})


def sections(database: Database, layout_id: int) -> list[StyledBox]:
    return styled_boxes(database, layout_id, "layout_sections", "section_id", more={"heading": "heading"})


def styled_boxes(
    database: Database,
    layout_id: int,
    table: str,
    id_column: str,
    text: str = "text",
    where: str = "true",
    more: dict[str, str] | None = None,
) -> list[StyledBox]:
    """`more` names further properties, each with its column."""
    columns = (more or {}) | {name: name for name in _STYLE_COLUMNS}
    rows = database.rows(
        f"SELECT {id_column}, {text}, x1, y1, x2, y2, {', '.join(columns.values())} FROM {table}"
        " JOIN layout_attributes USING (layout_id, attrs_id)"
        f" WHERE layout_id = {layout_id:d} AND {where} ORDER BY 1"
    )
    return [
        StyledBox(row[0], row[1] or "", row[2:6], dict(zip(columns, row[6:], strict=True))) for row in rows
    ]


def _text(database: Database, layout_id: int) -> bytes:
    [(text,)] = database.rows(f"SELECT text FROM layouts WHERE layout_id = {layout_id:d} LIMIT 1")
    return bytes(text)
