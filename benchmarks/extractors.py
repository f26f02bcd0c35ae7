"""The HTML extractors that the speed benchmark compares with, and what each is asked.

A labelled value is found as a scraper would find it: by the element that holds the label and the value,
and then the text after the label. Selectors are compiled once, and name the nearest class or id.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product

import frostwork
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

Extractor = Callable[[bytes], list[str | None]]

_PARSER = etree.HTMLParser(encoding="utf-8")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*")


@dataclass(frozen=True)
class Field:
    label: str
    tag: str  # of the element whose own text is the label
    levels: int  # from there up to the element that also holds the value
    holder: str  # a CSS path to that element


def value_after(label: str, texts: Iterable[str]) -> str | None:
    pieces = (" ".join(text.split()) for text in texts)
    for piece in pieces:
        if piece == label or piece.startswith((f"{label}:", f"{label} :")):
            rest = piece[len(label) :].lstrip(": ")
            return rest or next(filter(None, (each.lstrip(": ") for each in pieces)), None)
    return None


def find_field(html: bytes, label: str, value: str) -> Field | None:
    """Where a label and its value stand in one page's markup."""
    elements = etree.fromstring(html, _PARSER).xpath("//*[text()[contains(., $label)]]", label=label)
    for levels, element in product(range(4), elements):
        holder = [element, *element.iterancestors()][: levels + 1][-1]
        if value_after(label, holder.itertext()) == value:
            return Field(label, element.tag, levels, _css_path(holder))
    return None


def _css_path(element: etree._Element) -> str:
    steps = []
    for each in (element, *element.iterancestors()):
        marks = [("#", each.get("id", "")), *((".", name) for name in each.get("class", "").split())]
        mark = next((sign + name for sign, name in marks if _PLAIN_NAME.fullmatch(name)), "")
        steps.append(each.tag + mark)
        if mark:
            break
    return " > ".join(reversed(steps))


def _frostwork(selectors: list[str]) -> Callable[[bytes], list[list[str]]]:
    page = frostwork.Page()
    for number, selector in enumerate(selectors):
        page.field_all(str(number), selector)
    return lambda html: list(page.extract(html, "utf-8").to_dict().values())


def labelled(fields: list[Field]) -> dict[str, Extractor]:
    scan = _frostwork([f'{field.holder}:contains("{field.label}") ::text' for field in fields])

    def with_frostwork(html: bytes) -> list[str | None]:
        return [value_after(field.label, texts) for field, texts in zip(fields, scan(html), strict=True)]

    def with_selectolax(html: bytes) -> list[str | None]:
        tree = LexborHTMLParser(html)

        def texts(field: Field) -> Iterable[str]:
            for node in tree.css(f'{field.tag}:lexbor-contains("{field.label}")'):
                for _ in range(field.levels):
                    node = node.parent
                yield from node.text(separator="\0").split("\0")

        return [value_after(field.label, texts(field)) for field in fields]

    return {"frostwork": with_frostwork, "selectolax": with_selectolax}


def _from_table(css: str, pick: Callable[[list[str]], list[str | None]]) -> dict[str, Extractor]:
    scan = _frostwork([f"{css}::text"])
    return {
        "frostwork": lambda html: pick(scan(html)[0]),
        "selectolax": lambda html: pick([node.text() for node in LexborHTMLParser(html).css(css)]),
    }


def whole_table() -> dict[str, Extractor]:
    return _from_table("table.expression td", list)


def table_column() -> dict[str, Extractor]:
    return _from_table("table.expression td:first-child", list)


def table_cell() -> dict[str, Extractor]:
    return _from_table("table.expression td", lambda cells: [cells[cells.index("mouth:") + 1]])


def names_and_links() -> dict[str, Extractor]:
    css = "ul.also a"
    scan = _frostwork([f"{css}::text", f"{css}::attr(href)"])
    return {
        "frostwork": lambda html: [each for pair in zip(*scan(html), strict=True) for each in pair],
        "selectolax": lambda html: [
            each
            for node in LexborHTMLParser(html).css(css)
            for each in (node.text(), node.attributes["href"])
        ],
    }
