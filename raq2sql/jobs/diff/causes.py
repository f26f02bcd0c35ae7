"""Why an extraction broke, and what stands where its anchor used to be."""

import heapq
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from raq2sql.jobs.diff.anchors import Anchors
from raq2sql.jobs.diff.extraction import Extraction, on_layouts
from raq2sql.jobs.diff.history import Verdict, layouts_of
from raq2sql.jobs.diff.outcomes import Cause, Rectangle
from raq2sql.jobs.explain.explaining import reasons
from raq2sql.jobs.explain.hints import closest_phrases, one_line, quoted
from raq2sql.jobs.explain.tracing import presence
from raq2sql.language.plan import Property, Value, Variable, sought_texts
from raq2sql.model.folding import text_key

_MOST_EXAMINED = 10  # each takes several statements
_LANDMARKS = 4
_LEAST_OVERLAP = 0.3


class _Text(NamedTuple):
    text: str
    key: int
    box: Rectangle
    is_lead: bool = False


class Causes:
    """Explains the verdicts that it was given. For the others of a long break, it repeats itself."""

    def __init__(self, anchors: Anchors, extraction: Extraction, verdicts: Sequence[Verdict]) -> None:
        self._anchors = anchors
        self._database = extraction.database
        self._matched = extraction.matched
        self._examined = 0
        self._texts = lru_cache(4)(self._read_texts)
        self._said: dict[tuple[int, Variable], Cause] = {}
        self._was: dict[tuple[int, Variable], _Text] = {}
        for anchor in anchors.all:
            if layouts := layouts_of(each.baseline for each in verdicts if anchor in each.lost):
                self._locate(anchor, layouts)

    def of(self, verdict: Verdict, afresh: bool) -> list[Cause]:
        version = verdict.version
        if version.layout is None:
            return [Cause("capture", f"the capture failed: {version.error}")]
        causes = []
        if version.redirected_to and (
            verdict.is_astray
            or (verdict.baseline and verdict.baseline.redirected_to != version.redirected_to)
        ):
            causes.append(Cause("redirect", f"redirected to {version.redirected_to}"))
        if not verdict.lost:
            return causes
        assert verdict.baseline and verdict.baseline.layout is not None
        old = verdict.baseline.layout
        lost = verdict.lost & self._matched[old] or verdict.lost
        for anchor in (each for each in self._anchors.all if each in lost):
            if afresh or (old, anchor) not in self._said:
                self._said[old, anchor] = self._explain(anchor, old, version.layout, version.snapshot)
            causes.append(self._said[old, anchor])
        return causes

    def _locate(self, anchor: Variable, layouts: set[int]) -> None:
        fields: dict[str, Value] = {name: Property(anchor, name) for name in ("text", "x1", "y1", "x2", "y2")}
        for layout, text, *box in self._database.rows(
            f"SELECT DISTINCT ON (_page) _page, {', '.join(fields)}"
            f" FROM {on_layouts(self._anchors.plan_for([anchor], fields), layouts)}"
            " WHERE x1 IS NOT NULL ORDER BY _page, y1, x1"
        ):
            self._was[layout, anchor] = _Text(text, text_key(text), tuple(box))

    def _explain(self, anchor: Variable, old: int, new: int, snapshot: str) -> Cause:
        lost = f"{anchor.name} := {one_line(anchor.wording)} no longer matches"
        was, now = self._was.get((old, anchor)), None
        remarks, is_settled = [], False
        if was and (anchor.is_text or sought_texts(anchor)):
            before, after = self._texts(old), self._texts(new)
            now, is_fresh = _stand_in(was, before, after)
            if any(each.key == was.key for each in after):
                now, remarks = None, [f"{quoted(was.text)} is still on the page"]
            elif not {each.key for each in before} & {each.key for each in after}:
                now, is_settled = None, True
                remarks = [f"the page is new throughout, and starts {quoted(after[0].text)}"] if after else []
                remarks = remarks or ["the page is blank"]
            elif now and is_fresh:
                remarks, is_settled = [f"{quoted(was.text)} became {quoted(now.text)}"], True
            else:
                instead = f", and {quoted(now.text)} stands in its place" if now else ""
                remarks = [f"{quoted(was.text)} is gone{instead}"]
        if not is_settled:
            remarks += self._hints(anchor, snapshot)
        message = f"{lost}: {'; '.join(remarks)}" if remarks else lost
        return Cause(
            "anchor",
            message,
            anchor.name,
            was and was.text,
            now and now.text,
            was and was.box,
            now and now.box,
        )

    def _hints(self, anchor: Variable, snapshot: str) -> list[str]:
        self._examined += 1
        if self._examined > _MOST_EXAMINED:
            closest = closest_phrases(self._database, snapshot, anchor, most=1)
            return [f"the closest text is {quoted(text)}" for text in closest]
        alone = self._anchors.plan_for([anchor], {anchor.name: presence(anchor)})
        found = reasons(alone, self._database, snapshot)[-1:]
        # That its own step found nothing is said already.
        return [text for each in found for text in ([each.cause] * ("`where" in each.cause) + [*each.hints])]

    def _read_texts(self, layout: int) -> list[_Text]:
        """Its phrases and their lead-ins, in reading order."""
        rows = self._database.rows(
            "SELECT text, text_key, x1, y1, x2, y2, kind = 1 FROM readings"
            f" WHERE layout_id = {layout:d} AND kind <= 1 ORDER BY phrase_id"
        )
        return [_Text(row[0], row[1], row[2:6], row[6]) for row in rows]


def _stand_in(was: _Text, before: list[_Text], after: list[_Text]) -> tuple[_Text | None, bool]:
    """The text in its place, and whether that is new to the page.

    The page may have moved, so its place is reckoned from the texts around it that are still there.
    """
    old_counts, new_counts = (Counter(each.key for each in texts) for texts in (before, after))
    moved = {each.key: each.box for each in after}
    x1, y1, x2, y2 = was.box
    landmarks = heapq.nsmallest(
        _LANDMARKS,
        (each for each in before if old_counts[each.key] == new_counts[each.key] == 1),
        key=lambda each: abs(each.box[0] - x1) + 4 * abs(each.box[1] - y1),
    )
    shifts = {(moved[each.key][0] - each.box[0], moved[each.key][1] - each.box[1]) for each in landmarks}
    places = [(x1 + x, y1 + y, x2 + x, y2 + y) for x, y in sorted(shifts) or [(0, 0)]]
    was_lead = was._replace(is_lead=True) in before
    ranked = [
        (
            new_counts[each.key] > old_counts[each.key],
            was_lead and each.is_lead,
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


def _area(box: Rectangle) -> int:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def _overlap(a: Rectangle, b: Rectangle) -> int:
    return _area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
