"""Why an extraction broke, and what stands where its anchor used to be."""

import heapq
from collections import Counter
from dataclasses import replace

from raq2sql.jobs.diff.anchors import Anchors
from raq2sql.jobs.diff.evidence import Evidence
from raq2sql.jobs.diff.history import Verdict
from raq2sql.jobs.diff.outcomes import Cause
from raq2sql.jobs.explain.explaining import reasons
from raq2sql.jobs.explain.hints import one_line, quoted
from raq2sql.jobs.explain.labels import label_groups
from raq2sql.jobs.explain.tracing import Probe, presence, trace
from raq2sql.language.plan import Variable
from raq2sql.language.printer import source_wording
from raq2sql.language.sources import Source
from raq2sql.model.folding import stem, text_key
from raq2sql.model.geometry import Rect
from raq2sql.model.likeness import closest_texts
from raq2sql.model.snapshot import LEAD, PHRASE
from raq2sql.store.contents import StoredPhrase

_MOST_EXAMINED = 10  # Each takes several statements.
_LANDMARKS = 4
_LEAST_OVERLAP = 0.3


class Causes:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._examined = 0
        self._said: dict[tuple[str, Variable], Cause] = {}

    def of(self, verdict: Verdict, afresh: bool) -> list[Cause]:
        """Unless `afresh`, it repeats what it said of the page's version before."""
        version, baseline = verdict.version, verdict.baseline
        if version.layout is None:
            return [Cause("capture", f"the capture failed: {version.error}")]
        causes = []
        if version.redirected_to and (
            verdict.is_astray or (baseline and baseline.redirected_to != version.redirected_to)
        ):
            causes.append(Cause("redirect", f"redirected to {version.redirected_to}"))
        for address in verdict.lost_requests:
            causes.append(Cause("request", f"the rows differ, and {address} failed to load", address))
        # What the last good version still had is the likelier cause.
        lost = [(each, last) for each, last in verdict.lost if baseline and last == baseline.layout]
        for anchor, last in lost or verdict.lost:
            if afresh or (version.page, anchor) not in self._said:
                self._said[version.page, anchor] = self._explain(
                    anchor, last, version.layout, version.snapshot
                )
            causes.append(self._said[version.page, anchor])
        # An error page breaks every field in the same way.
        fields = {reason: name for name, reason in reversed(verdict.faults)}
        return causes + [Cause("values", reason, name) for reason, name in reversed(fields.items())]

    def _explain(self, anchor: Variable, old: int | None, new: int, snapshot: str) -> Cause:
        [anchors] = (each for each in self._evidence.alternatives if anchor in each.all)
        name, was, now = anchors.name_of(anchor), None, None
        remarks, is_settled = ["it was last seen in a snapshot that was pruned"] * (old is None), False
        if old is not None:
            before, after = (
                [each for each in self._evidence.phrases(at) if each.kind <= LEAD] for at in (old, new)
            )
            was = _last_seen(anchor, self._evidence.boxes(anchors, anchor, old), before, after)
            if was and (anchor.source is Source.TEXT or label_groups(anchor)):
                now, remarks, is_settled = _what_became_of(was, before, after)
        if not is_settled:
            remarks += self._hints(anchors, anchor, new, snapshot)
        source = one_line(source_wording(anchor))
        subject = source if name == anchor.name and anchor.is_inline else f"{name} := {source}"
        lost = f"{subject} no longer matches"
        cause = Cause("anchor", f"{lost}: {'; '.join(remarks)}" if remarks else lost, name)
        cause = replace(cause, was=was.text, old_box=was.box) if was else cause
        return replace(cause, now=now.text, new_box=now.box) if now else cause

    def _hints(self, anchors: Anchors, anchor: Variable, layout: int, snapshot: str) -> list[str]:
        self._examined += 1
        if self._examined > _MOST_EXAMINED:
            sought = [text for label in label_groups(anchor) for text in label]
            closest = closest_texts(sought, (each.text for each in self._evidence.phrases(layout)), most=1)
            return [f"the closest text is {quoted(text)}" for text in closest]
        alone = anchors.plan_for([anchor], {"anchor": presence(anchor)})
        database = self._evidence.database
        found = reasons(trace(alone, Probe.of(database, [snapshot])), database, snapshot)[-1:]
        # That its own step found nothing is said already.
        return [str(text) for each in found for text in [*[each.cause] * (each.kind == "where"), *each.hints]]


