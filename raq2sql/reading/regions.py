"""Tell a page's content from the menus, sidebars, header and footer around it. When unsure, it is content."""

import re
from collections.abc import Iterator
from itertools import pairwise

from raq2sql.model.geometry import SLACK
from raq2sql.reading.blocks import Block, overlap
from raq2sql.reading.page import LARGER, SHORT_LINK, Page, Phrase
from raq2sql.reading.structure import Region

LARGEST_MARGIN = 0.6  # of the page's text; what holds more is content, whatever its markup says
WIDEST_SIDEBAR = 0.55  # of the width of the column beside it
NARROWEST_CONTENT = 1 / 3  # of the page's width
SIDEBAR_LINKS = 0.6  # the least share of its text that is links
MARGIN_LINKS = 0.5  # the same for a header
FOOTER_LINKS = 0.3  # and for a footer
FOOTER_LOOKS = 0.4  # It shares less than this of its looks with the content.
FOOTER_LINES = 12  # A copyright notice is sought in the last lines of the page.
FOOTER_LETTERS = 800  # the most plain text that a footer with no markup has
LONGEST_HEADER_TEXT = 70  # in letters; longer plain text starts the content
FEWEST_MENU_LINKS = 3
MENU_LINKS = 0.85

_LANDMARKS = {
    **dict.fromkeys(("nav", "navigation", "menu", "menubar", "tablist"), Region.MENU),
    **dict.fromkeys(("header", "banner", "footer", "contentinfo"), Region.MARGIN),
    **dict.fromkeys(("aside", "complementary"), Region.SIDEBAR),
}
_OVERRIDING = [Region.PANEL, Region.MENU, Region.SIDEBAR, Region.MARGIN]  # A footer's menu is footer.
_ARTICLES = frozenset({"main", "article", "section", "li", "figure", "blockquote"})
_COPYRIGHT = re.compile(r"©|\bcopyright\b(?!:| date| year)|all rights reserved", re.IGNORECASE)

_PRICE = re.compile(r"[$€£¥₹] ?[1-9]|[1-9][\d.,]* ?€")

Found = Iterator[tuple[Block, Region]]


def find_regions(page: Page) -> list[Region]:
    """The region of each of the page's phrases."""
    regions = [Region.CONTENT] * len(page.phrases)
    if not page.blocks.branches:
        return regions
    title = _title(page)
    most = LARGEST_MARGIN * page.blocks.branches[0].letters
    steps = _menus, _sidebars, _header, _footer, _landmarks, _overlays
    found = [each for find in steps for each in find(page, title)]
    for block, region in sorted(found, key=lambda each: _OVERRIDING.index(each[1])):
        if block.letters <= most or region is Region.MENU:
            regions[block.start : block.end] = [region] * block.size
    return regions


