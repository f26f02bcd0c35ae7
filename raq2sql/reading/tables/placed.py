"""Find the stretches of loose text that are set in columns: placed, preformatted or drawn as SVG.

Lines that agree with their neighbours make a core. It grows up and down while lines keep to its gutters.
"""

from collections.abc import Iterator
from itertools import pairwise

from raq2sql.reading.marks import is_sign
from raq2sql.reading.page import SENTENCE
from raq2sql.reading.scoring import score, share
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box, Line, Span, merged
from raq2sql.reading.tables.cells import CAPTION, NOTE, holds_amount, holds_figure, text_of
from raq2sql.reading.tables.gutters import columns_under, find_columns
from raq2sql.reading.tables.prose import without_running_text


def stretches_in_columns(boxes: list[Box]) -> Iterator[list[Line]]:
    """The lines of each table. The largest cores grow first, and no line is in two."""
    lines = _lines_of(without_running_text(boxes))
    free = [True] * len(lines)
    for core in sorted(_cores(lines), key=lambda core: -sum(len(lines[index]) for index in core)):
        core = [index for index in core if free[index]]
        rows = [lines[index] for index in core]
        is_enough = len(rows) > 1 or any(_is_plainly_a_row(row, lines) for row in rows)
        if is_enough and len(columns := find_columns(rows)) > 1:
            start = _reach(lines, free, columns, core[0], -1)
            stop = _reach(lines, free, columns, core[-1], 1) + 1
            free[start:stop] = [False] * (stop - start)
            yield lines[start:stop]


def _is_plainly_a_row(line: Line, lines: list[Line]) -> bool:
    """Whether it has several amounts, or is a pair among nothing but other labels."""
    if len(line) > 2:
        return has_amounts(line)
    return len(lines) > 1 and all(
        abs(each[0].x1 - line[0].x1) <= weights.OVERLAP and each[0].x2 < line[1].x1
        for each in lines[: weights.SAMPLE]
    )


def _lines_of(boxes: list[Box]) -> list[Line]:
    """Boxes that start side by side, or stand beside a tall one with nothing over them."""
    starts: list[Line] = []
    limit = float("-inf")
    for box in sorted(boxes, key=lambda box: box.y1):
        if box.y1 > limit:
            starts.append([])
            limit = box.y1 + weights.SAME_LINE * box.line_height
        starts[-1].append(box)
    lines = starts[:1]
    for line in starts[1:]:
        floor = max(box.y2 for box in lines[-1])
        is_beside = min(box.y1 + (1 - weights.ALIGNED) * box.line_height for box in line) < floor
        if is_beside and not any(one.overlaps(other) for one in lines[-1] for other in line):
            lines[-1] += line
        else:
            lines.append(line)
    return [_join_words(line) if len(line) > 1 else line for line in lines]


def _join_words(line: Line) -> Line:
    """Boxes with only a word space between them are one text, as are a currency sign and its amount."""
    words: Line = []
    for box in sorted(line, key=lambda box: box.x1):
        widest = weights.WORD_GAP * box.line_height
        if words and holds_figure(words[-1]) and (holds_figure(box) or is_sign(text_of(box))):
            widest = weights.OVERLAP
        if words and (box.x1 - words[-1].x2 < widest or (is_sign(text_of(words[-1])) and holds_figure(box))):
            words[-1] = merged([words[-1], box])
        else:
            words.append(box)
    return words


def room_over(lines: list[Line], index: int) -> float:
    """In lines of text. It is negative beside a tall box that starts further up."""
    line, earlier = lines[index], lines[max(index - weights.MOST_LONE_LINES, 0) : index]
    floor = max(box.y2 for above in earlier for box in above)
    return (min(box.y1 for box in line) - floor) / max(box.line_height for box in line)


def has_amounts(line: Line) -> bool:
    return share(map(holds_amount, line[1:])) >= 0.5


def _cores(lines: list[Line]) -> Iterator[list[int]]:
    core: list[int] = []
    for index, line in enumerate(lines):
        if len(line) > 1:
            if core and not (_agree(lines[core[-1]], line) and _flows_on(lines, core[-1], index)):
                yield core
                core = []
            core.append(index)
    yield core


