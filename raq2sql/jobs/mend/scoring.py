"""How well a column of the new page stands for a field of the old one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from raq2sql.jobs.explain.hints import quoted
from raq2sql.jobs.mend.offers import Column
from raq2sql.jobs.mend.rewording import label_likeness

# Each feature is from 0 to 1, and `shape` from -1. It has a weight, and words for when it counts.
FEATURES = {
    "label": (0.8, "its label reads like the old one"),
    "heading": (0.3, "its heading reads like the old one"),
    "same_values": (0.8, "it has values that the field had"),
    "shape": (0.35, "its values have the same shape"),
    "many_alike": (0.55, "many of them do"),
    "same_words": (0.3, "they use the same words or the same kind of code"),
    "alone": (0.45, "no other value on either page has that form"),
    "place": (0.2, "it has the same neighbours"),
    "listed": (0.2, "it is a column of a list"),
    "main": (0.05, "it is in the page's main list"),
    "differs": (-0.15, "its values differ, while those around it do not"),
    "fewer": (-0.3, "it has far fewer values"),
    "sparse": (-0.4, "many of its rows have no value"),
    "stood_there": (-2, "the old page had it too, beside the field"),
    "error_page": (-0.5, "the page tells of an error"),
}
# Among columns that all hold the field, the best has its shape, its old values, few odd ones and many rows.
FIT = {"alike": 1, "kept": 0.2, "strays": -0.3, "sparse": -0.1, "doublings": 0.04}
LEAST_SCORE = 0.8
LEAST_MARGIN = 0.15

_MANY = 3
_CHANCE_LIKENESS, _FULL_LIKENESS = 0.5, 0.95
# Values that say little by staying the same, as any other field might have them.
_COMMONPLACE = {"yes", "no", "true", "false", "none", "n/a", "-", "–", "—", "✓", "free", *"0123456789"}
_COMMONPLACE_WORTH = 0.25
_SAME_KIND = 0.6
_PLAIN_WORDS = 0.7  # Names, titles and menus all have much the same shape.


class Unsure(Exception):
    """There is no mend that can be trusted. The message says why."""


@dataclass
class Match:
    column: Column
    features: dict[str, float]

    @property
    def score(self) -> float:
        return sum(FEATURES[name][0] * value for name, value in self.features.items())

    @property
    def wording(self) -> str:
        values = f"values like {quoted(self.column.values[0])}"
        return f"{quoted(self.column.label)}, with {values}" if self.column.label else values

    @property
    def evidence(self) -> list[str]:
        return [words for name, (_, words) in FEATURES.items() if self.features.get(name, 0) >= 0.5]


def compared(old: Column, new: Column, known: Mapping[str, float] = {}, are_headings: bool = False) -> Match:
    """`known` are the features that take more than the two columns to tell."""
    label = label_likeness(old.label, new.label) if old.label and new.label else None
    shared = old.keys & new.keys
    same = len(shared) / min(len(old.keys), len(new.keys))
    if len(shared) < _MANY and (shared <= _COMMONPLACE or max(len(old.keys), len(new.keys)) >= _MANY):
        same *= _COMMONPLACE_WORTH
    shape = (old.shape.likeness(new.shape) - _CHANCE_LIKENESS) / (_FULL_LIKENESS - _CHANCE_LIKENESS)
    if len(old.values) == len(new.values) == 1 and old.shape.kind == new.shape.kind:
        shape = max(shape, _SAME_KIND)  # Two names differ in shape more than two lists of names do.
    features = {
        "label": label or 0,
        "heading": label_likeness(old.heading, new.heading) if old.heading and new.heading else 0,
        "same_values": same,
        "shape": min(shape, 1),
        "fewer": max(0, 1 - _MANY * len(new.values) / len(old.values)),
        "sparse": max(0, len(old.values) / len(old.cells) - len(new.values) / len(new.cells)),
        **known,
    }
    features["differs"] = features.get("differs", 0) * (1 - same)
    if min(len(old.values), len(new.values)) >= _MANY:
        is_plain = old.shape.kinds.get("words", 0) > 0.8
        # Prices and postage have one shape, so shape can't overrule a label that says something else.
        if label is None or label > 0.5 or are_headings:
            features["many_alike"] = max(0, features["shape"]) * (_PLAIN_WORDS if is_plain else 1)
        if old.shape.kind not in ("number", "date"):
            features["same_words"] = old.shape.shared_words(new.shape)
    return Match(new, features)


def averaged(matches: Sequence[Match]) -> Match:
    """One candidate's evidence from several pages."""
    features = {name: fmean(each.features.get(name, 0) for each in matches) for name in FEATURES}
    return Match(matches[0].column, features)


def require_sure(subject: str, best: Match | None, rival: Match | None, least: float = LEAST_SCORE) -> None:
    if best is None or best.score < least:
        closest = f"; the closest is {best.wording}" if best and best.score > least / 2 else ""
        raise Unsure(f"nothing on the new page is clearly {subject}, so it may have been removed{closest}")
    if rival and best.score - rival.score < LEAST_MARGIN:
        raise Unsure(f"{subject} may be {best.wording}, or {rival.wording}")