def _title(page: Page) -> Phrase | None:
    """The phrase that names the page: a first-level heading, or else the largest text that is no link."""
    elements = page.tree.elements
    sizes = sorted(phrase.style.font_size for phrase in page.phrases)
    large = LARGER * sizes[len(sizes) // 2]
    candidates = (
        phrase
        for phrase in page.phrases
        if phrase.style.font_size >= large and not phrase.href and not elements.layer[phrase.holders[0]]
    )
    return max(candidates, key=lambda each: (page.has_tag(each, {"h1"}), each.style.prominence), default=None)


def _menus(page: Page, title: Phrase | None) -> Found:
    """Short links side by side on a line, unless they are a label's value or one of many like rows."""
    for block in page.blocks.branches:
        if not _is_short_links(block):
            continue
        first, last = page.phrases[block.start], page.phrases[block.end - 1]
        if first.ends_in_colon or last.ink[1] >= first.ink[3] - SLACK:
            continue
        before = page.blocks.leaves[block.start - 1]
        is_value = block.start > 0 and before.is_beside(block) and not before.linked_letters
        is_headings = page.tree.elements.tag[page.tree.cell[first.holders[0]]] == "th"
        is_row = any(
            (each.size, each.looks) == (block.size, block.looks) for each in page.blocks.neighbours(block)
        )
        if not (is_value or is_headings or is_row):
            yield block, Region.MENU


def _is_short_links(block: Block) -> bool:
    return (
        block.size >= FEWEST_MENU_LINKS
        and block.link_share >= MENU_LINKS
        and block.letters <= SHORT_LINK * block.size
    )


def _trunk(page: Page, title: Phrase | None) -> Iterator[tuple[Block, Block]]:
    """Each block on the way down to the content, with its child that has most of its text."""
    block = page.blocks.branches[0]
    while block.children:
        # Links count for less, since a long menu may have more text than the page that it is on.
        main = max(block.children, key=lambda child: 4 * child.letters - 3 * child.linked_letters)
        yield block, main
        if title and block.holds(title) and not main.holds(title) and 2 * main.letters < block.letters:
            return
        block = main


def _sidebars(page: Page, title: Phrase | None) -> Found:
    """Narrow columns beside the content."""
    for block, main in _trunk(page, title):
        for child in block.children if main.width > NARROWEST_CONTENT * page.blocks.branches[0].width else ():
            is_narrow = child.width <= WIDEST_SIDEBAR * main.width and child.size >= FEWEST_MENU_LINKS
            if is_narrow and child.is_beside(main) and not (title and child.holds(title)):
                if child.link_share >= SIDEBAR_LINKS and not _has_labels(page, child):
                    yield child, Region.SIDEBAR
                elif title and main.holds(title):
                    yield child, Region.PANEL


def _has_labels(page: Page, block: Block) -> bool:
    """Whether it has labelled values, as a box of facts does even if all the values are links."""
    phrases = page.phrases[block.start : block.end]
    labels = sum(
        (not phrase.href and (phrase.ends_in_colon or phrase.beside is following)) or phrase.is_divided
        for phrase, following in pairwise(phrases)
    )
    return 5 * labels >= block.size


def _header(page: Page, title: Phrase | None) -> Found:
    """Blocks of short links that come before the page's title and its first long text, and stand above."""
    if title is None:
        return
    layer = page.tree.elements.layer
    texts = (each for each in page.phrases if not each.href and not layer[each.holders[0]])
    start = next(each for each in texts if each is title or len(each.text) > LONGEST_HEADER_TEXT)
    inner = page.blocks.leaves[start.index]
    while inner.parent and 2 * start.index < len(page.phrases):
        for child in inner.parent.children:
            if child is inner:
                break
            if child.ink[3] <= start.ink[1] and _is_margin(page, child):
                yield child, Region.MARGIN
        inner = inner.parent


def _is_margin(page: Page, block: Block) -> bool:
    return (
        block.size >= FEWEST_MENU_LINKS
        and block.link_share >= MARGIN_LINKS
        and block.letters <= SHORT_LINK * block.size
        and not _has_labels(page, block)
        and not any(
            _PRICE.search(each.text) for each in page.phrases[block.start : block.end] if not each.href
        )
    )


def _footer(page: Page, title: Phrase | None) -> Found:
    """A copyright notice at the foot with the links around it, and bands of links across the page's end."""
    whole, layer = page.blocks.branches[0], page.tree.elements.layer

    def is_slight(block: Block) -> bool:
        is_content = (title and block.holds(title)) or 2 * block.letters > whole.letters
        return not is_content and block.letters - block.linked_letters <= FOOTER_LETTERS

    lines = [line for line in page.lines if not layer[line[0].holders[0]]]
    foot = (phrase for line in lines[-FOOTER_LINES:] for phrase in line)
    notice = next((phrase for phrase in foot if _COPYRIGHT.search(phrase.text)), None)
    top, start = whole.ink[3], whole.end
    if notice and notice is not title:
        block = page.blocks.leaves[notice.index]
        while block.parent and is_slight(block.parent) and not _has_labels(page, block.parent):
            block = block.parent
        yield block, Region.MARGIN
        top, start = block.ink[1], block.start
    for block, main in _trunk(page, title):
        for child in reversed(block.children[block.children.index(main) + 1 :]):
            is_under_notice = child.ink[1] >= top and child.start >= start
            is_band = child.boxed and child.width >= whole.width - SLACK and child.ink[1] >= main.ink[3]
            is_unlike = overlap(child.looks, main.looks) < FOOTER_LOOKS
            is_links = child.link_share >= FOOTER_LINKS
            if is_slight(child) and is_links and (is_under_notice or (is_band and is_unlike)):
                yield child, Region.MARGIN
            elif child.start < start and not layer[page.phrases[child.start].holders[0]]:
                return
        if any(page.tree.elements.tag[element] in _ARTICLES for element in main.elements):
            return


def _landmarks(page: Page, title: Phrase | None) -> Found:
    """What the markup names, unless it is an article's or a card's header or footer."""
    elements, most = page.tree.elements, LARGEST_MARGIN * page.blocks.branches[0].letters
    article_end = 0
    for block in sorted(page.blocks.branches + page.blocks.leaves, key=lambda each: each.start):
        for element in reversed(block.elements):
            name = elements.attrs[element].get("role") or elements.tag[element]
            if name in _ARTICLES and block.parent:
                article_end = max(article_end, block.end)
            region = _LANDMARKS.get(name)
            if region is None or (
                name in ("header", "footer") and (block.start < article_end or _is_inner(page, block))
            ):
                continue
            is_links = block.link_share >= MARGIN_LINKS
            if region is Region.SIDEBAR and (not is_links or _has_labels(page, block)):
                region, is_links = Region.PANEL, False
            if is_links or not (block.letters > most or (title and block.holds(title))):
                yield block, region


def _is_inner(page: Page, block: Block) -> bool:
    """Whether it is part of a card or a box: of something small in the midst of the page."""
    whole, outer = page.blocks.branches[0], block.parent or block
    return 2 * outer.letters < whole.letters and outer.start > 0 and outer.end < whole.end


def _overlays(page: Page, title: Phrase | None) -> Found:
    layer = page.tree.elements.layer
    leaves = [leaf for leaf in page.blocks.leaves if layer[page.phrases[leaf.start].holders[0]]]
    if sum(leaf.letters for leaf in leaves) < page.blocks.branches[0].letters:
        yield from ((leaf, Region.MARGIN) for leaf in leaves)
