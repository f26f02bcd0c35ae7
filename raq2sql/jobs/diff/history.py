"""Which versions of a page are good, and which one each is compared with."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from raq2sql.compiler.statements import ordered_snapshots
from raq2sql.jobs.diff.anchors import Anchors
from raq2sql.jobs.diff.changes import Values
from raq2sql.jobs.diff.contents import Comparison, Extracted, are_plainly_alike, columns_of
from raq2sql.jobs.diff.emptiness import is_emptied
from raq2sql.jobs.diff.evidence import Evidence, rows_in_turn
from raq2sql.jobs.diff.outcomes import Version
from raq2sql.jobs.diff.redirects import is_astray
from raq2sql.jobs.explain.labels import label_keys
from raq2sql.language.plan import Variable
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.geometry import union
from raq2sql.model.scope import Scope
from raq2sql.store import Database

_FIRST_ROWS = 50

History = list[Version]
# For each anchor, the last good layout in which it matched. That is None if it was pruned.
LastMatches = dict[Variable, int | None]


class Verdict(NamedTuple):
    version: Version
    baseline: Version | None  # the last good version before it
    follows_break: bool
    rows: list[Values]
    old_rows: list[Values]  # of the baseline
    is_astray: bool = False  # redirected to another page
    lost_requests: Collection[str] = ()  # those that may have changed its rows
    lost: tuple[tuple[Variable, int | None], ...] = ()  # anchors, each with its last match
    faults: tuple[tuple[str, str], ...] = ()  # fields whose values broke, each with the reason
    loses_more: bool = False  # than any version since the last good one

    @property
    def is_broken(self) -> bool:
        return self.is_misloaded or bool(self.lost_requests or self.lost or self.faults)

    @property
    def is_misloaded(self) -> bool:
        """Whether it is not the page that was asked for. No query is to blame for that."""
        return self.version.layout is None or self.is_astray


def versions(database: Database, scope: Scope) -> list[Version]:
    """Every attempt to capture a page in scope, in order of page and time."""
    columns = ("page", "captured_at", "snapshot_id", "layout_id", "error", "final_url", "warnings")
    sql = ordered_snapshots(
        replace(scope, all=True), *columns, "url", "lost_requests", "redirected", failed_too=True
    )
    return [
        Version._make([*first, reached if redirected else None, "; ".join(warnings) or None, url, lost])
        for batch in database.stream(sql).batches()
        for *first, reached, warnings, url, lost, redirected in batch
    ]


def pair_of(database: Database, old_id: str, new_id: str) -> History:
    found = {each.snapshot: each for each in versions(database, Scope(snapshots=(old_id, new_id)))}
    if missing := [each for each in (old_id, new_id) if each not in found]:
        hint = "list their ids with: raq2sql snapshots --db FILE"
        raise InputError(f"the store has no snapshot {missing[0]!r}", hint)
    return [found[old_id], found[new_id]]


def layouts_of(versions: Iterable[Version]) -> list[int]:
    return [each.layout for each in versions if each.layout is not None]


@dataclass
class _Past:
    """What a page's earlier versions mean for its next one."""

    pruned: dict[Variable, list[set[int]]]  # for an anchor, its labels that only pruned snapshots had
    last_matches: LastMatches
    known_losses: set[Variable]
    baseline: Version | None = None
    rows: list[Values] = field(default_factory=list)  # of the baseline
    filled: Extracted | None = None  # the last good version that gave a value
    reader: Anchors | None = None  # the alternative that last gave a value
    last: Verdict | None = None


