"""A query, run on a whole history and judged as diff judges it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from raq2sql.jobs.diff.changes import Values
from raq2sql.jobs.diff.contents import columns_of
from raq2sql.jobs.diff.evidence import Evidence
from raq2sql.jobs.diff.history import Assessor, History, Verdict
from raq2sql.jobs.diff.passes import Terms
from raq2sql.jobs.diff.wording import when
from raq2sql.jobs.mend.scoring import Unsure
from raq2sql.language.checker import check
from raq2sql.language.queries import Parameters
from raq2sql.model.errors import QueryError
from raq2sql.store import Database


@dataclass(frozen=True, eq=False)
class Break:
    """A broken version, and the last good one that gave values."""

    old: Verdict
    new: Verdict

    @property
    def layouts(self) -> tuple[int, int]:
        old, new = self.old.version.layout, self.new.version.layout
        assert old is not None and new is not None
        return old, new


class Trial:
    def __init__(
        self,
        database: Database,
        histories: list[History],
        query: str,
        params: Parameters,
        optional: Collection[str],
    ) -> None:
        self.query, self.optional = query, optional
        self._histories, self._params = histories, params
        self.plan = check(query, params)
        self.evidence = Evidence(database, self.plan, Terms.of(self.plan, None, (), 0, optional).anchors)
        # A new design brings new scripts, and some always fail, so those say nothing about the query.
        requests = [at for history in histories for each in history for at in each.lost_requests or ()]
        verdicts = Assessor(self.evidence, {*optional, *requests}).verdicts(histories)
        self.verdicts = {each.version.snapshot: each for each in verdicts}

    @cached_property
    def runs(self) -> list[tuple[Verdict | None, list[Verdict]]]:
        """For each page that is broken now: its last good version with values, and its latest breaks."""
        found = []
        for history in self._histories:
            verdicts = [self.verdicts[each.snapshot] for each in history]
            is_broken, run = next(groupby(reversed(verdicts), lambda each: each.is_broken))
            if is_broken:
                good = (each for each in reversed(verdicts) if not each.is_broken and self.filled(each))
                found.append((next(good, None), [*run][::-1]))
        return found

    def filled(self, verdict: Verdict) -> set[str]:
        """The fields that have a value."""
        return {name for name, values in columns_of(self.plan, verdict.rows).items() if values}

    def mends(self, broken: Break) -> bool:
        now = self.verdicts[broken.new.version.snapshot]
        return not now.is_broken and self.filled(broken.old) - set(self.optional) <= self.filled(now)

    def edited(self, query: str, breaks: list[Break]) -> "Trial":
        """The trial of an edit, which must leave the rows of each good snapshot as they are."""
        try:
            other = Trial(self.evidence.database, self._histories, query, self._params, self.optional)
        except QueryError as error:
            raise Unsure(f"the edit gives no valid query: {error.reason}") from None
        # A page that was first captured after the redesign never broke, but may gain what it lacked.
        old, new = min((each.old.version.captured_at, each.new.version.captured_at) for each in breaks)
        for history in self._histories:
            is_late = history[0].captured_at > old + (new - old) / 2 and len(self._histories) > 1
            for version in history:
                before, after = self.verdicts[version.snapshot], other.verdicts[version.snapshot]
                is_same = before.rows == after.rows or (is_late and _only_fills(before.rows, after.rows))
                if not (before.is_broken or is_same):
                    raise Unsure(f"the edit would change the rows of {version.page} at {when(version)}")
        return other


def _only_fills(before: list[Values], after: list[Values]) -> bool:
    if len(before) != len(after):
        return not before
    return all(
        a in (None, (), b) for rows in zip(before, after, strict=True) for a, b in zip(*rows, strict=True)
    )
