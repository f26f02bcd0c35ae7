"""What was seen, as the shapes and the lines of text that the viewer draws. A unit is a pixel of the page."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby
from typing import Any

from raq2sql.model.geometry import Rect, union
from raq2sql.model.seen import Runs, Seen, Side
from raq2sql.model.wording import printable

_PICTURES = ("img", "svg", "canvas", "video")
_WHITE, _INK, _PICTURE = "#ffffff", "#1c2330", "#8a94a330"
_LEAST_CONTRAST = 50
_DIMMED_HEIGHT = 500
_SLACK = 3


class Sight(IntEnum):
    """How much of a line of text a screenshot shows."""

    WHOLE = 0
    OBSCURED = 1  # under an overlay, or cut by its panel's edge
    SCROLLED_OUT = 2


def drawing(seen: Seen) -> dict[str, Any]:
    """See `readPage` in drawing.js for the order of each item's values."""
    painter = _Painter(seen)
    lines = [*painter.lines()]
    return {
        "paper": painter.paper,
        "width": max(seen.elements.x2[:1], default=0),
        "shapes": [*painter.shapes()],
        "lines": lines,
        "styles": [*painter.styles],
    }


class _Painter:
    def __init__(self, seen: Seen) -> None:
        self.seen = seen
        self.elements = elements = seen.elements
        self.rects: list[Rect] = [*zip(elements.x1, elements.y1, elements.x2, elements.y2, strict=True)]
        self.styles: dict[tuple[Any, ...], int] = {}
        # The background of <html> or <body> fills the window.
        self.paper = next((each for each in elements.background[:2] if each and each != "image"), _WHITE)
        self.backdrops: list[str] = []
        for parent, own in zip(elements.parent, elements.background, strict=True):
            behind = self.backdrops[parent] if parent >= 0 else self.paper
            self.backdrops.append(own if own and own != "image" else behind)
        painted: dict[int, list[Rect]] = {}
        with_text = set(seen.runs.box_id)
        for box, layer in enumerate(elements.layer):
            if layer and (self._fill(box) or box in with_text):
                painted.setdefault(layer, []).append(self.rects[box])
        self.overlays = {layer: union(rects) for layer, rects in painted.items()}

    def shapes(self) -> Iterator[list[Any]]:
        elements, rules = self.elements, self.seen.lines
        for box, rect in enumerate(self.rects):
            fill, layer = self._fill(box), elements.layer[box]
            # The veil behind a dialog is stored as a solid colour, which would hide the page.
            is_veil = layer and rect[2] - rect[0] >= self.rects[0][2] and rect[3] - rect[1] > _DIMMED_HEIGHT
            if (fill or elements.border[box]) and not is_veil:
                is_picture = elements.tag[box] in _PICTURES
                yield from self._shape(box, rect, fill, elements.border[box], is_picture)
        for box, x1, y1, x2, y2, color in zip(*vars(rules).values(), strict=True):
            if min(x2 - x1, y2 - y1) <= 2 * _SLACK:  # Any other is slanted.
                yield from self._shape(box, (x1, y1, x2, y2), color, Side(0), False)

    def _shape(self, box: int, rect: Rect, fill: str | None, border: int, is_picture: bool) -> Iterator[Any]:
        x1, y1, x2, y2 = self._clipped(box, rect)
        if x1 < x2 and y1 < y2:
            yield [x1, y1, x2, y2, self.elements.layer[box], fill, int(border), int(is_picture)]

    def _fill(self, box: int) -> str | None:
        own = self.elements.background[box]
        return _PICTURE if own == "image" or self.elements.tag[box] in _PICTURES else own

    def _clipped(self, box: int, rect: Rect) -> Rect:
        while box := self.elements.pane[box]:
            rect = _shared(rect, self.rects[box])
        return rect

    def lines(self) -> Iterator[list[Any]]:
        runs, elements, begun = self.seen.runs, self.elements, {-1}
        for run, box in enumerate(runs.box_id):
            ascent, size = runs.baseline[run] - runs.y1[run], elements.font_size[box]
            for text, rect in _lines_of(runs, run, size):
                yield self._line(box, text, rect, ascent)
            # A list item's bullet stands before its first text.
            while box not in begun:
                begun.add(box)
                if marker := elements.marker[box]:
                    width = round(0.45 * size * len(marker))
                    left = elements.x2[box] + 8 if elements.rtl[box] else elements.x1[box] - 8 - width
                    yield self._line(
                        box, marker, (left, runs.y1[run], left + width, runs.first_y2[run]), ascent
                    )
                box = elements.parent[box]

    def _line(self, box: int, text: str, rect: Rect, ascent: int) -> list[Any]:
        layer, pane = self.elements.layer[box], self.elements.pane[box]
        style = self.styles.setdefault(self._style(box), len(self.styles))
        return [*rect, layer, max(layer, pane), self._sight(box, rect), ascent, style, printable(text)]

    def _sight(self, box: int, rect: Rect) -> Sight:
        shown = self._clipped(box, rect)
        if 2 * _area(shown) < _area(rect):
            return Sight.SCROLLED_OUT
        is_cut = any(abs(a - b) > _SLACK for a, b in zip(shown, rect, strict=True))
        others = (each for layer, each in self.overlays.items() if layer != self.elements.layer[box])
        is_covered = any(10 * _area(_shared(rect, each)) > _area(rect) for each in others)
        return Sight.OBSCURED if is_cut or is_covered else Sight.WHOLE

    def _style(self, box: int) -> tuple[Any, ...]:
        """Pictures are not stored, so text that stood on one may need another colour to be read."""
        elements, backdrop = self.elements, self.backdrops[box]
        color = elements.color[box][:7]
        is_faint = abs(_brightness(color) - _brightness(backdrop)) < _LEAST_CONTRAST
        if is_faint:
            color = _INK if _brightness(backdrop) > 128 else _WHITE
        flags = (elements.bold, elements.italic, elements.underlined, elements.struck, elements.rtl)
        font = round(elements.font_size[box], 1), elements.font_family[box]
        return *font, color, backdrop, is_faint, *(each[box] for each in flags)


