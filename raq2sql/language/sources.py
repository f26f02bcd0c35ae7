"""The kinds of box that a variable can range over, and all that differs between them."""

from enum import Enum

from raq2sql.language.functions import Type

_COMMON: dict[str, Type] = {
    **dict.fromkeys(("text", "tag", "id", "class", "href", "src", "color"), "text"),
    **dict.fromkeys(("bold", "struck"), "boolean"),
    **dict.fromkeys(("font_size", "width", "height", "x1", "y1", "x2", "y2"), "number"),
}
_OF_FIELDS = (("label", "text"), ("row", "text"), ("own", "boolean"))
_OF_RECORDS = (("main", "boolean"), ("list", "number"), ("table", "number"))
_OF_SECTIONS = (("heading", "text"),)
# The properties that are stored under another name.
COLUMNS = {"row": "row_heading", "list": "list_id", "table": "table_id"}


class Source(Enum):
    """`has_slot` marks a piece of text, which stands in a cell or block. Any other box is its own slot."""

    TEXT = "Text", "layout_phrases", "phrase_id", True
    MATCH = "Match", "layout_boxes", "box_id", False
    FIELD = "Field", "layout_fields", "field_id", True, _OF_FIELDS
    RECORD = "Record", "layout_records", "record_id", False, _OF_RECORDS
    SECTION = "Section", "layout_sections", "section_id", False, _OF_SECTIONS

    def __init__(
        self, word: str, table: str, id_column: str, has_slot: bool, extra: tuple[tuple[str, Type], ...] = ()
    ) -> None:
        self.word = word
        self.table = table
        self.id_column = id_column
        self.has_slot = has_slot
        self.properties = _COMMON | dict(extra)

    @property
    def has_labels(self) -> bool:
        """Whether a bare string in its filters is a label, and not the box's own text."""
        return self not in (Source.TEXT, Source.MATCH)


# The values of `layout_labels.owner_kind`. None stands for the page.
OWNER_KINDS = {None: 0, Source.RECORD: 1, Source.SECTION: 2}
ATTRIBUTES_TABLE = "layout_attributes"
LABELS_TABLE = "layout_labels"
METADATA_TABLE = "layout_metadata"
TABLES = ("layouts", *(source.table for source in Source), ATTRIBUTES_TABLE, LABELS_TABLE, METADATA_TABLE)
