"""Which versions of a page are good, and which one each is compared with."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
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
    is_astray: bool  # redirected to another page
    lost_requests: Collection[str]  # those that may have changed its rows
    lost: LastMatches  # anchors
    loses_more: bool  # than any version since the last good one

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


class Judge:
    def __init__(self, evidence: Evidence, optional: Collection[str]) -> None:
        self._evidence = evidence
        self._optional = optional
        self._labels = frozenset[Variable]().union(*(each.labels for each in evidence.alternatives))
        self._keys = {anchor: label_keys(anchor) for anchor in self._labels}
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
            yield from self._judge(history, pruned.get(history[0].page, []))

    def _judge(self, history: History, pruned: list[int]) -> Iterator[Verdict]:
        evidence = self._evidence
        pruned_labels = {
            anchor: found
            for anchor, labels in self._keys.items()
            if (found := [label for label in labels if not label.isdisjoint(pruned)])
        }
        last_matches: LastMatches = dict.fromkeys(pruned_labels)
        known = set(pruned_labels)  # Their loss is no news.

        def is_lost(anchors: Anchors, anchor: Variable, layout: int) -> bool:
            if (last := last_matches[anchor]) is not None:
                return not self._is_emptied(anchors, anchor, last, layout)
            texts = {
                each.key for each in evidence.phrases(layout)
            }  # Only a text is known to have been there.
            return any(map(texts.isdisjoint, pruned_labels[anchor]))

        baseline, reader, follows_break = None, None, False
        for version in history:
            if (layout := version.layout) is None:
                yield Verdict(version, baseline, follows_break, False, (), {}, False)
                follows_break = True
                continue
            matched = evidence.matched[layout]
            # Where no alternative gives a value, the one that last did is the one to judge.
            reading = evidence.readers.get(layout, reader)
            judged = [reading] if reading else evidence.alternatives
            astray = is_astray(version, baseline, bool(matched & self._labels) if self._labels else None)
            lost = {
                anchor: last_matches[anchor]
                for anchors in judged
                for anchor in anchors.missed(matched)
                if not astray and anchor in last_matches and is_lost(anchors, anchor, layout)
            }
            follows_break |= version is history[0] and not known.isdisjoint(lost)
            requests = () if astray else self._lost_requests(version, baseline)
            verdict = Verdict(
                version, baseline, follows_break, astray, requests, lost, not known >= lost.keys()
            )
            yield verdict
            if follows_break := verdict.is_broken:
                known |= lost.keys()
            else:
                baseline, reader, known = version, reading, set()
                last_matches |= {
                    each: layout for anchors in judged for each in anchors.all if each in matched
                }

    def _is_emptied(self, anchors: Anchors, anchor: Variable, old: int, new: int) -> bool:
        if not anchor.source.has_labels:
            return False
        area = union([box for _, box in self._evidence.boxes(anchors, anchor, old)] or [(0, 0, 0, 0)])
        before, after = map(self._evidence.phrases, (old, new))
        keys = set[int]().union(*self._keys.get(anchor, ()))
        return is_emptied(before, area, after, keys, is_list=anchor.source is Source.RECORD)

    def _lost_requests(self, version: Version, baseline: Version | None) -> list[str]:
        """The scripts and data that the baseline had and this version lost, if their rows differ."""
        if baseline is None or baseline.lost_requests is None:
            return []
        old, new = map(self._fingerprints.get, layouts_of([baseline, version]))
        expected = {*baseline.lost_requests, *self._optional}
        return [each for each in version.lost_requests or () if each not in expected and old != new]
