"""Find the headings of a page, and what each of them governs."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from raq2sql.model.geometry import SLACK, Rect, union
from raq2sql.model.seen import Gap
from raq2sql.reading.blocks import Block
from raq2sql.reading.marks import COLONS, is_figure
from raq2sql.reading.page import LARGER, PARAGRAPH, Page, Phrase
from raq2sql.reading.scoring import score
from raq2sql.reading.structure import Region, RowKind, Section, Table
from raq2sql.reading.tree import CONTROLS, HEADINGS, PICTURES

HEADING = {  # Whether a phrase is a heading by its look.
    "always": -0.95,
    "larger": 1.2,  # than the page's running text
    "bold": 1.1,
    "capitals": 0.5,
    "underlined": 0.5,
    "colon": 0.5,
    "coloured": 0.5,
    "banded": 1.1,  # it has a background of its own, across what follows
    "introduces": 0.6,  # items or a paragraph follow
    "shares_line": -1.5,
    "sentence": -0.8,
    "figure": -1.5,
    "long": -1.5,
    "no_lesser_text_follows": -1.5,
    "item": -0.8,
    "control": -1.5,
    "among_labels": -1.5,
}
GREY = 80  # the widest spread of a colour's red, green and blue, of 255
LONGEST_ABBREVIATION = 4
LONGEST_SUBTITLE = 200  # the letters that a heading's own wrapper may hold besides it
LONGEST_OVERLINE = 60  # the letters over a card's heading that belong to the card
MOST_SUBTITLES = 2  # and as phrases
MOST_HEADING_PHRASES = 4
COLUMN_LINES = 2.5  # Text beside a heading is a column from this height on.

_LEVELS = {tag: int(tag[1]) for tag in HEADINGS}
_NO_LEVEL = 0
_CLOSED = frozenset(
    {"dl", "section", "article", "details", "fieldset", "li", "aside", "nav", "main", "figure", "table"}
)


@dataclass(slots=True, eq=False)
class _Heading:
    phrase: Phrase
    block: Block  # all of it, with any count or "edit" link that its element holds
    level: int  # from 1 to 6 where the markup gives one
    box: Block = field(init=False)  # the column or box that it stands in


def find_sections(page: Page, tables: list[Table], regions: list[Region]) -> list[Section]:
    """The page's sections in reading order."""
    headings = _headings(page, tables)
    by_start = {heading.block.start: heading for heading in headings}
    for heading in headings:
        heading.box = _box(page, heading, by_start)
    pictures = [
        element for element, tag in enumerate(page.tree.elements.tag) if tag in PICTURES and tag != "hr"
    ]
    sections, open_ends = [], list[int]()
    for number, heading in enumerate(headings):
        phrases, end = _governed(page, headings, number, regions)
        if not (number and _stand_in_a_row(headings[number - 1], heading)):
            open_ends = [other for other in open_ends if other > heading.block.start] + [end]
        x1, _, x2, y2 = heading.phrase.ink
        rect = (
            union([*_rects(page, phrases), *_pictures(page, heading, phrases[-1], end, pictures)])
            if phrases
            else (x1, y2, x2, y2 + 1)
        )
        sections.append(Section(heading.phrase, phrases, rect, len(open_ends)))
    return sorted(sections, key=lambda section: page.places[section.heading.index])


def _rects(page: Page, phrases: list[Phrase]) -> Iterator[Rect]:
    """Those of the largest blocks that the phrases fill, so that a section has its records inside it."""
    at = 0
    while at < len(phrases):
        block = page.blocks.leaves[phrases[at].index]
        while (outer := block.parent) and outer.start == block.start:
            if at + outer.size > len(phrases) or phrases[at + outer.size - 1].index != outer.end - 1:
                break
            block = outer
        yield block.rect if block.children or block.boxed else union([phrases[at].slot, block.ink])
        at += block.size


