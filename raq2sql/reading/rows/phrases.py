"""The rows of phrases and their parts."""

from collections.abc import Iterator

from raq2sql.reading.limits import mark_labels
from raq2sql.reading.rows.boxes import Boxes, Row, edges


def phrase_rows(boxes: Boxes) -> Iterator[Row]:
    marks = mark_labels(boxes.reading)
    flow_ids = {phrase.index: place for place, phrase in enumerate(boxes.flow)}
    replaced = {phrase.index for field in boxes.reading.fields for phrase in field.replaced}
    phrase_id = 0
    for line_number, line in enumerate(boxes.page.lines):
        for whole in line:
            shared = {
                "whole_id": phrase_id,
                "line": line_number,
                "replaced": whole.index in replaced,
                "flow_id": flow_ids[whole.index],
                "opening": boxes.openings[whole.index],
            }
            limits = boxes.limits[whole.index]
            for each in (whole, *whole.parts):
                yield {
                    **shared,
                    "phrase_id": phrase_id,
                    "kind": int(each.kind),
                    "label": int(marks[each][0]),
                    "look": marks[each][1],
                    **boxes.markdown([each], each.text, each.href),
                    "left_x": each.left[0],
                    "left_y1": each.left[1],
                    "left_y2": each.left[2],
                    "right_x": each.right[0],
                    "right_y1": each.right[1],
                    "right_y2": each.right[2],
                    **edges(each.slot, "slot_"),
                    **boxes.common(each.text, each.ink, each.holders, each.style, each.href, limits),
                }
                phrase_id += 1
