"""Where a query's fields are on a page that was rebuilt."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from math import log2
from statistics import fmean

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.mend.offers import Cells, Column, Offers, Run
from raq2sql.jobs.mend.scoring import FIT, LEAST_MARGIN, LEAST_SCORE, Match, Unsure, compared, require_sure
from raq2sql.model.folding import stem
from raq2sql.model.shapes import Shape, outline

_MOST_EXAMINED = 12
_MOST_LISTS = 30
_GROUPING_SLACK = 0.6
_TWIN_LIKENESS = 0.85
_LEAST_AGREEMENT = 0.85
_LEAST_USUAL = 0.15
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|.")
_LONGEST_CUT = 30
_LEAST_IN_A_LIST = 0.55  # The other fields of a list vouch for its weakest one.

Found = dict[str, Match]


@dataclass(eq=False)
class Sought:
    """A field as it was on the old page."""

    name: str
    column: Column
    read: str  # the property or the @attribute that it takes of a box


class Finder:
    def __init__(self, old: Offers, new: Offers, is_error_page: bool) -> None:
        self._old, self._new = old, new
        self._is_error_page = is_error_page
        self._others = cache(self._other_columns)

    def in_list(self, fields: list[Sought]) -> list[Found]:
        """The ways to read the one list that has all the fields. They differ in detail; the best is first."""
        lists = [{each.name: self._ranked(each, run) for each in fields} for run in self._new.runs]
        lists = sorted(lists, key=lambda ranked: -_score(_tops(ranked)))[:_MOST_LISTS]
        for ranked, field in product(lists, fields):
            best_few, others = ranked[field.name][:3], self._others(field)
            ranked[field.name] = [each for each in best_few if _is_free(field.column, each, others)]
        lists.sort(key=lambda ranked: -_score(_tops(ranked)))
        ranked = lists[0] if lists else {each.name: [] for each in fields}
        least = _LEAST_IN_A_LIST if _score(_tops(ranked)) >= LEAST_SCORE else LEAST_SCORE
        best = {name: _sure(name, matches, least) for name, matches in ranked.items()}
        if len({each.column.keys for each in best.values()}) < len({each.column.keys for each in fields}):
            raise Unsure("two fields would have the same values, so one may have been removed")

        # A query that took all the things of its kind should do so again, however the page now groups them.
        took_all = not all(map(self._had_twin, fields))
        tops = [_tops(each) for each in lists if all(each.values())]
        slack = _GROUPING_SLACK if took_all else LEAST_MARGIN
        variants = [each for each in tops if _score(best) - _score(each) < slack and _is_part(each, best)]
        variants.sort(key=lambda each: -sum(_fit(at.column, each[at.name].column, took_all) for at in fields))
        # A piece of a list stands for the whole list, if that is a sure match too.
        wholes = [each for each in tops if _score(each) >= LEAST_SCORE and _is_list_around(each, variants[0])]
        variants[:0] = wholes[:1]
        whole = variants[0] if took_all or wholes else best
        for other in (each for each in tops if not _is_part(each, whole) and not _is_part(each, best)):
            if _score(best) - _score(other) < LEAST_MARGIN:
                name = fields[0].name
                raise Unsure(f"{name} may be {best[name].wording}, or {other[name].wording}")
        close = [each for each in variants if all(agree(each[n].column, variants[0][n].column) for n in each)]
        return [*{tuple(match.column.keys for match in each.values()): each for each in close}.values()]

    def single(self, field: Sought) -> Match:
        old, text = field.column, field.column.values[0]
        before, after = _singles(field, self._old), _singles(field, self._new)
        forms = [
            {each.keys for each in page if outline(each.values[0]) == outline(text)}
            for page in (before, after)
        ]
        is_unique = len(forms[0]) <= 1 == len(forms[1]) and "9" in outline(text) != "9"
        # A total may equal the price, and a title may stand in the heading too. Those are not the field.
        labels = {stem(each.label) for each in before if each.label} - {stem(old.label or "")}
        counts = [sum(text in each.text for each in page.phrases) for page in (self._old, self._new)]

        def match(new: Column) -> Match:
            is_copy = not new.label and new.keys == old.keys and counts[0] > max(counts[1], 1)
            known = {
                "alone": is_unique and new.keys in forms[1] and not (new.label and old.label),
                "stood_there": is_copy or stem(new.label or "") in labels,
                "error_page": self._is_error_page,
            }
            return compared(old, new, known)

        matches = sorted(map(match, after), key=lambda each: -each.score)[:_MOST_EXAMINED]
        others = [each for each in before if not _are_related(each, old)]
        return _sure(field.name, [each for each in matches if _is_free(old, each, others)], LEAST_SCORE)

    def _ranked(self, field: Sought, run: Run) -> list[Match]:
        known = {"listed": run.is_list, "main": run.is_main, "error_page": self._is_error_page}
        columns = map(self._new.column, _texts(field, run.columns))
        return sorted((compared(field.column, each, known) for each in columns), key=lambda each: -each.score)

    def _had_twin(self, field: Sought) -> bool:
        """Whether the old page had another list of the same kind of thing, which the query left out."""
        return any(
            len(each.keys) > max(2, len(field.column.keys) / 4)
            and each.shape.likeness(field.column.shape) > _TWIN_LIKENESS
            for each in self._others(field)
        )

    def _other_columns(self, field: Sought) -> list[Column]:
        found = dict.fromkeys(cells for run in self._old.runs for cells in _texts(field, run.columns))
        return [each for each in map(self._old.column, found) if not _are_related(each, field.column)]


def _is_free(old: Column, match: Match, others: list[Column]) -> bool:
    """A column is not the field if it is more like something else of the old page, such as its menu."""
    ours = compared(old, match.column).score
    return all(
        compared(each, match.column).score <= ours + _GROUPING_SLACK / 2 * _is_more_of(old, each)
        for each in others
    )


def _is_more_of(old: Column, other: Column) -> bool:
    """Whether it holds more of the same things. Amounts, dates and names are too common in shape to tell."""
    is_distinctive = old.shape.kind in ("code", "mixed") and len(old.values) > 1
    return is_distinctive and old.label == other.label and old.shape.likeness(other.shape) > _TWIN_LIKENESS


def _singles(field: Sought, page: Offers) -> list[Column]:
    return [Column(cells, label) for box, label in page.singles for cells in _texts(field, [[box]])]


def pattern_of(column: Column, is_loose: bool = False) -> str | None:
    """A regular expression that finds such codes, dates or amounts in longer texts.

    A loose one lets dashes and spaces come and go, so that `S16685` finds `S-19400`.
    """
    if column.shape.kind not in ("code", "date", "number", "mixed") or column.shape.length > _LONGEST_CUT:
        return None

    tokens = [[at for at in _TOKEN.findall(each) if not (is_loose and at in "- ")] for each in column.values]
    constant = set(tokens[0]).intersection(*tokens) if len(column.keys) > 2 else set()

    def general(token: str) -> str:
        if token[0].isdigit():
            return r"\d+(?:[.,]\d+)*"
        if token in constant or not (token.isalpha() and token.isascii()):
            return token if token in " -" else re.escape(token)
        return "[A-Z]+" if token.isupper() else "[A-Za-z]+"

    forms = Counter(("[- ]?" * is_loose).join(map(general, each)) for each in tokens if each[1:])
    usual = [form for form, count in forms.items() if count >= _LEAST_USUAL * len(tokens)]
    return "|".join(sorted(usual, key=len, reverse=True)) or None


@lru_cache(64)
def _cutters(column: Column) -> list[re.Pattern[str]]:
    patterns = filter(None, (pattern_of(column), pattern_of(column, is_loose=True)))
    return [re.compile(rf"(?<!\w)(?:{each})(?!\w)") for each in patterns]


def _texts(field: Sought, columns: Sequence[Cells]) -> Iterator[tuple[str | None, ...]]:
    """What the field could read in each column: the whole cells, or the part of each that has its form."""
    cutters = _cutters(field.column)
    found: dict[tuple[str | None, ...], None] = {}
    for boxes in columns:
        cells = tuple(_read(box, field.read) if box else None for box in boxes)
        cuts = (tuple(_cut(each, cell) for cell in cells) for each in cutters)
        found |= dict.fromkeys((cells, next(filter(any, cuts), ())))
    return (cells for cells in found if any(cells))


def _cut(pattern: re.Pattern[str], text: str | None) -> str | None:
    found = pattern.search(text or "")
    return found[0] if found else None


def _read(box: Box, read: str) -> str | None:
    value = dict(box.attrs).get(read[1:]) if read.startswith("@") else getattr(box, read, None)
    return value if isinstance(value, str) else None


def _are_related(one: Column, other: Column) -> bool:
    return max(one.share_in(other), other.share_in(one)) > 0.5


def agree(one: Column, other: Column) -> bool:
    """Whether they have all but the same values."""
    return len(one.keys & other.keys) >= _LEAST_AGREEMENT * len(one.keys | other.keys)


def _is_part(one: Found, other: Found) -> bool:
    """Whether either is mostly a part of the other."""
    return all(_are_related(one[name].column, other[name].column) for name in one)


def _is_list_around(whole: Found, piece: Found) -> bool:
    return all(
        match.features["listed"]
        and len(match.column.keys) > len(piece[name].column.keys)
        and piece[name].column.keys <= match.column.keys
        and match.features["shape"] > piece[name].features["shape"] - 2 * LEAST_MARGIN
        and (not piece[name].features["listed"] or piece[name].features["sparse"] > 0)
        for name, match in whole.items()
    )


def _tops(ranked: dict[str, list[Match]]) -> Found:
    return {name: matches[0] if matches else Match(Column([]), {}) for name, matches in ranked.items()}


def _score(found: Found) -> float:
    return fmean(each.score for each in found.values())


def _fit(old: Column, new: Column, wants_all: bool) -> float:
    """Tells apart the columns that hold the field: the best has all of it and nothing else."""
    kept, fresh = len(old.keys & new.keys), sorted({*new.values} - {*old.values})
    strays = len(fresh) / len(new.values) * (1 - old.shape.likeness(Shape(fresh))) if fresh else 0
    features = {
        "alike": old.shape.likeness(new.shape),
        "kept": kept / len(old.keys),
        "strays": strays,
        "sparse": 1 - len(new.values) / len(new.cells),
        "doublings": wants_all * log2(len(new.keys)),
    }
    return sum(FIT[name] * value for name, value in features.items())


def _sure(name: str, matches: list[Match], least: float) -> Match:
    best = matches[0] if matches else None
    rival = next((each for each in matches if best and not _are_related(best.column, each.column)), None)
    require_sure(name, best, rival, least)
    return matches[0]
