"""Turn what the browser saw into the rows that a store keeps."""

from hashlib import blake2b
from itertools import accumulate
from typing import Any

import orjson

from raq2sql.model.folding import keys_of_stretches, text_key
from raq2sql.model.seen import Gap, Seen
from raq2sql.model.snapshot import Columns, Kind, Layout
from raq2sql.reading.empties import find_empty_places
from raq2sql.reading.fences import find_fences
from raq2sql.reading.labels import mark_labels
from raq2sql.reading.page import Phrase
from raq2sql.reading.phrases import find_phrases
from raq2sql.reading.phrases.order import add_places
from raq2sql.reading.phrases.text import Text
from raq2sql.reading.reach import Tables
from raq2sql.reading.tree import Tree

_AS_SEEN = (
    *("parent", "tag", "display", "x1", "y1", "x2", "y2", "bold", "struck", "font_size", "color", "rtl"),
    *("lang", "layer", "pane", "scrolled_out", "href", "src"),
)
_READING_COLUMNS = (
    *("phrase_id", "kind", "whole_id", "line", "box_id", "text", "text_key", "label", "look"),
    *("x1", "y1", "x2", "y2", "slot_x1", "slot_y1", "slot_x2", "slot_y2"),
    *("left_x", "left_y1", "left_y2", "right_x", "right_y1", "right_y2", "table_first", "table_last"),
    *("bold", "struck", "font_size", "color", "tag", "tags", "id", "class", "href", "src", "attrs"),
)


def read_layout(seen: Seen) -> Layout:
    return _Rows(seen).layout()


