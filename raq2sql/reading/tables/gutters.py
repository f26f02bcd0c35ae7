"""The columns of lines of loose text, from the gutters that most of the lines leave open."""

from bisect import bisect_left

from raq2sql.reading.tables.boxes import Box, Line, Span
from raq2sql.reading.tables.grid import tracks


def find_columns(lines: list[Line]) -> list[Span]:
    """The left and right of each column, from the left."""
    spans = [(number, *box.across) for number, line in enumerate(lines) for box in line]
    points = tracks(span[1:] for span in spans)
    starts: list[set[int]] = [set() for _ in points]  # the lines with a box that starts in each track
    ends: list[set[int]] = [set() for _ in points]
    crossing = [0] * len(points)  # boxes over the gutter on its left
    covered = [(bisect_left(points, x1), bisect_left(points, x2) - 1) for _, x1, x2 in spans]
    for (number, _, _), (first, last) in zip(spans, covered, strict=True):
        starts[first].add(number)
        ends[last].add(number)
        for track in range(first + 1, last + 1):
            crossing[track] += 1
    # A gutter is closed, the narrowest first, unless more lines have a box on each side than cross it.
    edges = list(range(len(points) + 1))
    for track in sorted(edges[1:-1], key=lambda track: points[track] - points[track - 1]):
        place = bisect_left(edges, track)
        left, right = (
            set().union(*ends[edges[place - 1] : track]),
            set().union(*starts[track : edges[place + 1]]),
        )
        if len(left & right) <= crossing[track]:
            del edges[place]
    inside: dict[int, list[Span]] = {}
    for (_, x1, x2), (first, last) in zip(spans, covered, strict=True):
        if (column := bisect_left(edges, first + 1)) == bisect_left(edges, last + 1):
            inside.setdefault(column, []).append((x1, x2))
    columns: list[Span] = []
    for _, each in sorted(inside.items()):
        x1, x2 = min(x1 for x1, _ in each), max(x2 for _, x2 in each)
        if columns and columns[-1][1] > x1:  # a long text reaches into the next column
            x1 = max(x1, (columns[-1][0] + x1) / 2 + 1)
            columns[-1] = columns[-1][0], x1
        columns.append((x1, max(x2, x1 + 1)))
    return columns


def columns_under(columns: list[Span], box: Box) -> range:
    """The columns that a box reaches well into. In a gutter it is empty, and starts at the next column."""
    x1, x2 = box.across
    under = [
        index
        for index, (left, right) in enumerate(columns)
        if min(x2, right) - max(x1, left) > min(x2 - x1, right - left, 4 * box.line_height) / 4
    ]
    start = under[0] if under else sum(left + right < x1 + x2 for left, right in columns)
    return range(start, under[-1] + 1 if under else start)
