"""Put the like parts of a list's records in the same column, so that a missing part leaves a gap."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from raq2sql.reading.marks import DIGIT
from raq2sql.reading.page import PARAGRAPH
from raq2sql.reading.records import weights

_LETTERS, _DIGITS = re.compile(r"[^\W\d]+(?:[ '’.,-]+[^\W\d]+)*"), re.compile(r"\d+(?:[.,]\d+)*")


class Traits(NamedTuple):
    """What tells one part of a record from another. None is no evidence."""

    kind: str  # "text", or the tag of a picture or a link
    label: str | None
    wording: str | None  # its text, if many records have it
    after: str | None  # the label or common wording just before it
    look: Hashable
    path: Hashable
    shape: Hashable
    linked: bool
    left: int


@dataclass(slots=True, eq=False)
class _Column:
    kind: str
    label: str | None
    traits: int  # the bits of all the parts in it


def shape_of(text: str) -> str:
    """The start of a text's pattern: "9 a" for "12 High Street", "$9" for "$1,200.50"."""
    if len(text) > PARAGRAPH:
        return "prose"
    return _DIGITS.sub("9", _LETTERS.sub("a", text))[:3] if DIGIT.search(text) or "@" in text else "a"


def align(rows: list[tuple[Traits, ...]]) -> list[list[int]]:
    """The column of each part of each row. The fullest rows go first, as they show the most columns."""
    bits: dict[tuple[str, Hashable], int] = {}
    columns: list[_Column] = []
    placed: dict[tuple[Traits, ...], list[_Column]] = {}
    counts = Counter(rows)
    as_column = {
        part: _Column(part.kind, part.label, _bits_of(part, bits))
        for part in dict.fromkeys(each for row in counts for each in row)
    }
    for row in sorted(counts, key=lambda row: (-len(row), -counts[row])):
        parts = [as_column[part] for part in row]
        placed[row] = _merge(parts, _match(parts, columns), columns)
    number = {column: index for index, column in enumerate(columns)}
    return [[number[column] for column in placed[row]] for row in rows]


def _bits_of(part: Traits, bits: dict[tuple[str, Hashable], int]) -> int:
    """A trait has as many bits as its weight, so the bits that two parts share are their score."""
    mask = 0
    for name, value in zip(part._fields[1:], part[1:], strict=True):
        if value is not None:
            if (name, value) not in bits:
                bits[name, value] = (2 ** weights.PART[name] - 1) << 8 * (len(bits) % 1024)
            mask |= bits[name, value]
    return mask


def _shared(part: _Column, column: _Column) -> int:
    if part.kind != column.kind or part.label != column.label:
        return 0
    return max((part.traits & column.traits).bit_count() - weights.SHARED_BY_CHANCE, 0)


def _is_known(part: _Column, column: _Column) -> bool:
    return part.traits & column.traits == part.traits and _shared(part, column) > 0


def _match(parts: list[_Column], columns: list[_Column]) -> list[_Column | None]:
    """The columns, in order, with which the parts share the most in all."""
    if len(parts) == len(columns) and all(map(_is_known, parts, columns)):
        return list(columns)
    if len(parts) * len(columns) > weights.MOST_ALIGNED_PARTS**2:
        return _match_greedily(parts, columns)
    # best[i][j] is the most that parts[i:] can share with columns[j:].
    best = [[0] * (len(columns) + 1) for _ in range(len(parts) + 1)]
    for i in range(len(parts) - 1, -1, -1):
        row, below = best[i], best[i + 1]
        for j in range(len(columns) - 1, -1, -1):
            row[j] = max(below[j + 1] + _shared(parts[i], columns[j]), below[j], row[j + 1])
    matches: list[_Column | None] = []
    j = 0
    for i, part in enumerate(parts):
        match = None
        while j < len(columns) and match is None:
            shared = _shared(part, columns[j])
            if shared and best[i][j] == best[i + 1][j + 1] + shared:
                match = columns[j]
            elif best[i][j] == best[i + 1][j]:
                break
            j += 1
        matches.append(match)
    return matches


def _match_greedily(parts: list[_Column], columns: list[_Column]) -> list[_Column | None]:
    matches: list[_Column | None] = []
    start = 0
    for part in parts:
        scores = [_shared(part, column) for column in columns[start : start + weights.LONGEST_CUT]]
        if any(scores):
            start += scores.index(max(scores)) + 1
        matches.append(columns[start - 1] if any(scores) else None)
    return matches


def _merge(parts: list[_Column], matches: list[_Column | None], columns: list[_Column]) -> list[_Column]:
    """Add the parts to their columns. One with none takes its label's, wherever that is, or a new one."""
    placed: list[_Column] = []
    for part, column in zip(parts, matches, strict=True):
        if column is None and part.label:
            free = (each for each in columns if each.label == part.label and each not in matches + placed)
            column = next(free, None)
        if column is None:
            column = _Column(part.kind, part.label, 0)
            is_last = placed and placed[-1] is columns[-1]
            columns.insert(
                len(columns) if is_last else columns.index(placed[-1]) + 1 if placed else 0, column
            )
        column.traits |= part.traits
        placed.append(column)
    return placed