def _agree(upper: Line, lower: Line) -> bool:
    """Whether two lines have boxes in the same columns, and no box of one lies over two of the other."""
    pairs = [(one, other) for one in upper for other in lower if one.overlaps(other)]
    is_one_to_one = len({one for one, _ in pairs}) == len({other for _, other in pairs}) == len(pairs)
    aligned = sum(one.drift(other) <= weights.ALIGNED * one.line_height for one, other in pairs)
    is_whole = len(pairs) == len(upper) == len(lower) and (len(pairs) > 2 or has_amounts(lower))
    return is_one_to_one and (is_whole or aligned >= max(2, min(len(upper), len(lower)) / 2))


def _flows_on(lines: list[Line], upper: int, lower: int) -> bool:
    """Whether a table that holds one line would reach down to another."""
    if lower == upper + 1 and room_over(lines, lower) <= weights.WIDEST_HEADING_GAP:
        return True
    columns = find_columns([lines[upper], lines[lower]])
    return lower - upper <= weights.MOST_LONE_LINES and not any(
        _is_outside(lines, columns, upper, index, 1) for index in range(upper + 1, lower + 1)
    )


def _reach(lines: list[Line], free: list[bool], columns: list[Span], edge: int, step: int) -> int:
    """The table's last line, going up or down from one of its own."""
    index, row = edge + step, edge
    while 0 <= index < len(lines) and free[index] and abs(index - edge) <= weights.MOST_LONE_LINES:
        if _is_outside(lines, columns, row, index, step):
            break
        line = lines[index]
        is_wrapped = index == edge + step and room_over(lines, max(index, edge)) < weights.WRAP_GAP
        is_wrapped &= step < 0 or _fits_a_column(columns, line[0])
        # Any other lone line counts only if a row lies beyond it.
        if is_wrapped or (line[-1].x1 > columns[0][1] and (len(line) > 1 or step < 0)):
            edge = index
            row = index if len(line) > 1 else row
        index += step
    return edge


def _fits_a_column(columns: list[Span], box: Box) -> bool:
    margin = weights.CENTRED * box.line_height
    return any(left - margin < box.x1 and box.x2 < right + margin for left, right in columns)


def _is_outside(lines: list[Line], columns: list[Span], row: int, index: int, step: int) -> bool:
    """Whether a line ends the table. `row` is its nearest line with several boxes."""
    line, inner = lines[index], lines[index - step]
    room = room_over(lines, max(index, index - step))
    spans = [columns_under(columns, box) for box in line]
    text, style, inner_style = text_of(line[0]), line[0].phrases[-1].style, inner[-1].phrases[-1].style
    is_apart = room > weights.WIDEST_HEADING_GAP
    over_headings = step < 0 and not has_amounts(lines[row])
    is_louder = style.bold > inner_style.bold or style.font_size > inner_style.font_size + 1
    amounts_end = len(line) > 1 and has_amounts(lines[row]) and not has_amounts(line)
    features = {
        "far": room > weights.WIDEST_LINE_GAP,
        "apart": is_apart * (1 + over_headings),
        "crosses_first_gutter": spans[0].start == 0 and len(spans[0]) > 1,
        "crosses_gutters_below": step > 0 and any(len(span) > 1 for span in spans),
        "fragments": share(one and one == other for one, other in pairwise(spans)) / (1 + (step < 0)),
        "amounts": has_amounts(line) and not over_headings,
        "caption_or_note": bool(CAPTION.match(text) or NOTE.match(text)) and not has_amounts(line),
        "sentence": any(
            len(text_of(box)) > SENTENCE and len(span) > 1 for box, span in zip(line, spans, strict=True)
        ),
        "title": over_headings and len(line) == 1 and is_louder,
        "amounts_over_headings": over_headings and has_amounts(line) and (is_apart or row - index > 1),
        "headings_under_amounts": step > 0 and amounts_end and (is_apart or is_louder),
    }
    return score(weights.OUTSIDE_LINE, features) > 0
