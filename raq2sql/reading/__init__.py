"""From what the browser saw to a page's phrases and structure."""

from raq2sql.model.seen import Seen
from raq2sql.model.snapshot import Columns
from raq2sql.reading.layout import read_layout


def read(seen: Seen) -> dict[str, Columns]:
    """The page's rows for each derived table, less their layout_id. A table with no rows may be left out."""
    layout = read_layout(seen)
    readings = layout.readings
    count = len(readings["text"])
    readings |= {"flow_id": readings["phrase_id"], "opening": ["\n\n"] * count, "markdown": [None] * count}
    return {"layouts": {"text": [layout.text]}, "elements": layout.elements, "readings": readings}
