"""The rows of elements. An element's text is a stretch of the page's, which is kept once."""

from itertools import accumulate

from raq2sql.model.folding import keys_of_stretches
from raq2sql.model.seen import Gap
from raq2sql.model.snapshot import Columns
from raq2sql.reading.limits import Limits
from raq2sql.reading.rows.boxes import Boxes
from raq2sql.reading.tree import Tree

_SHORT_BYTES = 40  # a query that returns only such texts never reads the page's
_AS_SEEN = (
    *("parent", "tag", "display", "x1", "y1", "x2", "y2", "bold", "struck", "font_size", "color", "rtl"),
    *("lang", "layer", "pane", "scrolled_out", "href", "src"),
)


def element_columns(boxes: Boxes) -> tuple[bytes, Columns]:
    """The page's text in UTF-8, and the columns that point into it."""
    tree, texts, gaps = boxes.page.tree, boxes.page.texts, boxes.page.gaps
    pieces = [f" {text}" if gap else text for text, gap in zip(texts, gaps, strict=True)]
    pieces[:1] = texts[:1]
    ends = list(accumulate(len(piece.encode()) for piece in pieces))
    starts = [end - len(text.encode()) for end, text in zip(ends, texts, strict=True)]
    stretches = list(zip(tree.first_run, tree.last_run, strict=True))
    keys = keys_of_stretches(pieces, set(stretches))
    spans = [(starts[first], ends[last]) if last >= 0 else (0, 0) for first, last in stretches]
    partings = list(
        accumulate(
            gap >= Gap.LINE and run > 0 and texts[run - 1][-1:].isdecimal() and texts[run][:1].isdecimal()
            for run, gap in enumerate(gaps)
        )
    )
    of_run = {phrase.first: boxes.limits[phrase.index] for phrase in boxes.page.phrases}
    limits = [
        (last >= 0 and of_run.get(first)) or Limits(element, element)
        for element, (first, last) in enumerate(stretches)
    ]
    whole = "".join(pieces).encode()
    return whole, {
        **{name: getattr(tree.elements, name) for name in _AS_SEEN},
        **{name: [getattr(each, name) for each in limits] for name in Limits.__slots__},
        "box_id": list(range(tree.size)),
        "last_id": tree.last_id,
        "twin_id": _twins(tree, spans),
        "text_start": [start for start, _ in spans],
        "text_length": [end - start for start, end in spans],
        "short_text": [
            whole[start:end].decode() if end - start <= _SHORT_BYTES else None for start, end in spans
        ],
        "text_key": [keys[stretch] for stretch in stretches],
        "parts_figures": [last >= 0 and partings[last] > partings[first] for first, last in stretches],
        "id": boxes.ids,
        "class": boxes.classes,
        "attrs_id": [*map(boxes.attrs_id, boxes.attrs)],
    }


def _twins(tree: Tree, spans: list[tuple[int, int]]) -> list[int]:
    """Nested elements with the same rectangle and text share the id of the outermost."""
    seen = tree.elements
    twins = list(range(tree.size))
    latest: dict[tuple[object, ...], int] = {}
    for element, shape in enumerate(zip(spans, seen.x1, seen.y1, seen.x2, seen.y2, strict=True)):
        outer = latest.get(shape)
        if outer is not None and element <= tree.last_id[outer]:
            twins[element] = twins[outer]
        latest[shape] = element
    return twins