def _last_seen(
    anchor: Variable, boxes: list[tuple[str, Rect]], before: list[StoredPhrase], after: list[StoredPhrase]
) -> StoredPhrase | None:
    """The anchor's own first box or, for a field, a record or a section, the label that it has lost."""
    text, box = min(boxes, key=lambda each: (each[1][1], each[1][0]), default=(None, (0, 0, 0, 0)))
    stems = {stem(each) for label in label_groups(anchor) for each in label}
    if not (anchor.source.has_labels and stems):
        return None if text is None else StoredPhrase(text, text_key(text), box, PHRASE)
    fewer = Counter(each.key for each in before) - Counter(each.key for each in after)
    remaining = {each.key for each in after}
    labels = [each for each in before if each.key in fewer and stem(each.text) in stems]
    return min(labels, key=lambda each: (each.key in remaining, _distance(each.box, box)), default=None)


def _what_became_of(
    was: StoredPhrase, before: list[StoredPhrase], after: list[StoredPhrase]
) -> tuple[StoredPhrase | None, list[str], bool]:
    """The text in its place, that in words, and whether it leaves nothing to explain."""
    now, is_fresh = _stand_in(was, before, after)
    if not after:
        return None, ["the page is blank"], True
    if not {each.key for each in before} & {each.key for each in after}:
        return None, [f"the page is new throughout, and starts {quoted(after[0].text)}"], True
    is_elsewhere = any(each.key == was.key for each in after)
    if now and is_fresh and now.key != was.key:
        return now, [f"{quoted(was.text)} became {quoted(now.text)}"], not is_elsewhere
    if is_elsewhere:
        return None, [f"{quoted(was.text)} is still on the page"], False
    instead = f", and {quoted(now.text)} stands in its place" if now else ""
    return now, [f"{quoted(was.text)} is gone{instead}"], False


def _stand_in(
    was: StoredPhrase, before: list[StoredPhrase], after: list[StoredPhrase]
) -> tuple[StoredPhrase | None, bool]:
    """The text in its place, and whether that is new to the page.

    The page may have moved, so its place is reckoned from the texts around it that are still there.
    """
    old_counts, new_counts = (Counter(each.key for each in texts) for texts in (before, after))
    moved = {each.key: each.box for each in after}
    x1, y1, x2, y2 = was.box
    landmarks = heapq.nsmallest(
        _LANDMARKS,
        (each for each in before if old_counts[each.key] == new_counts[each.key] == 1),
        key=lambda each: _distance(each.box, was.box),
    )
    shifts = {(moved[each.key][0] - each.box[0], moved[each.key][1] - each.box[1]) for each in landmarks}
    places = [(x1 + x, y1 + y, x2 + x, y2 + y) for x, y in sorted(shifts) or [(0, 0)]]
    was_lead = was._replace(kind=LEAD) in before
    ranked = [
        (
            new_counts[each.key] > old_counts[each.key],
            was_lead and each.kind == LEAD,
            shared / max(_area(each.box), _area(place)),
            each,
        )
        for place in places
        for each in after
        if each.box[1] < place[3]
        and each.box[3] > place[1]
        and (shared := _overlap(each.box, place)) > _LEAST_OVERLAP * min(_area(each.box), _area(place))
    ]
    is_fresh, *_, best = max(ranked, key=lambda each: each[:3], default=(False, False, 0, None))
    return best, is_fresh


def _distance(a: Rect, b: Rect) -> int:
    """A step down counts more than one across, as a line belongs together."""
    return abs(a[0] - b[0]) + 4 * abs(a[1] - b[1])


def _area(box: Rect) -> int:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def _overlap(a: Rect, b: Rect) -> int:
    return _area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