def _shared(a: Rect, b: Rect) -> Rect:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _area(rect: Rect) -> int:
    return max(0, rect[2] - rect[0]) * max(0, rect[3] - rect[1])


def _brightness(color: str) -> float:
    if not re.fullmatch("#[0-9a-f]{6}", color):
        return 0
    red, green, blue = bytes.fromhex(color[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _lines_of(runs: Runs, run: int, size: float) -> Iterator[tuple[str, Rect]]:
    text, (x1, y1, x2, y2) = runs.text[run], (runs.x1[run], runs.y1[run], runs.x2[run], runs.y2[run])
    height = runs.first_y2[run] - y1
    if runs.last_y1[run] == y1:
        yield text, (x1, y1, x2, y2)
        return
    words = [*runs.words(run)]
    if all(word.y2 - word.y1 < 1.5 * height for word in words):
        for _, group in groupby(words, lambda word: word.y1):
            line = [*group]
            yield text[line[0].start : line[-1].end], union([word[2:] for word in line])
        return
    # Its words were not measured, or one wraps, as in Chinese. So the lines share the letters by width.
    drop = runs.last_y1[run] - y1
    ends = [(runs.first_x1[run], runs.first_x2[run]), (runs.last_x1[run], runs.last_x2[run])]
    ends[1:1] = [(x1, x2)] * (round(drop / max(height, 1.35 * size)) - 1)
    total, passed, start = sum(right - left for left, right in ends) or 1, 0, 0
    for index, (left, right) in enumerate(ends):
        passed += right - left
        end, top = round(len(text) * passed / total), y1 + round(drop * index / (len(ends) - 1))
        near = [word.end for word in words if start < word.end and abs(word.end - end) < 12]
        end = min(near, key=lambda each: abs(each - end), default=end)
        if piece := text[start:end].strip():
            yield piece, (left, top, right, top + height)
        start = max(start, end)
