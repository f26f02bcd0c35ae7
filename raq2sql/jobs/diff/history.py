"""Which versions of a page are good, and which one each is compared with."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from raq2sql.compiler.statements import ordered_snapshots
from raq2sql.jobs.diff.anchors import Anchors
from raq2sql.jobs.diff.emptiness import is_emptied
from raq2sql.jobs.diff.evidence import Evidence
from raq2sql.jobs.diff.outcomes import Version
from raq2sql.jobs.diff.redirects import is_astray
from raq2sql.jobs.explain.labels import label_keys
from raq2sql.language.plan import Variable
from raq2sql.language.sources import Source
from raq2sql.model.geometry import union
from raq2sql.model.scope import Scope
from raq2sql.store import Database

History = list[Version]
# For each anchor, the last good layout in which it matched. That is None if it was pruned.
LastMatches = dict[Variable, int | None]


class Verdict(NamedTuple):
    version: Version
    baseline: Version | None  # the last good version before it
    follows_break: bool
    is_astray: bool = False  # redirected to another page
    lost_requests: Collection[str] = ()  # those that may have changed its rows
    lost: tuple[tuple[Variable, int | None], ...] = ()  # anchors, each with its last match
    loses_more: bool = False  # than any version since the last good one

    @property
    def is_broken(self) -> bool:
        return bool(self.version.layout is None or self.is_astray or self.lost_requests or self.lost)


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


def layouts_of(versions: Iterable[Version]) -> list[int]:
    return [each.layout for each in versions if each.layout is not None]


@dataclass
class _Past:
    """What a page's earlier versions mean for its next one."""

    pruned: dict[Variable, list[set[int]]]  # for an anchor, its labels that only pruned snapshots had
    last_matches: LastMatches
    known_losses: set[Variable]
    baseline: Version | None = None
    reader: Anchors | None = None  # the alternative that last gave a value
    last: Verdict | None = None


class Assessor:
    def __init__(self, evidence: Evidence, optional_requests: Collection[str]) -> None:
        self._evidence = evidence
        self._optional_requests = optional_requests
        self._keys = {anchor: label_keys(anchor) for each in evidence.alternatives for anchor in each.labels}
        self._fingerprints: dict[int, int] = {}

    def shortened(self, histories: list[tuple[History, int]]) -> list[History]:
        """Start each history at the given place, if the version there is good whatever came before it."""
        self._evidence.examine(layouts_of(history[start] for history, start in histories if start))
        anchors = {anchor for each in self._evidence.alternatives for anchor in each.all}

        def is_flawless(version: Version) -> bool:
            if version.layout is None or version.redirected_to or version.lost_requests:
                return False
            return anchors <= self._evidence.matched[version.layout]

        return [each[start:] if start and is_flawless(each[start]) else each for each, start in histories]

    def verdicts(self, histories: list[History], with_pruned: bool = True) -> Iterator[Verdict]:
        self._evidence.examine(layouts_of(chain.from_iterable(histories)))
        unsteady = [
            each for each in histories if len({frozenset(one.lost_requests or ()) for one in each}) > 1
        ]
        self._fingerprints = self._evidence.fingerprints(layouts_of(chain.from_iterable(unsteady)))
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
                past.last = self._verdict(version, past)
                yield past.last

    def _verdict(self, version: Version, past: _Past) -> Verdict:
        """Assessor a version, and add it to the past."""
        follows_break = bool(past.last and past.last.is_broken)
        if (layout := version.layout) is None:
            return Verdict(version, past.baseline, follows_break)
        matched = self._evidence.matched[layout]
        if is_astray(version, past.baseline, not matched.isdisjoint(self._keys) if self._keys else None):
            return Verdict(version, past.baseline, follows_break, is_astray=True)

        # Where no alternative gives a value, the one that last did is the one to assessor.
        reader = self._evidence.readers.get(layout, past.reader)
        judged = [reader] if reader else self._evidence.alternatives
        lost = {
            anchor: past.last_matches[anchor]
            for anchors in judged
            for anchor in anchors.missed(matched)
            if anchor in past.last_matches and self._is_lost(anchors, anchor, past, layout)
        }
        verdict = Verdict(
            version,
            past.baseline,
            follows_break or bool(lost and not past.last),  # The break began in a snapshot that was pruned.
            lost_requests=self._lost_requests(version, past.baseline),
            lost=tuple(lost.items()),
            loses_more=not past.known_losses.issuperset(lost),
        )
        if verdict.is_broken:
            past.known_losses.update(lost)
        else:
            past.baseline, past.reader, past.known_losses = version, reader, set()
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

    def _lost_requests(self, version: Version, baseline: Version | None) -> list[str]:
        """The scripts and data that the baseline had and this version lost, if their rows differ."""
        if baseline is None or baseline.lost_requests is None:
            return []
        old, new = map(self._fingerprints.get, layouts_of([baseline, version]))
        expected = {*baseline.lost_requests, *self._optional_requests}
        return [each for each in version.lost_requests or () if each not in expected and old != new]
