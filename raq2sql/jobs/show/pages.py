"""A stored snapshot as a picture in SVG, with marks on it. One unit is one pixel of the page."""

import re
import struct
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from raq2sql.jobs.show.document import escape
from raq2sql.store import Database, contents
from raq2sql.store.contents import TextRun

_MARGIN = 24
# Text far off to the side is parked there, and would shrink the rest to nothing.
_WIDEST = 4000
_OUTLINED = {
    **dict.fromkeys(("td", "th", "hr", "iframe", "fieldset"), "cell"),
    **dict.fromkeys(("input", "select", "textarea", "button"), "control"),
    **dict.fromkeys(("img", "svg", "canvas", "video"), "picture"),
}


@dataclass(frozen=True)
class Mark:
    """A rectangle on the page. An element with its id among the words of `data-lights` lights it."""

    edges: Sequence[int]  # starts with x1, y1, x2, y2, as a BoundBox does
    colour: str  # classes of document.css: c0 to c9, or added, removed, changed
    id: str = ""  # unique in the document
    label: str = ""  # its data-label, for a script to show


def draw_page(database: Database, snapshot_id: str, marks: Sequence[Mark] = ()) -> str:
    """Draw its screenshot, if it has one. Whatever that does not cover is drawn from the stored boxes."""
    layout_id = contents.layout_of(database, snapshot_id)
    image = contents.screenshot(database, snapshot_id)
    covered: tuple[int, int] = struct.unpack(">II", image[16:24]) if image[1:4] == b"PNG" else (0, 0)
    runs = contents.runs(database, layout_id)

    inked = [(run.x1, run.y1, run.x2, run.y2) for run in runs if not run.scrolled_out and run.x2 <= _WIDEST]
    in_view = max((edges[3] for edges in inked), default=0)
    below = [(0, 0, 0, run.y2) for run in runs if run.scrolled_out]
    shown = [(0, 0, 0, 0), *inked, *below, *(mark.edges for mark in marks)]
    left, top = (min([0, *(mark.edges[at] for mark in marks)]) for at in (0, 1))
    right, bottom = (max(edges[at] for edges in shown) + _MARGIN for at in (2, 3))
    width, height = max(right, covered[0] or 640) - left, max(bottom, covered[1], 120) - top

    drawn = [*_outlines(database, layout_id, covered)]
    for run in runs:
        if run.y2 > covered[1] or run.x2 > covered[0]:
            drawn += _lettering(run, is_behind=run.scrolled_out and run.y1 < in_view)
    if covered[0]:
        source = f"data:image/png;base64,{b64encode(image).decode()}"
        drawn.append(f'<image width="{covered[0]}" height="{covered[1]}" href="{source}"/>')
    return (
        f'<svg class="page" viewBox="{left} {top} {width} {height}" width="{width}" role="img"'
        f' aria-label="The page"><g class="drawn">{"".join(drawn)}</g>'
        f'<g class="marks">{"".join(map(_mark, marks))}</g></svg>'
    )


def _mark(mark: Mark) -> str:
    given = {"id": mark.id, "data-label": mark.label}
    more = "".join(f' {name}="{escape(value)}"' for name, value in given.items() if value)
    x1, y1, x2, y2 = mark.edges[:4]
    # A little larger than the box, so that the line does not touch the letters.
    shape = f'x="{x1 - 2}" y="{y1 - 1}" width="{x2 - x1 + 4}" height="{y2 - y1 + 2}"'
    return f'<rect class="mark {escape(mark.colour)}"{more} {shape}/>'


def _outlines(database: Database, layout_id: int, covered: tuple[int, int]) -> Iterator[str]:
    """One path for each kind of box, which is far lighter than a shape for each box."""
    paths: dict[str, list[str]] = {}
    for tag, x1, y1, x2, y2 in contents.element_outlines(database, layout_id, [*_OUTLINED]):
        if x2 > covered[0] or y2 > covered[1]:
            paths.setdefault(_OUTLINED[tag], []).append(f"M{x1} {y1}H{x2}V{y2}H{x1}Z")
    for kind, steps in paths.items():
        for start in range(0, len(steps), 500):  # so that a browser can skip those out of view
            yield f'<path class="{kind}" d="{"".join(steps[start : start + 500])}"/>'


def _lettering(run: TextRun, is_behind: bool) -> Iterator[str]:
    """The font is not stored, so each line is fitted to the width that it had."""
    styles = {"b": run.bold, "s": run.struck, "behind": is_behind, "over": run.layer, "rtl": run.rtl}
    classes = " ".join(name for name, applies in styles.items() if applies)
    style = f'font-size="{run.font_size:.3g}"' + (f' class="{classes}"' if classes else "") + _fill(run.color)
    for line, x1, x2, middle in _lines(run):
        fitted = f' textLength="{x2 - x1}" lengthAdjust="spacingAndGlyphs"'
        is_stretched = x2 - x1 > 1.6 * _ems(line) * run.font_size
        yield (
            f'<text x="{x2 if run.rtl else x1}" y="{middle + 0.35 * run.font_size:.0f}"'
            f"{'' if is_stretched else fitted} {style}>{escape(line)}</text>"
        )


def _fill(color: str) -> str:
    """Backgrounds are not stored, so light text would be lost on white."""
    if not re.fullmatch("#[0-9a-f]{6}", color[:7]):
        return ""
    red, green, blue = bytes.fromhex(color[1:7])
    return f' fill="{color[:7]}"' if 0 < 0.3 * red + 0.59 * green + 0.11 * blue < 170 else ""


def _ems(text: str) -> float:
    """Estimate the text's width."""
    wide = 0 if text.isascii() else sum(east_asian_width(each) in "WF" for each in text)
    return 0.48 * len(text) + 0.52 * wide


def _lines(run: TextRun) -> Iterator[tuple[str, int, int, float]]:
    """Each line's text, ends and middle. Only the first and last lines' places are stored."""
    text = run.text
    if run.last_y1 == run.y1:
        yield text, run.x1, run.x2, (run.y1 + run.y2) / 2
        return
    ends = [(run.first_x1, run.first_x2), (run.last_x1, run.last_x2)]
    drop = run.last_y1 - run.y1
    between = (_ems(text) * run.font_size - sum(x2 - x1 for x1, x2 in ends)) / (run.x2 - run.x1)
    fewest, most = (int(drop / max(1, run.font_size * spacing)) - 1 for spacing in (1.9, 1.05))
    ends[1:1] = [(run.x1, run.x2)] * max(0, fewest, min(round(between), most))
    total, passed, start = sum(x2 - x1 for x1, x2 in ends) or 1, 0, 0
    for index, (x1, x2) in enumerate(ends):
        passed += x2 - x1
        end = round(len(text) * passed / total)
        if end < len(text):
            spaces = [
                at for at in range(max(start + 1, end - 12), min(len(text), end + 12)) if text[at] == " "
            ]
            end = min(spaces, key=lambda at: abs(at - end), default=end)
        if line := text[start:end].strip():
            yield line, x1, x2, (run.y1 + run.first_y2) / 2 + drop * index / (len(ends) - 1)
        start = max(start, end)
