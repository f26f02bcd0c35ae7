"""What a page says of itself to programs, as a value for each type and path: Product, offers.price, "12.50".

JSON-LD and microdata have one shape here. A page may describe many things of one type, as a shop does its
other products, so only those that are most plainly the page's own give values.
"""

import html
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from raq2sql.model.folding import fold
from raq2sql.model.seen import Metadata

Item = dict[str, Any]

LONGEST_PATH = 4
MOST_STEPS = 50_000  # from an item to a value, for each type; items that refer to each other multiply them
# What a page lists or mentions under these is never what it is about.
_OTHER_THINGS = frozenset({"isRelatedTo", "isSimilarTo", "isAccessoryOrSparePartFor", "isConsumableFor"})
_STANDS_FOR_AN_ITEM = ("@value", "name", "url")

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|/\*.*?\*/|//[^\n]*|<!--|-->|<!\[CDATA\[|\]\]>", re.S)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.S)
_BAD_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
# Numbers stay as they are written.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=lambda _: None)
_ENTITY = re.compile(r"&#?\w+;")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_PLAIN_AMOUNT = re.compile(r"[$£€]?(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d*?)0*)?")


class Datum(NamedTuple):
    type: str | None  # None for a <meta>, whose name is the path
    path: str
    text: str | None  # None where one of several items has no value


def find_data(metadata: Metadata, titles: Iterable[str]) -> Iterator[Datum]:
    """`titles` are the page's main headings. A path with two different values has a datum for each."""
    for name, contents in metadata.meta.items():
        yield from (Datum(None, name, text) for text in _different(contents))
    roots = [*(each for block in metadata.json_ld for each in _parsed(block)), *metadata.microdata]
    graph = _Graph(roots)
    names = {*map(fold, [*titles, *metadata.meta.get("og:title", [])])}
    for kind, items in graph.own_items(names).items():
        things = {name: graph.values(alike) for name, alike in _by_name(items).items()}
        for path in dict.fromkeys(path for values in things.values() for path in values):
            texts = _different(text for values in things.values() for text in values.get(path, ()))
            yield from (Datum(kind, path, text) for text in texts)
            if len(texts) == 1 and any(name and path not in values for name, values in things.items()):
                yield Datum(kind, path, None)


def _parsed(block: str) -> Iterator[Any]:
    """Pages leave in comments, last commas and line breaks, and run several documents together."""
    text = _LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", _BAD_ESCAPE.sub(r"\1", block)))
    with suppress(ValueError, RecursionError):
        while text := text.lstrip(" \t\r\n;,\ufeff"):
            document, end = _DECODER.raw_decode(text)
            text = text[end:]
            yield document


class _Graph:
    def __init__(self, roots: list[Any]) -> None:
        self.roots = [each for each in _members(roots) if isinstance(each, dict)]
        self.by_id: dict[str, Item] = {}
        waiting = deque(self.roots)
        while waiting:
            item = waiting.popleft()
            if isinstance(identity := item.get("@id"), str) and item.keys() - {"@id", "@type"}:
                self.by_id.setdefault(identity, item)
            waiting += (each for value in item.values() for each in _members(value) if isinstance(each, dict))

    def properties(self, item: Item) -> Iterator[tuple[str, Any]]:
        """Each of its values, with references followed."""
        for name, value in item.items():
            for each in _members(value) if not name.startswith("@") else ():
                is_reference = isinstance(each, dict) and each.keys() <= {"@id", "@type"}
                yield _bare(name), self.by_id.get(str(each.get("@id")), each) if is_reference else each

    def own_items(self, names: set[str]) -> dict[str, list[Item]]:
        """For each type, those named as the page is, or else its main entity, or else the least nested."""
        ranks: dict[int, tuple[bool, bool, int]] = {}
        ranked: dict[str, list[Item]] = defaultdict(list)
        waiting = deque((item, (True, True, 0)) for item in self.roots)
        while waiting:
            item, (is_unnamed, is_aside, depth) = waiting.popleft()
            is_unnamed &= not (depth == 0 and _name_of(item) in names - {""})
            rank = is_unnamed, is_aside and is_unnamed, depth
            if id(item) not in ranks:
                for kind in _types(item):
                    ranked[kind].append(item)
            elif ranks[id(item)] <= rank:
                continue
            ranks[id(item)] = rank
            for name, value in self.properties(item):
                if isinstance(value, dict) and name not in _OTHER_THINGS:
                    is_main = name == "mainEntity"
                    waiting.append((value, (rank[0], False, depth) if is_main else (*rank[:2], depth + 1)))
        best = {kind: min(ranks[id(item)] for item in items) for kind, items in ranked.items()}
        return {
            kind: [each for each in items if ranks[id(each)] == best[kind]] for kind, items in ranked.items()
        }

    def values(self, items: list[Item]) -> dict[str, list[str]]:
        """Shorter paths come first. A length that has too many is left out whole."""
        found: dict[str, list[str]] = defaultdict(list)
        level = {("", id(item)): item for item in items}
        for _ in range(LONGEST_PATH):
            steps = (
                (path + name, value)
                for (path, _), item in level.items()
                for name, value in self.properties(item)
            )
            taken = list(islice(steps, MOST_STEPS))
            if len(taken) == MOST_STEPS:
                break
            for path, value in taken:
                if text := _text_of(value):
                    found[path].append(text)
            level = {(f"{path}.", id(value)): value for path, value in taken if isinstance(value, dict)}
        return found


def _members(value: Any) -> Iterator[Any]:
    """A value, or each of those in a list, a @graph or a @list, however they nest."""
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, list):
            waiting += reversed(each)
        elif isinstance(each, dict) and (inner := [each[key] for key in ("@graph", "@list") if key in each]):
            waiting += inner
            if "@type" in each:
                yield each
        elif each is not None:
            yield each


def _bare(name: str) -> str:
    """A type or property without its vocabulary, as in https://schema.org/Product or schema:name."""
    return _UNSTORABLE.sub("", re.split("[/#:]", name.strip().rstrip("/"))[-1])


def _types(item: Item) -> list[str]:
    kinds = (_bare(each) for each in _members(item.get("@type")) if isinstance(each, str))
    return list(dict.fromkeys(kind[:1].upper() + kind[1:] for kind in kinds if kind))


def _text_of(value: Any) -> str:
    """One page gives a brand as "Acme" and another as {"name": "Acme"}."""
    if isinstance(value, dict):
        keys = _STANDS_FOR_AN_ITEM if value.keys() - {"@id", "@type"} else ("@id",)
        value = next((value[key] for key in keys if isinstance(value.get(key), str | bool)), "")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return " ".join(_UNSTORABLE.sub("", _ENTITY.sub(lambda found: html.unescape(found[0]), text)).split())


def _name_of(item: Item) -> str:
    return fold(_text_of(next(_members([item.get("name"), item.get("headline")]), "")))


def _by_name(items: list[Item]) -> dict[str, list[Item]]:
    """Items of one name describe one thing, as when a shop and its review widget each write a block."""
    groups: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        groups[_name_of(item)].append(item)
    return groups


def _different(texts: Iterable[str]) -> list[str]:
    """JSON-LD may have 12.5 or InStock where microdata has $12.50 or http://schema.org/InStock."""
    first: dict[str, str] = {}
    for text in filter(None, texts):
        amount = _PLAIN_AMOUNT.fullmatch(text)
        key = f"{amount[1].replace(',', '')}.{amount[2] or ''}" if amount else text
        first.setdefault(re.sub(r"^https?://(schema\.org/)?", "", key), text)
    return list(first.values())