class Assessor:
    def __init__(self, evidence: Evidence, optional: Collection[str]) -> None:
        self._evidence = evidence
        self._optional = optional
        self._keys = {anchor: label_keys(anchor) for each in evidence.alternatives for anchor in each.labels}

    def shortened(self, histories: list[tuple[History, int]]) -> list[History]:
        """Start each history at the given place, if the version there is good whatever came before it.

        It must have every anchor, and values like those of the page's first version.
        """
        evidence = self._evidence
        ends = {
            index: layouts_of([history[0], history[start]])
            for index, (history, start) in enumerate(histories)
            if start and not (history[start].redirected_to or history[start].lost_requests)
        }
        ends = {index: pair for index, pair in ends.items() if len(pair) == 2}
        evidence.examine([last for _, last in ends.values()])
        anchors = {anchor for each in evidence.alternatives for anchor in each.all}
        rows = rows_in_turn(evidence.database, evidence.plan, [*chain.from_iterable(ends.values())])
        flawless = {
            index
            for index, (_, last) in ends.items()
            if are_plainly_alike(evidence.plan, next(rows), next(rows)) and anchors <= evidence.matched[last]
        }
        return [each[start:] if index in flawless else each for index, (each, start) in enumerate(histories)]

    def verdicts(self, histories: list[History], with_pruned: bool = True) -> Iterator[Verdict]:
        layouts = layouts_of(chain.from_iterable(histories))
        self._evidence.examine(layouts)
        rows = rows_in_turn(self._evidence.database, self._evidence.plan, layouts)
        keys = {key for labels in self._keys.values() for label in labels for key in label}
        pruned = self._evidence.pruned_labels(keys if with_pruned else ())
        for history in histories:
            texts = pruned.get(history[0].page, [])
            gone = {
                anchor: found
                for anchor, labels in self._keys.items()
                if (found := [label for label in labels if not label.isdisjoint(texts)])
            }
            past = _Past(gone, dict.fromkeys(gone), set(gone))
            for version in history:
                past.last = self._verdict(version, [] if version.layout is None else next(rows), past)
                yield past.last

    def _verdict(self, version: Version, rows: list[Values], past: _Past) -> Verdict:
        """Judge a version, and add it to the past."""
        follows_break = bool(past.last and past.last.is_broken)
        verdict = Verdict(version, past.baseline, follows_break, rows, past.rows)
        if (layout := version.layout) is None:
            return verdict
        matched = self._evidence.matched[layout]
        if is_astray(version, past.baseline, not matched.isdisjoint(self._keys) if self._keys else None):
            return verdict._replace(is_astray=True)

        # Where no alternative gives a value, the one that last did is the one to judge.
        reader = self._evidence.readers.get(layout, past.reader)
        judged = [reader] if reader else self._evidence.alternatives
        lost = {
            anchor: past.last_matches[anchor]
            for anchors in judged
            for anchor in anchors.missed(matched)
            if anchor in past.last_matches and self._is_lost(anchors, anchor, past, layout)
        }
        verdict = verdict._replace(
            follows_break=follows_break or bool(lost and not past.last),  # It began in a pruned snapshot.
            lost_requests=self._lost_requests(verdict),
            lost=tuple(lost.items()),
            loses_more=not past.known_losses.issuperset(lost),
        )
        if past.filled and rows != past.rows and not lost:
            anchors = self._evidence.reader_of(past.filled.layout)
            comparison = Comparison(self._evidence, anchors, past.filled, Extracted(layout, rows))
            verdict = verdict._replace(faults=tuple(comparison.faults(self._optional)))
        if verdict.is_broken:
            past.known_losses.update(lost)
        else:
            past.baseline, past.rows, past.reader, past.known_losses = version, rows, reader, set()
            if any(columns_of(self._evidence.plan, rows[:_FIRST_ROWS]).values()):
                past.filled = Extracted(layout, rows)
            past.last_matches |= {
                each: layout for anchors in judged for each in matched.intersection(anchors.all)
            }
        return verdict

    def _is_lost(self, anchors: Anchors, anchor: Variable, past: _Past, new: int) -> bool:
        """An anchor that no longer matches is lost, unless it is an empty value, section or list."""
        if (old := past.last_matches[anchor]) is None:
            texts = {each.key for each in self._evidence.phrases(new)}
            return any(map(texts.isdisjoint, past.pruned[anchor]))
        if not anchor.source.has_labels:
            return True
        area = union([box for _, box in self._evidence.boxes(anchors, anchor, old)] or [(0, 0, 0, 0)])
        before, after = map(self._evidence.phrases, (old, new))
        keys = set[int]().union(*self._keys.get(anchor, ()))
        return not is_emptied(before, area, after, keys, is_list=anchor.source is Source.RECORD)

    def _lost_requests(self, verdict: Verdict) -> list[str]:
        """The scripts and data that the baseline had and this version lost, if their rows differ."""
        if verdict.baseline is None or verdict.baseline.lost_requests is None:
            return []
        expected = {*verdict.baseline.lost_requests, *self._optional}
        lost = [each for each in verdict.version.lost_requests or () if each not in expected]
        return lost if lost and Counter(verdict.rows) != Counter(verdict.old_rows) else []
