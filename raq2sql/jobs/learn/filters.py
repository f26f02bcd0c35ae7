"""The filters that describe a box, from its shape and style down to its markup."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urlsplit

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.finding import Sighting, loose
from raq2sql.jobs.learn.patterns import escaped, text_tests
from raq2sql.jobs.learn.rules import Filter, Filters
from raq2sql.jobs.learn.site import HEADINGS, Site
from raq2sql.jobs.learn.view import View

MARKUP = 4.0
# Tags that say what a thing is, and so tend to outlive the layout around them.
_MEANINGFUL = {"h1": 0.2, "img": 0.3, "a": 0.6, "time": 0.8, "address": 0.8, "article": 1.5, "main": 1.5}
_MEANINGFUL |= dict.fromkeys(HEADINGS[1:], 0.6) | {"li": 1.5, "p": 1.8, "caption": 1.8}
_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "role", "rel")


def style_filters(box: Box) -> Iterator[Filter]:
    yield Filter("bold", "is", box.bold, 0.4 if box.bold else 0.6)
    size = box.font_size
    yield Filter("font_size", "=", int(size) if size == int(size) else size, 0.7)
    yield Filter("color", "=", box.color, 0.9)
    yield Filter("struck", "is", box.struck, 0.5)
    if box.is_text:
        yield Filter("href", "has", bool(box.href), 0.5 if box.href else 0.8)


def markup_filters(box: Box) -> Iterator[Filter]:
    for tag in dict.fromkeys(box.tags.split()):
        if tag not in ("html", "body"):
            yield Filter("tag", "=", tag, _MEANINGFUL.get(tag, MARKUP - 0.5))
    for name in _NAMING_ATTRIBUTES:
        if (value := box.attrs.get(name)) and value.isprintable():
            yield Filter(f"@{name}", "=", value, 2.0 if name == "itemprop" else MARKUP - 0.5)
    names = [("class", word) for word in (getattr(box, "class") or "").split()[:6]] + [("id", box.id)]
    for name, word in names:
        if word and word.isprintable():
            # Digits mark a name made by a machine, or for one record.
            yield Filter(name, "=", word, MARKUP + bool(re.search(r"\d", word)))


def address_filters(box: Box) -> Iterator[Filter]:
    """The kind of file that it links to, or the part of the site."""
    for name in ("href", "src"):
        try:
            address = urlsplit(getattr(box, name) or "")
        except ValueError:
            continue
        if address.scheme in ("mailto", "tel"):
            yield Filter(name, "~", f"^{address.scheme}:", 0.3)
        if kind := re.search(r"\.([a-zA-Z]\w{1,3})$", address.path):
            yield Filter(name, "~", rf"(?i)\.{kind[1].lower()}\b", 1.0)
        if address.scheme != "file":
            for folder in address.path.split("/")[1:-1][:3]:
                if re.fullmatch(r"[A-Za-z_-]{2,}", folder):
                    yield Filter(name, "~", f"/{escaped(folder)}/", 1.4)


def describing(site: Site, box: Box, seen: Iterable[Sighting]) -> list[Filter]:
    found = [*style_filters(box), *markup_filters(box), *address_filters(box)]
    # Addresses, ids and classes often spell out the value, as in /ana-ruiz/.
    found = [
        each
        for each in found
        if each.name == "tag" or not site.quotes_a_value(re.sub(r"[/_-]", " ", str(each.value)))
    ]
    for each in [each for each in seen if each.source == "text"] or [
        Sighting("text", box.text, 0, len(box.text))
    ]:
        for cost, pattern in text_tests(each) if box.text else ():
            if not quotes_a_value(site, pattern):
                # One page can't show that the words around a value are always there.
                doubt = (len(site.views) == 1 and not each.is_whole) * (0.3 if pattern[0] == "^" else 1.0)
                found.append(Filter("text", "~", pattern, cost + doubt))
    return list({each[:3]: each for each in sorted(found, key=lambda each: -each.cost)}.values())[::-1]


def quotes_a_value(site: Site, pattern: str) -> bool:
    """Whether a pattern spells out an example's value, or a good part of one."""
    literals = [
        each.replace("\\", "").strip() for each in re.split(r"\\p?[A-Za-z]|(?<!\\)[][(){}|^$*+?.:]", pattern)
    ]
    return any(
        site.quotes_a_value(each) or (len(each) > 5 and any(loose(each) in value for value in site.values))
        for each in literals
        if len(each) > 2
    )


def combinations(
    view: View, is_text: bool, filters: list[Filter], is_common: Callable[[Filters], bool]
) -> list[Filters]:
    """Up to three filters, of which each narrows the others; for each set of boxes, the cheapest few."""
    found: list[Filters] = [()]
    level: list[tuple[Filters, int]] = [((), 0)]
    filters = [each for each in filters if is_common((each,))]
    for _ in range(3):
        grown = []
        for chosen, start in level:
            count = len(view.passing(is_text, chosen))
            for index, each in enumerate(filters[start:], start):
                more = (*chosen, each)
                if each.name == "text" and any(other.name == "text" for other in chosen):
                    continue
                if sum(other.cost for other in more) > 2 * MARKUP:
                    break
                narrowed = len(view.passing(is_text, more))
                if narrowed < count and is_common(more):
                    found.append(more)
                    if narrowed > 1:
                        grown.append((more, index + 1))
        level = grown
    return found
