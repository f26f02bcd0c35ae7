"""The columns that phrases, fields, records and sections have in common."""

from functools import cache, partial
from itertools import pairwise
from typing import Any

from raq2sql.model.folding import text_key
from raq2sql.model.geometry import Rect
from raq2sql.model.snapshot import Columns
from raq2sql.reading.limits import Limits, find_limits
from raq2sql.reading.markdown import flow_order, markdown_of, openings
from raq2sql.reading.page import Phrase, Style
from raq2sql.reading.structure import Reading

Row = dict[str, Any]


def edges(rect: Rect, prefix: str = "") -> Row:
    return {f"{prefix}x1": rect[0], f"{prefix}y1": rect[1], f"{prefix}x2": rect[2], f"{prefix}y2": rect[3]}


class Boxes:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.page = page = reading.page
        self.elements = page.tree.elements
        self.limits = find_limits(reading)
        self.flow = flow_order(reading)
        self.openings = openings(reading, self.flow)
        self.key = cache(text_key)
        self._markdown_of = cache(partial(markdown_of, page))
        written = self.elements.attrs
        self.ids = [attrs.get("id") for attrs in written]
        self.classes = [" ".join(attrs["class"].split()) if "class" in attrs else None for attrs in written]
        self.attrs = [
            {name: value for name, value in attrs.items() if name not in ("id", "class")} if attrs else attrs
            for attrs in written
        ]
        self._attrs_ids: dict[tuple[tuple[str, str], ...], int] = {}

    def attrs_id(self, attrs: dict[str, str]) -> int:
        return self._attrs_ids.setdefault(tuple(attrs.items()), len(self._attrs_ids))

    def attribute_columns(self) -> Columns:
        """Each set of attributes that has been given an id."""
        return {"attrs_id": [*self._attrs_ids.values()], "attrs": [*map(dict, self._attrs_ids)]}

    def common(
        self, text: str | None, rect: Rect, holders: list[int], style: Style, href: str | None, limits: Limits
    ) -> Row:
        """Where the holders' markup disagrees, the innermost wins."""
        elements, (inner, *outer) = self.elements, holders
        tags, id_, classes, attrs = (
            elements.tag[inner],
            self.ids[inner],
            self.classes[inner],
            self.attrs[inner],
        )
        for holder in outer:
            tags += " " + elements.tag[holder]
            id_ = id_ or self.ids[holder]
            if more := self.classes[holder]:
                classes = f"{classes} {more}" if classes else more
            if self.attrs[holder]:
                attrs = self.attrs[holder] | attrs
        return {
            "text": text,
            "text_key": self.key(text or href or elements.src[inner] or ""),
            "x1": rect[0],
            "y1": rect[1],
            "x2": rect[2],
            "y2": rect[3],
            "box_id": inner,
            "table_first": limits.table_first,
            "table_last": limits.table_last,
            "stop_left": limits.stop_left,
            "stop_right": limits.stop_right,
            "stop_above": limits.stop_above,
            "stop_below": limits.stop_below,
            "bold": style.bold,
            "struck": style.struck,
            "font_size": style.font_size,
            "color": style.color,
            "lang": elements.lang[inner],
            "layer": elements.layer[inner],
            "pane": elements.pane[inner],
            "scrolled_out": elements.scrolled_out[inner],
            "tag": elements.tag[inner],
            "tags": tags,
            "id": id_,
            "class": classes,
            "href": href,
            "src": elements.src[inner],
            "attrs_id": self.attrs_id(attrs),
        }

    def of_unit(self, phrases: list[Phrase], rect: Rect, elements: list[int], href: str | None) -> Row:
        """A unit is some phrases, some whole elements, or both."""
        page, tree = self.page, self.page.tree
        if len(phrases) == 1 and len(elements) < 2:  # as nearly every field is
            [only] = phrases
            holders = list(dict.fromkeys(only.holders + elements))
            row = self.common(only.text, rect, holders, only.style, href, self.limits[only.index])
            outer = elements[0] if elements else only.holders[-1]
            row["box_id"], row["last_id"], row["parts_figures"] = outer, tree.last_id[outer], False
            return row
        if phrases:
            main = max(phrases, key=lambda each: len(each.text)).style
            style = main._replace(bold=main.bold and all(each.style.bold for each in phrases))
            limits = self.limits[phrases[0].index]
        else:
            seen, element = self.elements, elements[0]
            style = Style(False, False, seen.font_size[element], seen.color[element])
            limits = Limits(element, element)
        outermost = elements or [phrase.holders[-1] for phrase in phrases]
        holders = elements[:1] or phrases[0].holders
        row = self.common(page.join(phrases) or None, rect, holders, style, href, limits)
        row["box_id"], row["last_id"] = min(outermost), max(tree.last_id[each] for each in outermost)
        row["parts_figures"] = any(
            one.text[-1].isdecimal() and other.text[0].isdecimal() for one, other in pairwise(phrases)
        )
        return row

    def markdown(self, phrases: list[Phrase], text: str | None, href: str | None) -> Row:
        """It is written out only where it is more than the text, or than the text as one link."""
        written = (
            self._markdown_of(phrases[0])
            if len(phrases) == 1
            else "".join(
                self.openings[each.index] * bool(at) + self._markdown_of(each)
                for at, each in enumerate(phrases)
            )
        )
        is_link = bool(href) and written == f"[{text}]({href})"
        return {"is_link": is_link, "other_markdown": None if is_link or written in (text, "") else written}
