"""Find the title over a table and the notes under it, among the lines that are in no table."""

from collections.abc import Iterator
from itertools import pairwise

from raq2sql.reading.marks import COLONS
from raq2sql.reading.page import SENTENCE, Page, Phrase
from raq2sql.reading.structure import Table
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.cells import CAPTION, NOTE
from raq2sql.reading.tree import HEADINGS


def add_captions(page: Page, tables: list[Table]) -> None:
    line_of = {phrase.index: number for number, line in enumerate(page.lines) for phrase in line}
    own = {table: table.title + table.phrases() + table.notes for table in tables}
    taken = {phrase.index for phrases in own.values() for phrase in phrases}
    for table, phrases in own.items():
        numbers = [line_of[phrase.index] for phrase in phrases]
        size = max(phrase.style.font_size for phrase in phrases[-weights.CROWD :])
        for line in _lines_beside(page, table, phrases, max(numbers), 1, taken):
            is_caption = page.has_tag(line[0], {"caption"})
            if not (is_caption or line[0].style.font_size < size or NOTE.match(_text(line))):
                break
            (table.title if is_caption else table.notes).extend(line)
        taken.update(phrase.index for phrase in table.notes)
        if not table.title:
            table.title = _title(
                page, list(_lines_beside(page, table, phrases, min(numbers), -1, taken)), size
            )


def _title(page: Page, lines: list[list[Phrase]], size: float) -> list[Phrase]:
    """The nearest lines that are set as a title or lead in to the table, with any short ones under them."""
    count = 0
    for number, line in enumerate(lines):
        first, text = line[0], _text(line)
        is_caption = CAPTION.match(text) is not None
        is_scattered = any(other.ink[0] - one.ink[2] > one.line_height for one, other in pairwise(line))
        if len(text) > weights.LONGEST_TITLE or is_scattered > is_caption or all(map(page.is_link, line)):
            break
        is_tagged = page.has_tag(first, HEADINGS | {"caption", "figcaption", "legend"})
        is_louder = first.style.bold or first.style.font_size > size + 1
        is_more = number < weights.MOST_TITLE_LINES and is_louder and first.style == lines[count - 1][0].style
        if count and not is_more:
            break
        if text.startswith("("):  # as the units are
            continue
        if is_tagged or is_louder or is_caption or text.endswith(COLONS):
            count = number + 1
        elif len(text) > SENTENCE or text.endswith(".") or first.is_divided:
            break
    return [phrase for line in reversed(lines[:count]) for phrase in line]


def _lines_beside(
    page: Page, table: Table, own: list[Phrase], edge: int, step: int, taken: set[int]
) -> Iterator[list[Phrase]]:
    """The few lines next to a table, going up or down, as long as each is close to the one before."""
    left, top, right, bottom = table.rect
    top, bottom = min(top, own[0].ink[1]), max(bottom, own[-1].ink[3])
    stop = edge + step * (weights.MOST_LONE_LINES + 1)
    for number in range(edge + step, min(max(stop, -1), len(page.lines)), step):
        line = [phrase for phrase in page.lines[number] if phrase.slot[0] < right and left < phrase.slot[2]]
        if not line:
            continue
        _, y1, _, y2 = line[0].ink
        gap = y1 - bottom if step > 0 else top - y2
        if (
            any(each.index in taken for each in line)
            or not -1 < gap / max(line[0].line_height, 1) < weights.WIDEST_CAPTION_GAP
        ):
            return
        top, bottom = y1, y2
        yield line


def _text(line: list[Phrase]) -> str:
    return " ".join(phrase.text for phrase in line)
