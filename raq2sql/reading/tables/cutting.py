"""Put a line's boxes in their columns, and cut any that holds several cells with only spaces between."""

import re
from dataclasses import replace

from raq2sql.model.seen import Runs
from raq2sql.model.snapshot import Kind
from raq2sql.reading.scoring import mostly
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box, Line, Span
from raq2sql.reading.tables.cells import holds_figure, text_of
from raq2sql.reading.tables.gutters import columns_under

Placed = dict[range, list[Box]]  # the boxes of a line or a row, by their columns

# "10 000" is one figure, even where it might be two.
_FIGURE = re.compile(r"\d{1,3}(?: \d{3})+(?![\d%])\S*|[^\w\s]{0,2}\d[\d.,]*[^\w\s]{0,2}|[-–—]")


def with_columns_of_figures(columns: list[Span], lines: list[Line], right: int) -> list[Span]:
    """Where each line ends in more figures than there are columns, they share the room up to `right`."""
    ends = [line[-1] for line in lines if len(line) > 1 and _FIGURE.match(text_of(line[-1]))]
    figures = [_FIGURE.findall(text_of(box)) for box in ends]
    count = max(map(len, figures), default=0)
    # The groups of a telephone or an account number are equally long, or start with a zero.
    groups = [each for line in figures for each in line]
    is_code = all(map(str.isdigit, groups)) and (
        len(set(map(len, groups))) == 1 or any(each.startswith("0") for each in groups if each != "0")
    )
    is_whole = mostly(
        len(line) == count and " ".join(line) == text_of(box) for line, box in zip(figures, ends, strict=True)
    )
    if is_code or not is_whole or len(ends) < 2 or count < max(len(columns), weights.FEWEST_JOINED_FIGURES):
        return columns
    left = min(box.x1 for box in ends)
    step = (right - left) / count
    own = [(left + step * place, left + step * (place + 1) - weights.OVERLAP) for place in range(count)]
    return [column for column in columns if column[1] < left] + own


def place_lines(runs: Runs, columns: list[Span], lines: list[Line]) -> list[Placed]:
    """Converters join cells with a space, as in "Bulgaria 2.3". It shows where several lines do so."""
    placed = [place_line(runs, columns, line) for line in lines]
    for column in range(1, len(columns)):
        gaps = [line for line in placed if not any(column in span for span in line)]
        ends = [_last_figure(line.get(range(column - 1, column), [])) for line in gaps]
        amounts = [line[span][0] for line in placed if (span := range(column, column + 1)) in line]
        is_habit = sum(map(bool, ends)) > 1 and (not amounts or mostly(map(holds_figure, amounts)))
        for line, pieces in zip(gaps, ends, strict=True) if is_habit else ():
            if pieces:
                line[range(column - 1, column)], line[range(column, column + 1)] = pieces[:1], pieces[1:]
    return [dict(sorted(line.items(), key=lambda each: each[0].start)) for line in placed]


def _last_figure(cell: list[Box]) -> list[Box]:
    """A text and the figure that it ends with, if it does."""
    rest, _, last = text_of(cell[0]).rpartition(" ") if len(cell) == 1 else ("", "", "")
    is_cut = rest and _FIGURE.fullmatch(last)
    return [_piece(cell[0], text, cell[0].x1, cell[0].x2) for text in (rest, last)] if is_cut else []


def place_line(runs: Runs, columns: list[Span], line: Line) -> Placed:
    spans = [columns_under(columns, box) or nearest_column(columns, box) for box in line]
    placed: Placed = {}
    for box, span, stop in zip(line, spans, [*(span.start for span in spans[1:]), len(columns)], strict=True):
        free = range(span.start, max(stop, span.start + 1))
        span = span[: len(free)]  # a long text may reach under its neighbour
        pieces = _figures(box, len(free)) or (
            len(line) > 1 and _words(runs, box, [columns[each] for each in span])
        )
        for column, piece in enumerate(pieces or (), span.start):
            add_boxes(placed, range(column, column + 1), [piece])
        if not pieces:
            add_boxes(placed, span, [box])
    return placed


def nearest_column(columns: list[Span], box: Box) -> range:
    distances = [max(left - box.x2, box.x1 - right) for left, right in columns]
    index = distances.index(min(distances))
    return range(index, index + 1)


def add_boxes(placed: Placed, span: range, boxes: list[Box]) -> None:
    """Boxes that share a column are one cell."""
    for other in [other for other in placed if other.start < span.stop and span.start < other.stop]:
        span, boxes = (
            range(min(span.start, other.start), max(span.stop, other.stop)),
            placed.pop(other) + boxes,
        )
    placed[span] = boxes


def _figures(box: Box, free: int) -> list[Box]:
    """The figures of a text such as "27 16 23", if exactly as many columns are free for them."""
    text = box.phrases[0].text
    figures = _FIGURE.findall(text) if free > 1 and len(box.phrases) == 1 else []
    is_whole = len(figures) == free and " ".join(figures) == text
    return [_piece(box, figure, box.x1, box.x2) for figure in figures] if is_whole else []


def _words(runs: Runs, box: Box, columns: list[Span]) -> list[Box]:
    """The words of a text in each of its columns, if each gutter has a space and each piece lines up."""
    phrase = box.phrases[0]
    if len(columns) < 2 or len(box.phrases) > 1 or phrase.text != runs.text[phrase.first]:
        return []
    words, pieces = list(runs.words(phrase.first)), []
    for left, right in columns:
        inside = [word for word in words if word.x1 < right and left < word.x2]
        if not inside:
            return []
        piece = _piece(box, phrase.text[inside[0].start : inside[-1].end], inside[0].x1, inside[-1].x2)
        if piece.drift(replace(box, x1=round(left), x2=round(right))) > weights.WORD_GAP * box.line_height:
            return []
        pieces.append(piece)
    return pieces if " ".join(piece.phrases[0].text for piece in pieces) == phrase.text else []


def _piece(box: Box, text: str, x1: int, x2: int) -> Box:
    ink = x1, box.y1, x2, box.y2
    return Box(*ink, [replace(box.phrases[0], kind=Kind.REST, text=text, ink=ink, slot=ink, parts=[])])
