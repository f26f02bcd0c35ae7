"""The three ways to diff: through pages' histories, between two snapshots, and between two queries."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from operator import attrgetter

from raq2sql.jobs.diff.anchors import Anchors, anchors_of
from raq2sql.jobs.diff.causes import Causes
from raq2sql.jobs.diff.changes import Threshold, Tracker, Values
from raq2sql.jobs.diff.evidence import Evidence, rows_in_turn
from raq2sql.jobs.diff.history import Assessor, Verdict, layouts_of, pair_of, versions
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
    anchors: list[Anchors]  # of each alternative
    optional: Collection[str]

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
        optional = [optional] if isinstance(optional, str) else optional
        requests = [each for each in optional if each not in plan.fields and {*each} & {*"./"}]
        anchors = anchors_of(plan, [each for each in optional if each not in requests])
        return cls(plan, against or plan, names, Threshold.of(threshold), anchors, optional)

    @property
    def fields(self) -> list[str]:
        return list(self.old_plan.fields | self.new_plan.fields)

    def tracker(self) -> Tracker:
        return Tracker(self.fields, self.key, self.threshold)


def through_history(terms: Terms, database: Database, scope: Scope) -> Iterator[Outcome]:
    # Under a threshold, a number is measured from its last reported value, which may lie any way back.
    reads_all = bool(terms.threshold.size)
    histories, asked = [], set[str]()
    for _, group in groupby(versions(database, replace(scope, since=None)), attrgetter("page")):
        history = list(group)
        late = [each for each in history if not scope.since or each.captured_at >= scope.since]
        if wanted := late if scope.all else late[-1:]:
            asked.update(each.snapshot for each in wanted)
            histories.append((history, 0 if reads_all else max(0, len(history) - len(wanted) - 1)))
    evidence = Evidence(database, terms.old_plan, terms.anchors)
    assessor = Assessor(evidence, terms.optional)
    verdicts = (
        verdict
        for verdict in assessor.verdicts(assessor.shortened(histories))
        if verdict.version.snapshot in asked or (reads_all and not verdict.is_broken)
    )
    return (each for each in _outcomes(terms, evidence, verdicts, asked) if each.new.snapshot in asked)


def between(terms: Terms, database: Database, old_id: str, new_id: str) -> Iterator[Outcome]:
    evidence = Evidence(database, terms.old_plan, terms.anchors)
    assessor = Assessor(evidence, terms.optional)
    first, second = assessor.verdicts([pair_of(database, old_id, new_id)], with_pruned=False)
    return _outcomes(terms, evidence, [first if first.is_broken else second], (old_id, new_id))


def across_queries(terms: Terms, database: Database, scope: Scope) -> Iterator[Outcome]:
    good = [each for each in versions(database, scope) if each.layout is not None]

    def aligned_rows(plan: Plan) -> Iterator[list[Values]]:
        """A field that only the other query has is null."""
        for rows in rows_in_turn(database, plan, layouts_of(good)):
            yield [tuple(map(dict(zip(plan.fields, row, strict=True)).get, terms.fields)) for row in rows]

    for version, old, new in zip(
        good, aligned_rows(terms.old_plan), aligned_rows(terms.new_plan), strict=False
    ):
        _refuse_duplicates(terms, version, old)
        _refuse_duplicates(terms, version, new)
        changes = terms.tracker().changes(old, new)
        yield Outcome(version, version, "changed" if changes else "unchanged", changes)


def _outcomes(
    terms: Terms, evidence: Evidence, verdicts: Iterable[Verdict], asked: Collection[str]
) -> Iterator[Outcome]:
    """A page's rows are followed through all its verdicts, but its key is checked only in those asked for."""
    causes, tracker = Causes(evidence), terms.tracker()
    for verdict, following in pairwise(chain(verdicts, [None])):
        assert verdict
        outcome = Outcome(verdict.baseline, verdict.version, "first")
        is_last = following is None or following.version.page != outcome.page
        if verdict.is_broken:
            outcome.status, outcome.continuing = "broken", verdict.follows_break and not verdict.loses_more
            outcome.causes = causes.of(verdict, afresh=is_last or not outcome.continuing)
        else:
            outcome.recovered = verdict.follows_break
            for version, rows in ((verdict.baseline, verdict.old_rows), (verdict.version, verdict.rows)):
                if version and outcome.new.snapshot in asked:
                    _refuse_duplicates(terms, version, rows)
            if verdict.baseline:
                outcome.changes = tracker.changes(verdict.old_rows, verdict.rows)
                outcome.status = "changed" if outcome.changes else "unchanged"
        yield outcome
        if is_last:
            tracker = terms.tracker()


def _refuse_duplicates(terms: Terms, version: Version, rows: list[Values]) -> None:
    columns = [*map(terms.fields.index, terms.key)]
    keys = [tuple(row[column] for column in columns) for row in rows] if columns else []
    if len(counts := Counter(keys)) == len(keys):
        return
    repeated = [row for key, row in zip(keys, rows, strict=True) if counts[key] > 1]
    repeated.sort(key=lambda row: [str(row[column]) for column in columns])
    shown = [row_text(dict(zip(terms.fields, row, strict=True))) for row in repeated[:_MOST_DUPLICATES]]
    heading = f"the key {', '.join(terms.key)} is not unique on {version.page} at {when(version)}:"
    raise InputError(
        "\n  ".join([heading, *shown, *["and more"] * (len(repeated) > len(shown))]),
        "add a field to the key, or leave the key out to compare whole rows",
    )
