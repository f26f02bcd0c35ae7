"""Find the headings of a page, and what each of them governs."""

from collections import Counter
from dataclasses import dataclass

from raq2sql.model.geometry import SLACK, union
from raq2sql.reading import settings
from raq2sql.reading.blocks import Block
from raq2sql.reading.marks import COLONS, is_figure
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Region, RowKind, Section, Table

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_NO_LEVEL = 0
_CLOSED = frozenset({"section", "article", "details", "fieldset", "li", "aside", "nav", "main", "figure"})


@dataclass(slots=True, eq=False)
class _Heading:
    phrase: Phrase
    block: Block  # all of it, with any count or "edit" link that its element holds
    level: int  # from 1 to 6 where the markup gives one
    limit: int = 0  # the first phrase past its column or box
    box_start: int = 0  # the first phrase of that column or box


def find_sections(page: Page, tables: list[Table], regions: list[Region]) -> list[Section]:
    """The page's sections in reading order."""
    headings = _headings(page, tables)
    by_start = {heading.block.start: heading for heading in headings}
    for heading in headings:
        box = _box(page, heading, by_start)
        heading.box_start, heading.limit = box.start, box.end
    sections, open_ends = [], list[int]()
    for number, heading in enumerate(headings):
        phrases, end = _governed(page, headings, number, regions)
        open_ends = [other for other in open_ends if other > heading.block.start] + [end]
        x1, _, x2, y2 = heading.phrase.ink
        rect = union([phrase.ink for phrase in phrases]) if phrases else (x1, y2, x2, y2 + 1)
        sections.append(Section(heading.phrase, phrases, rect, len(open_ends)))
    order = {phrase.index: place for place, phrase in enumerate(each for line in page.lines for each in line)}
    return sorted(sections, key=lambda section: order[section.heading.index])


def _headings(page: Page, tables: list[Table]) -> list[_Heading]:
    in_cells = {
        phrase.index
        for table in tables
        for cell in table.cells
        if table.rows[cell.row] is not RowKind.TITLE
        for phrase in cell.phrases
    }
    sizes = Counter[float]()
    for phrase in page.phrases:
        sizes[phrase.style.font_size] += len(phrase.text)
    usual_size = max(sizes, key=sizes.__getitem__, default=0)
    marked_up = _marked_up(page)
    headings: list[_Heading] = []
    for phrase, leaf in zip(page.phrases, page.blocks.leaves, strict=True):
        if phrase.index in in_cells or (headings and headings[-1].block.holds(phrase)):
            continue
        if phrase.index in marked_up:
            block, level = marked_up[phrase.index]
            words = page.phrases[block.start : block.end]
            main = max(words, key=lambda each: (not is_figure(each.text), each.style.font_size))
            headings.append(_Heading(main, block, level))
        elif _looks_like_heading(page, phrase, usual_size):
            headings.append(_Heading(phrase, leaf, _NO_LEVEL))
    return headings


def _marked_up(page: Page) -> dict[int, tuple[Block, int]]:
    """The blocks that markup calls headings, with their levels, by their first phrase."""
    elements, found = page.tree.elements, dict[int, tuple[Block, int]]()
    for block in page.blocks.leaves + page.blocks.branches:
        for element in block.elements if block.size <= settings.MOST_HEADING_PHRASES else ():
            tag, attrs = elements.tag[element], elements.attrs[element]
            if attrs.get("role") == "heading":
                found[block.start] = block, _LEVELS.get(f"h{attrs.get('aria-level')}", _LEVELS.get(tag, 2))
            elif tag in _LEVELS:
                found[block.start] = block, _LEVELS[tag]
            elif tag in ("summary", "legend") or _opens_panel(attrs):
                found.setdefault(block.start, (block, _NO_LEVEL))
    return found


def _opens_panel(attrs: dict[str, str]) -> bool:
    return "aria-expanded" in attrs and "aria-haspopup" not in attrs and attrs.get("role") != "combobox"


def _looks_like_heading(page: Page, phrase: Phrase, usual_size: float) -> bool:
    text, style, index = phrase.text, phrase.style, phrase.index
    larger = style.font_size >= settings.LARGER * usual_size
    capitals, colon = text.isupper(), text.endswith(COLONS)
    if not (larger or style.bold or capitals or colon) or index + 1 == len(page.phrases):
        return False
    leaves, following = page.blocks.leaves, page.phrases[index + 1]
    leaf, after = leaves[index], leaves[index + 1]
    while after.parent and after.parent.start == after.start and not after.marked:
        after = after.parent
    # A label has its value beside it, but a heading in a column of its own has a taller block there.
    is_column = after.ink[3] - after.ink[1] > settings.COLUMN_LINES * following.line_height and larger
    stands_out = _prominence(phrase) > _prominence(following)
    return (
        settings.score(
            settings.HEADING,
            larger=larger,
            bold=style.bold,
            capitals=capitals,
            underlined=page.tree.elements.underlined[phrase.holders[0]] and not phrase.href,
            colon=colon,
            before_items=bool(after.marked) and not leaf.marked,
            shares_line=(leaf.is_beside(leaves[index + 1]) and not is_column and following.style != style)
            or (index > 0 and leaf.is_beside(leaves[index - 1]) and leaf.parent is leaves[index - 1].parent),
            sentence=text.endswith((".", "!", ",")) or len(phrase.parts) > 1,
            figure=is_figure(text) and not text.isdigit(),
            long=len(text) > settings.LONGEST_HEADING,
            no_lesser_text_follows=not (stands_out or colon),
            item=bool(leaf.marked),
        )
        >= 1
    )


