"""A stored page as objects that the reference executor can walk."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from raq2sql.language.sources import ATTRIBUTES_TABLE, LABELS_TABLE, METADATA_TABLE, Source

Rows = list[dict[str, Any]]


class Box:
    """A row of a source's table, with a field for each column."""

    source: Source

    def __init__(self, columns: dict[str, Any]) -> None:
        self.__dict__ = columns

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)

    @property
    def is_text(self) -> bool:
        return self.source is Source.TEXT


class Page:
    def __init__(self, tables: Mapping[str, Rows]) -> None:
        """`tables` has one layout's rows, for those tables that are needed. Elements need `layouts` too."""
        self.boxes: dict[Source, list[Box]] = {}
        attributes = {row["attrs_id"]: row["attrs"] for row in tables.get(ATTRIBUTES_TABLE, [])}
        for source in Source:
            rows = tables.get(source.table, [])
            for row in rows:
                row["attrs"] = attributes[row["attrs_id"]]
            for row in rows if source is Source.MATCH else ():
                start = row["text_start"]
                row["text"] = tables["layouts"][0]["text"][start : start + row["text_length"]].decode()
            self.boxes[source] = sorted((_box(source, row) for row in rows), key=lambda box: box.identity)
        self.readings, self.elements = self.boxes[Source.TEXT], self.boxes[Source.MATCH]
        self.fields = {box.field_id: box for box in self.boxes[Source.FIELD]}
        self.children: dict[int, list[Box]] = {}
        for box in self.elements:
            self.children.setdefault(box.parent, []).append(box)
        self.metadata = tables.get(METADATA_TABLE, [])
        self.labels: dict[tuple[int, int], Rows] = {}
        for row in tables.get(LABELS_TABLE, []):
            self.labels.setdefault((row["owner_kind"], row["owner_id"]), []).append(row)

    def breadth_first(self) -> Iterator[Box]:
        queue = deque(self.children.get(-1, ()))
        while queue:
            box = queue.popleft()
            yield box
            queue.extend(self.children.get(box.box_id, ()))


def _box(source: Source, row: dict[str, Any]) -> Box:
    """Whatever its table leaves out follows from its own rectangle and id."""
    x1, y1, x2, y2, identity = row["x1"], row["y1"], row["x2"], row["y2"], row[source.id_column]
    row.update(source=source, identity=identity, reading_order=identity, row_order=identity)
    if source.has_slot:
        row.update(markdown=f"[{row['text']}]({row['href']})" if row["is_link"] else row["other_markdown"])
    else:
        row.update(slot_x1=x1, slot_y1=y1, slot_x2=x2, slot_y2=y2)
    if source is Source.TEXT:
        row.update(row_order=(row["line"], x1, identity), parts_figures=False)
    else:
        row.update(left_x=x1, left_y1=y1, left_y2=y2, right_x=x2, right_y1=y1, right_y2=y2)
    if source is Source.MATCH:  # of two with one rectangle and text, the inner comes first
        row.update(
            tags=row["tag"],
            reading_order=(row["layer"], y1, -x2 if row["rtl"] else x1, row["twin_id"], -identity),
            row_order=(y1, x1, row["twin_id"]),
        )
    else:
        row.update(text_length=len((row["text"] or "").encode()))
    return Box(row)