def _pictures(page: Page, heading: _Heading, last: Phrase, end: int, pictures: list[int]) -> list[Rect]:
    """The pictures from a heading to the end of its section, which may come after its last phrase."""
    tree, stop = page.tree, last.holders[0]
    if last.index + 1 == end == heading.box.end and heading.box.elements:
        stop = tree.last_id[heading.box.elements[-1]] + 1
    elif last.index + 1 == end < len(page.phrases):
        following = page.blocks.leaves[end]
        while following.parent and following.parent.start == end:
            following = following.parent
        stop = max([stop, *following.elements[-1:]])
    own = pictures[bisect_right(pictures, heading.phrase.holders[0]) : bisect_left(pictures, stop)]
    layer, top = tree.elements.layer, heading.phrase.ink[3]
    return [
        tree.rect(each)
        for each in own
        if tree.elements.y1[each] >= top and layer[each] == layer[last.holders[0]]
    ]


def _headings(page: Page, tables: list[Table]) -> list[_Heading]:
    in_cells = {
        phrase.index
        for table in tables
        for cell in table.cells
        if table.rows[cell.row] is not RowKind.TITLE
        for phrase in cell.phrases
        if table.rows[cell.row] is RowKind.HEADING or not page.has_tag(phrase, HEADINGS)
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
        elif score(HEADING, _heading_features(page, phrase, usual_size)) > 0:
            headings.append(_Heading(phrase, leaf, _NO_LEVEL))
    return headings


def _marked_up(page: Page) -> dict[int, tuple[Block, int]]:
    """The blocks that markup calls headings, with their levels, by their first phrase."""
    elements, found = page.tree.elements, dict[int, tuple[Block, int]]()
    for block in page.blocks.leaves + page.blocks.branches:
        for element in block.elements if block.size <= MOST_HEADING_PHRASES else ():
            tag, attrs = elements.tag[element], elements.attrs[element]
            if attrs.get("role") == "heading":
                found[block.start] = block, _LEVELS.get(f"h{attrs.get('aria-level')}", _LEVELS.get(tag, 2))
            elif tag in _LEVELS:
                found[block.start] = block, _LEVELS[tag]
            elif tag in ("summary", "legend", "caption") or _opens_panel(attrs):
                found.setdefault(block.start, (block, _NO_LEVEL))
    return found


def _opens_panel(attrs: dict[str, str]) -> bool:
    return "aria-expanded" in attrs and "aria-haspopup" not in attrs and attrs.get("role") != "combobox"


def _heading_features(page: Page, phrase: Phrase, usual_size: float) -> dict[str, float]:
    """The evidence that a phrase is a heading by its look; none if nothing sets it off."""
    text, style, index = phrase.text, phrase.style, phrase.index
    larger = style.font_size >= LARGER * usual_size
    capitals, colon = text.isupper(), text.endswith(COLONS)
    following = page.after(phrase)
    while larger and following and following.style == style and following.ink[1] == phrase.ink[1]:
        following = page.after(following)
    bold = style.bold or page.has_tag(phrase, {"b", "strong"})
    if not following:
        return {}
    leaves, background = page.blocks.leaves, page.tree.elements.background
    coloured = not phrase.href and style.color != following.style.color and _has_hue(style.color)
    box = leaves[index]
    is_wide = box.width >= max(leaves[index + 1].width, 2 * (box.ink[2] - box.ink[0]))
    banded = is_wide and bool(background[phrase.slot_box]) and not (leaves[index + 1].boxed or phrase.href)
    if not (larger or bold or capitals or colon or coloured or banded):
        return {}
    leaf, before, after = leaves[index], leaves[index - 1], leaves[following.index]
    while after.parent and after.parent.start == after.start and not after.marked:
        after = after.parent
    # A label has its value beside it, but a heading in a column of its own has a taller block there.
    is_column = larger and after.ink[3] - after.ink[1] > COLUMN_LINES * following.line_height
    has_value = leaf.is_beside(leaves[following.index]) and not is_column and not (larger and following.href)
    is_value = leaf.is_beside(before) and leaf.parent is before.parent and leaf.looks != before.looks
    stands_out = (round(style.font_size), bold, _is_upright(page, phrase), capitals) > (
        *following.style.prominence,
        _is_upright(page, following) or not bold,
        following.text.isupper(),
    )
    is_as_loud = style.prominence >= following.style.prominence
    return {
        "larger": larger,
        "bold": bold,
        "capitals": capitals,
        "underlined": page.tree.elements.underlined[phrase.holders[0]] and not phrase.href,
        "colon": colon,
        "coloured": coloured,
        "banded": banded,
        "introduces": (bool(after.marked) or len(following.text) > PARAGRAPH) and not leaf.marked,
        "shares_line": has_value or is_value,
        "sentence": text.endswith((".", "!", ","))
        or (phrase.is_divided and bool(phrase.label or not style.bold)),
        "figure": is_figure(text) and not text.isdigit(),
        "long": len(text) > PARAGRAPH,
        "no_lesser_text_follows": not (stands_out or colon or (is_as_loud and (coloured or banded))),
        "item": bool(leaf.marked),
        "control": page.has_tag(phrase, CONTROLS),
        "among_labels": colon and page.gaps[phrase.first] == Gap.LINE and page.phrases[index - 1].is_divided,
    }


def _is_upright(page: Page, phrase: Phrase) -> bool:
    return not page.tree.elements.italic[page.tree.runs.box_id[phrase.first]]


def _has_hue(color: str) -> bool:
    channels = bytes.fromhex(color[1:])
    return max(channels) - min(channels) > GREY


def _box(page: Page, heading: _Heading, by_start: dict[int, _Heading]) -> Block:
    """The column or box that the heading stands in. A wrapper with little else in it is neither."""
    block, start, elements = heading.block, heading.block.end, page.tree.elements
    if any(elements.attrs[element].get("aria-expanded") == "false" for element in block.elements):
        return block
    while block.parent:
        rest = page.blocks.leaves[start : min(block.end, start + MOST_SUBTITLES + 1)]
        under = [leaf for leaf in rest if not leaf.is_beside(heading.block)]
        if any(elements.tag[element] == "details" for element in block.elements):
            break
        if len(rest) > MOST_SUBTITLES and (under or block.size > MOST_HEADING_PHRASES):
            break
        if sum(leaf.letters for leaf in rest) > LONGEST_SUBTITLE:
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
    for other in page.blocks.neighbours(block):
        peer = by_start.get(other.start + heading.block.start - block.start)
        if peer and peer.phrase.style == heading.phrase.style:
            return True
        if other.start < block.start and other.is_beside(block):
            return True
    return False


def _governed(
    page: Page, headings: list[_Heading], number: int, regions: list[Region]
) -> tuple[list[Phrase], int]:
    """The phrases under a heading, and the index at which they end."""
    heading, last = headings[number], number
    while last + 1 < len(headings) and _stand_in_a_row(headings[last], headings[last + 1]):
        last += 1
    start, end = headings[last].block.end, headings[last].box.end
    for later in range(last + 1, len(headings)):
        other = headings[later]
        if other.block.start >= end:
            break
        if _ends(page, other, heading) and regions[other.phrase.index] is regions[heading.phrase.index]:
            # A date or a tag over the heading of a card belongs to that card.
            over = page.phrases[
                other.box.start : min(other.block.start, other.box.start + MOST_HEADING_PHRASES)
            ]
            is_slight = sum(len(each.text) for each in over) <= LONGEST_OVERLINE
            is_few = len(over) < MOST_HEADING_PHRASES
            end = other.box.start if other.box.start >= start and is_slight and is_few else other.block.start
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
    # A link on the heading's own line, such as "See all", is not what it heads.
    if (
        len(phrases) > 1
        and phrases[0].href
        and heading.block.parent
        and heading.block.parent.end == start + 1
    ):
        phrases = phrases[page.blocks.leaves[start].is_beside(heading.block) :]
    return phrases, end


def _stand_in_a_row(one: _Heading, other: _Heading) -> bool:
    """Whether they head two columns whose text comes after both, as in a grid that is filled row by row."""
    is_next = one.block.end == other.block.start and one.phrase.style == other.phrase.style
    return is_next and one.block.is_beside(other.block)


def _ends(page: Page, later: _Heading, heading: _Heading) -> bool:
    """Whether a later heading ranks as high. Levels decide, but a plainly smaller heading is a lesser one."""
    if later.level and heading.level:
        is_smaller = heading.phrase.style.is_larger(later.phrase.style)
        return later.level < heading.level or (later.level == heading.level and not is_smaller)
    ours, theirs = heading.phrase, later.phrase
    in_capitals = ours.text.isupper() and len(ours.text) > LONGEST_ABBREVIATION
    return (theirs.style.prominence, _is_upright(page, theirs), theirs.text.isupper()) >= (
        ours.style.prominence,
        _is_upright(page, ours),
        in_capitals,
    )