def _prominence(phrase: Phrase) -> tuple[float, bool, bool]:
    return round(phrase.style.font_size), phrase.style.bold, phrase.text.isupper()


def _box(page: Page, heading: _Heading, by_start: dict[int, _Heading]) -> Block:
    """The column or box that the heading stands in. A wrapper with little else in it is neither."""
    block, tags = heading.block, page.tree.elements.tag
    while block.parent:
        rest = list(page.blocks.leaves[heading.block.end : block.end][: settings.MOST_SUBTITLES + 1])
        under = [leaf for leaf in rest if not leaf.is_beside(heading.block)]
        if any(tags[element] == "details" for element in block.elements):
            break
        if len(rest) > settings.MOST_SUBTITLES and (under or block.size > settings.MOST_HEADING_PHRASES):
            break
        if sum(leaf.letters for leaf in rest) > settings.LONGEST_SUBTITLE:
            break
        if under and _is_closed(page, block, heading, by_start):
            break
        block = block.parent
    return block


def _is_closed(page: Page, block: Block, heading: _Heading, by_start: dict[int, _Heading]) -> bool:
    """Whether a small block is a card, a box or a column, and not a mere wrapper."""
    if block.tag in ("header", "hgroup") or heading.level == 1:
        return False
    if block.boxed or any(page.tree.elements.tag[element] in _CLOSED for element in block.elements):
        return True
    for index in (block.start - 1, block.end):
        if block.parent and block.parent.start <= index < block.parent.end:
            other = page.blocks.leaves[index]
            while other.parent and other.parent is not block.parent:
                other = other.parent
            peer = by_start.get(other.start + heading.block.start - block.start)
            if peer and peer.phrase.style == heading.phrase.style:
                return True
            if index < block.start and other.is_beside(block):
                return True
    return False


def _governed(
    page: Page, headings: list[_Heading], number: int, regions: list[Region]
) -> tuple[list[Phrase], int]:
    """The phrases under a heading, and the index at which they end."""
    heading, last = headings[number], number
    while last + 1 < len(headings) and _stand_in_a_row(headings[last], headings[last + 1]):
        last += 1
    start, end = headings[last].block.end, headings[last].limit
    for later in range(last + 1, len(headings)):
        other = headings[later]
        if other.block.start >= end:
            break
        if _ends(other, heading) and regions[other.phrase.index] is regions[heading.phrase.index]:
            end = other.box_start if other.box_start >= start else other.block.start
            break
    own, layer = regions[heading.phrase.index], page.tree.elements.layer
    phrases = [
        phrase
        for phrase in page.phrases[start:end]
        if regions[phrase.index] in (own, Region.MENU)
        and phrase.ink[3] > heading.phrase.ink[1]
        and layer[phrase.holders[0]] == layer[heading.phrase.holders[0]]
    ]
    if last > number or (number and _stand_in_a_row(headings[number - 1], heading)):
        x1, _, x2, _ = heading.block.rect
        phrases = [phrase for phrase in phrases if x1 - SLACK <= phrase.ink[0] < x2]
    while phrases and regions[phrases[-1].index] is not own:
        phrases.pop()
    return phrases, end


def _stand_in_a_row(one: _Heading, other: _Heading) -> bool:
    """Whether they head two columns whose text comes after both, as in a grid that is filled row by row."""
    is_next = one.block.end == other.block.start and one.phrase.style == other.phrase.style
    return is_next and one.block.is_beside(other.block)


def _ends(later: _Heading, heading: _Heading) -> bool:
    """Whether a later heading ranks as high. Levels decide, but a plainly smaller heading is a lesser one."""
    if later.level and heading.level:
        is_smaller = later.phrase.style.font_size * settings.LARGER <= heading.phrase.style.font_size
        return later.level < heading.level or (later.level == heading.level and not is_smaller)
    return (*_prominence(later.phrase), bool(later.level)) >= (
        *_prominence(heading.phrase),
        bool(heading.level),
    )
