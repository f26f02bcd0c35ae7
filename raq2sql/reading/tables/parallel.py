"""Open boxes that are whole columns of a table, as a pinned one is, rather than its cells.

<div><p>Name<p>Ada<p>Bo</div> <div><p>Age<p>34<p>5</div>
"""

from raq2sql.model.geometry import SLACK
from raq2sql.reading.scoring import score
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box, Line, bands
from raq2sql.reading.tables.cells import holds_figure, is_bold
from raq2sql.reading.tree import HEADINGS, Tree


def open_columns(tree: Tree, row: Line) -> list[Box]:
    """The boxes inside those of a row if these are columns, or else the row as it is."""
    if len(row) < 2 or not any(box.stack for box in row):
        return row
    columns = [[each for block in box.stack for each in block.boxes] if box.stack else [box] for box in row]
    if any(abs(column[0].y1 - columns[0][0].y1) > 2 * SLACK for column in columns):
        return row
    cells = [cell for column in columns for cell in column]
    first = bands(columns[0])
    if len(bands(cells)) != len(first):
        return row
    wide = sum(len(bands(column)) < len(column) for column in columns)
    panes = {tree.elements.pane[column[0].phrases[0].holders[0]] for column in columns}
    looks = [set(map(_look, column)) for column in columns]
    is_even = len(row) > 2 or abs(row[0].x2 - row[0].x1 - row[1].x2 + row[1].x1) <= SLACK
    is_long = len(first) >= weights.LEAST_PARALLEL_LINES
    features = {
        "pinned": wide > 0 and len(panes) > 1,
        "labels": len(first) > 1 and all(map(_is_label, columns[0])) and not any(map(_is_label, columns[1])),
        "regular": is_long and len({_look(line[0]) for line in first[1:]}) == 1,
        "figures": len(first) > 1
        and not any(map(holds_figure, columns[0]))
        and all(map(holds_figure, columns[1])),
        "several_tables": wide > 1,
        "titled": any(tree.has_tag(column[0].phrases[0].holders, HEADINGS) for column in columns),
        "alike": is_even and all(each == looks[0] for each in looks),
        "unmatched_lines": 2 * (len(cells) - len(columns[0])) <= len(first),
    }
    return cells if score(weights.PARALLEL_COLUMNS, features) > 0 else row


def _is_label(box: Box) -> bool:
    return is_bold(box) or box.phrases[0].ends_in_colon


def _look(box: Box) -> tuple[object, ...]:
    return box.phrases[0].style, holds_figure(box)
