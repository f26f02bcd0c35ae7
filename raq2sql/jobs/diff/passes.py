"""The three ways to diff: through pages' histories, between two snapshots, and between two queries."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from raq2sql.jobs.diff.anchors import Anchors
from raq2sql.jobs.diff.changes import Threshold, Tracker
from raq2sql.jobs.diff.extraction import Extraction, differences
from raq2sql.jobs.diff.history import Judge, Verdict, attempts_sql, layouts_of, versions
from raq2sql.jobs.diff.outcomes import Outcome, Version
from raq2sql.jobs.diff.wording import row_text, when
from raq2sql.language.plan import Plan
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.store import Database

_MOST_DUPLICATES = 10


@dataclass(frozen=True)
class Terms:
    """What is compared, and what counts as a change. The plans differ only when an edit is on trial."""

    old_plan: Plan
    new_plan: Plan
    key: tuple[str, ...]
    threshold: Threshold
    anchors: Anchors

    @classmethod
    def of(
        cls,
        plan: Plan,
        against: Plan | None,
        key: str | Sequence[str],
        threshold: float | str,
        optional: str | Collection[str],
    ) -> "Terms":
        names = (key,) if isinstance(key, str) else tuple(dict.fromkeys(key))
        for query in (plan, against or plan):
            if unknown := [name for name in names if name not in query.fields]:
                which = "the query" if query is plan else "the other query"
                raise InputError(
                    f"{which} has no field {unknown[0]!r} to use as a key",
                    f"its fields are {', '.join(query.fields)}",
                )
        anchors = Anchors(plan, [optional] if isinstance(optional, str) else optional)
        return cls(plan, against or plan, names, Threshold.of(threshold), anchors)

    @property
    def fields(self) -> list[str]:
        return list(self.old_plan.fields | self.new_plan.fields)

    def tracker(self) -> Tracker:
        return Tracker(self.fields, self.key, self.threshold)

    def extraction(self, database: Database, plan: Plan, anchors: Anchors | None) -> Extraction:
        """A field whose type differs between the queries has a column in each."""
        columns = {name: f"{kind}{self.fields.index(name)}" for name, kind in plan.types.items()}
        return Extraction(database, plan, anchors, columns, "old" if plan is self.old_plan else "new")


def through_history(terms: Terms, database: Database, scope: Scope) -> Iterator[Outcome]:
    extraction = terms.extraction(database, terms.old_plan, terms.anchors)
    judge = Judge(terms.anchors, extraction)
    # A number is measured from its last reported value, which may lie any way back.
    whole = bool(terms.threshold.size)
    judged: list[tuple[Verdict, bool]] = []
    for history in judge.histories(scope, whole).values():
        for verdict in judge.verdicts(history):
            is_late = not scope.since or verdict.version.captured_at >= scope.since
            is_asked = is_late if scope.all else verdict.version is history[-1]
            if is_asked or (whole and not verdict.is_broken):
                judged.append((verdict, is_asked))
    return _outcomes(terms, extraction, judged)


def between(terms: Terms, database: Database, old_id: str, new_id: str) -> Iterator[Outcome]:
    found = {
        each.snapshot: each for each in versions(database, attempts_sql(Scope(snapshots=(old_id, new_id))))
    }
    if missing := [each for each in (old_id, new_id) if each not in found]:
        raise InputError(
            f"the store has no snapshot {missing[0]!r}", "list their ids with: raq2sql snapshots --db FILE"
        )
    extraction = terms.extraction(database, terms.old_plan, terms.anchors)
    extraction.extract(layouts_of(found.values()))
    first, second = Judge(terms.anchors, extraction).verdicts([found[old_id], found[new_id]])
    return _outcomes(terms, extraction, [(first if first.is_broken else second, True)])


def across_queries(terms: Terms, database: Database, scope: Scope) -> Iterator[Outcome]:
    good = [each for each in versions(database, attempts_sql(scope)) if each.layout is not None]
    old, new = (terms.extraction(database, plan, None) for plan in (terms.old_plan, terms.new_plan))
    for extraction in (old, new):
        extraction.extract(layouts_of(good))
        _refuse_duplicates(terms, extraction, good)
    pairs = [(each.layout, each.layout) for each in good if each.layout is not None]
    for version, (layout, _), rows in zip(
        good, pairs, differences(old, new, terms.fields, pairs), strict=True
    ):
        changes = terms.tracker().changes(*rows, old.row_counts[layout] == new.row_counts[layout] == 1)
        yield Outcome(version, version, "changed" if changes else "unchanged", changes)


def _layouts(verdict: Verdict) -> tuple[int, int] | None:
    """The two that need comparing, if any."""
    old, new = verdict.baseline and verdict.baseline.layout, verdict.version.layout
    return None if verdict.is_broken or old is None or new is None or old == new else (old, new)


def _outcomes(terms: Terms, extraction: Extraction, judged: list[tuple[Verdict, bool]]) -> Iterator[Outcome]:
    """`judged` tells of each verdict whether it is to be reported."""
    good = [verdict for verdict, is_asked in judged if is_asked and not verdict.is_broken]
    compared = [each for verdict in good for each in (verdict.baseline, verdict.version) if each]
    extraction.extract(layouts_of(compared))
    _refuse_duplicates(terms, extraction, compared)
    if broken := [verdict for verdict, _ in judged if verdict.is_broken]:
        from raq2sql.jobs.diff.causes import Causes

        causes = Causes(terms.anchors, extraction, broken)
    pairs = [pair for verdict, _ in judged if (pair := _layouts(verdict))]
    rows, counts = differences(extraction, extraction, terms.fields, pairs), extraction.row_counts
    tracker = terms.tracker()
    following = chain((verdict.version.page for verdict, _ in judged[1:]), [None])
    for (verdict, is_asked), next_page in zip(judged, following, strict=False):
        outcome = Outcome(verdict.baseline, verdict.version, "unchanged" if verdict.baseline else "first")
        is_last = next_page != outcome.page
        if verdict.is_broken:
            outcome.status, outcome.continuing = "broken", verdict.follows_break and not verdict.newly_lost
            outcome.causes = causes.of(verdict, afresh=is_last or not outcome.continuing)
        else:
            outcome.recovered = verdict.follows_break
        if pair := _layouts(verdict):
            outcome.changes = tracker.changes(*next(rows), counts[pair[0]] == counts[pair[1]] == 1)
            outcome.status = "changed" if outcome.changes else "unchanged"
        if is_asked:
            yield outcome
        if is_last:
            tracker = terms.tracker()


def _refuse_duplicates(terms: Terms, extraction: Extraction, compared: list[Version]) -> None:
    if not terms.key or not compared:
        return
    layout, rows = extraction.sharing_a_key(terms.key, layouts_of(compared), _MOST_DUPLICATES + 1)
    if rows:
        version = next(each for each in compared if each.layout == layout)
        shown = [row_text(dict(zip(extraction.columns, row, strict=True))) for row in rows]
        shown[_MOST_DUPLICATES:] = ["and more"] * (len(rows) > _MOST_DUPLICATES)
        raise InputError(
            "\n  ".join(
                [
                    f"the key {', '.join(terms.key)} is not unique on {version.page} at {when(version)}:",
                    *shown,
                ]
            ),
            "add a field to the key, or leave the key out to compare whole rows",
        )
