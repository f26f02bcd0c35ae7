"""A stored page as objects that the reference executor can walk."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from raq2sql.store import Database


class Box:
    """A row of `elements` or `readings`, with a field for each column."""

    def __init__(self, columns: dict[str, Any]) -> None:
        self.__dict__ = columns

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


class Page:
    def __init__(self, database: Database, layout_id: int, with_elements: bool) -> None:
        self.readings = sorted(_load(database, "readings", layout_id), key=lambda box: box.phrase_id)
        for box in self.readings:
            vars(box).update(
                is_text=True, reading_order=box.phrase_id, row_order=(box.line, box.x1, box.phrase_id)
            )
        self.elements = _load(database, "elements", layout_id) if with_elements else []
        self.children: dict[int, list[Box]] = {}
        if self.elements:
            [(text,)] = database.rows(f"SELECT text FROM layouts WHERE layout_id = {layout_id:d}")
            for box in sorted(self.elements, key=lambda box: box.box_id):
                self.children.setdefault(box.parent, []).append(box)
                _complete(box, text)

    def breadth_first(self) -> Iterator[Box]:
        queue = deque(self.children.get(-1, ()))
        while queue:
            box = queue.popleft()
            yield box
            queue.extend(self.children.get(box.box_id, ()))


def _load(database: Database, table: str, layout_id: int) -> list[Box]:
    stream = database.stream(f"SELECT * FROM {table} WHERE layout_id = {layout_id:d}")
    return [Box(dict(zip(stream.columns, row, strict=True))) for batch in stream.batches() for row in batch]


def _complete(box: Box, text: bytes) -> None:
    """An element is its own slot, and of two with one rectangle and text the inner comes first."""
    vars(box).update(
        is_text=False,
        text=text[box.text_start : box.text_start + box.text_length].decode(),
        tags=box.tag,
        slot_x1=box.x1,
        slot_y1=box.y1,
        slot_x2=box.x2,
        slot_y2=box.y2,
        left_x=box.x1,
        left_y1=box.y1,
        left_y2=box.y2,
        right_x=box.x2,
        right_y1=box.y1,
        right_y2=box.y2,
        reading_order=(box.layer, box.y1, -box.x2 if box.rtl else box.x1, box.twin_id, -box.box_id),
        row_order=(box.y1, box.x1, box.twin_id),
    )