class _Rows:
    def __init__(self, seen: Seen) -> None:
        self.seen = seen
        self.tree = Tree(seen)
        self.text = Text(self.tree)
        texts, gaps = self.text.texts, self.text.gaps
        pieces = [f" {text}" if gap else text for text, gap in zip(texts, gaps, strict=True)]
        pieces[:1] = texts[:1]
        self.bytes = "".join(pieces).encode()
        self.ends = list(accumulate(len(piece.encode()) for piece in pieces))
        self.starts = [end - len(text.encode()) for end, text in zip(self.ends, texts, strict=True)]
        self.stretches = list(zip(self.tree.first_run, self.tree.last_run, strict=True))
        self.keys = keys_of_stretches(pieces, set(self.stretches))

    def layout(self) -> Layout:
        tree = self.tree
        page = find_phrases(self.text)
        phrases, lines = page.phrases, page.lines
        mark_labels(tree, phrases)
        empties = find_empty_places(tree, phrases)
        add_places(tree, lines, empties + find_fences(tree, phrases, empties))
        tables = Tables(tree)
        table_of_run = {phrase.first: tables.under(phrase) for phrase in phrases}
        elements = self._elements(table_of_run)
        digest = blake2b(orjson.dumps(self.seen), digest_size=16).hexdigest()
        return Layout(
            digest, self.bytes, elements, self._runs(), self._readings(lines, table_of_run, elements)
        )

    def _elements(self, table_of_run: dict[int, tuple[int, int]]) -> Columns:
        tree, seen = self.tree, self.seen.elements
        spans = [
            (self.starts[first], self.ends[last]) if last >= 0 else (0, 0) for first, last in self.stretches
        ]
        texts = self.text.texts
        partings = list(
            accumulate(
                gap >= Gap.LINE and run > 0 and texts[run - 1][-1:].isdecimal() and texts[run][:1].isdecimal()
                for run, gap in enumerate(self.text.gaps)
            )
        )
        tables = [
            (last >= 0 and table_of_run.get(first)) or (box, box)
            for box, (first, last) in enumerate(self.stretches)
        ]
        return {
            **{name: getattr(seen, name) for name in _AS_SEEN},
            "box_id": list(range(tree.size)),
            "last_id": tree.last_id,
            "twin_id": self._twins(spans),
            "text_start": [start for start, _ in spans],
            "text_length": [end - start for start, end in spans],
            "text_key": [self.keys[stretch] for stretch in self.stretches],
            "parts_figures": [
                last >= 0 and partings[last] > partings[first] for first, last in self.stretches
            ],
            "table_first": [first for first, _ in tables],
            "table_last": [last for _, last in tables],
            "id": [attrs.get("id") for attrs in seen.attrs],
            "class": [" ".join(attrs["class"].split()) if "class" in attrs else None for attrs in seen.attrs],
            "attrs": [
                {name: value for name, value in attrs.items() if name not in ("id", "class")}
                if "id" in attrs or "class" in attrs
                else attrs
                for attrs in seen.attrs
            ],
        }

    def _twins(self, spans: list[tuple[int, int]]) -> list[int]:
        seen, last_id = self.seen.elements, self.tree.last_id
        twins = list(range(self.tree.size))
        latest: dict[tuple[object, ...], int] = {}
        for box, shape in enumerate(zip(spans, seen.x1, seen.y1, seen.x2, seen.y2, strict=True)):
            outer = latest.get(shape)
            if outer is not None and box <= last_id[outer]:
                twins[box] = twins[outer]
            latest[shape] = box
        return twins

    def _runs(self) -> Columns:
        runs = self.seen.runs
        wraps = [top != last_top for top, last_top in zip(runs.y1, runs.last_y1, strict=True)]
        return {
            **{name: getattr(runs, name) for name in ("box_id", "gap", "x1", "y1", "x2", "y2")},
            "text_start": self.starts,
            "text_length": [end - start for start, end in zip(self.starts, self.ends, strict=True)],
            **{
                name: [
                    edge if wrapped else None
                    for edge, wrapped in zip(getattr(runs, name), wraps, strict=True)
                ]
                for name in ("first_x1", "first_x2", "first_y2", "last_x1", "last_x2", "last_y1")
            },
        }

    def _readings(
        self, lines: list[list[Phrase]], table_of_run: dict[int, tuple[int, int]], elements: Columns
    ) -> Columns:
        rows: list[tuple[Any, ...]] = []
        for number, line in enumerate(lines):
            for whole in line:
                whole_id = len(rows)
                table = (0, 0) if whole.kind == Kind.EMPTY else table_of_run[whole.first]
                for each in (whole, *whole.parts):
                    rows.append(
                        (
                            *(len(rows), int(each.kind), whole_id, number, each.holders[0]),
                            *(each.text, self._key(each), int(each.label), each.look),
                            *(each.ink + each.slot + each.left + each.right + table),
                            *each.style,
                            *self._markup(each, elements),
                        )
                    )
        transposed = zip(*rows, strict=True) if rows else [()] * len(_READING_COLUMNS)
        columns: Columns = dict(zip(_READING_COLUMNS, map(list, transposed), strict=True))
        for name in ("lang", "layer", "pane", "scrolled_out"):
            columns[name] = [elements[name][box] for box in columns["box_id"]]
        return columns

    def _key(self, reading: Phrase) -> int:
        """Most phrases are one run, and all the text of an element."""
        if reading.first == reading.last and reading.text == self.text.texts[reading.first]:
            return self.keys.get((reading.first, reading.last)) or text_key(reading.text)
        return text_key(reading.text)

    def _markup(self, reading: Phrase, elements: Columns) -> tuple[Any, ...]:
        """What its holders say, merged; where they disagree, the innermost wins."""
        inner, *outer = reading.holders
        tag = tags = elements["tag"][inner]
        id_, classes, attrs = elements["id"][inner], elements["class"][inner], elements["attrs"][inner]
        for holder in outer:
            tags += " " + elements["tag"][holder]
            id_ = id_ or elements["id"][holder]
            if more := elements["class"][holder]:
                classes = f"{classes} {more}" if classes else more
            if more := elements["attrs"][holder]:
                attrs = more | attrs
        return tag, tags, id_, classes, reading.href, elements["src"][inner], attrs
