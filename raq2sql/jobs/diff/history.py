"""Which versions of a page are good, and which one each is compared with."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from raq2sql.compiler.statements import snapshots_sql
from raq2sql.jobs.diff.anchors import Anchors, Matched
from raq2sql.jobs.diff.extraction import Extraction
from raq2sql.jobs.diff.outcomes import Version
from raq2sql.model.scope import Scope
from raq2sql.store import Database
from raq2sql.store.connections import literal

Histories = dict[str, list[Version]]

_NOTHING: Matched = frozenset()
_COLUMNS = ("page", "captured_at", "snapshot_id", "layout_id", "error", "redirected", "final_url", "warnings")


class Verdict(NamedTuple):
    version: Version
    baseline: Version | None  # the last good version before it
    is_broken: bool
    follows_break: bool
    is_astray: bool = False  # redirected to another page
    lost: Matched = _NOTHING
    newly_lost: Matched = _NOTHING  # since the last good version, not lost until now


def attempts_sql(scope: Scope) -> str:
    return snapshots_sql(replace(scope, all=True), *_COLUMNS, failed_too=True)


def versions(database: Database, attempts: str) -> list[Version]:
    """In order of page and time."""
    # An address's query is left out: it changes while the page stays, and may hold a token.
    reached = "CASE WHEN redirected THEN split_part(final_url, '?', 1) END"
    warnings = "nullif(array_to_string(warnings, '; '), '')"
    listed = f"page, captured_at, snapshot_id, layout_id, error, {reached}, {warnings}"
    return list(map(Version._make, database.rows(f"SELECT {listed} FROM ({attempts}) ORDER BY 1, 2, 3")))


def layouts_of(versions: Iterable[Version | None]) -> set[int]:
    return {each.layout for each in versions if each and each.layout is not None}


def _of_pages(attempts: str, pages: Iterable[str]) -> str:
    """Not by a scope, which would take the ? of an address for a glob."""
    return f"FROM ({attempts}) WHERE page IN ({', '.join(map(literal, pages))})"


def _by_page(versions: list[Version]) -> Histories:
    return {page: list(history) for page, history in groupby(versions, attrgetter("page"))}


@dataclass
class Judge:
    anchors: Anchors
    extraction: Extraction

    def __post_init__(self) -> None:
        self._missed: dict[Matched, Matched] = {}

    def histories(self, scope: Scope, whole: bool) -> Histories:
        """Each page's versions, from far enough back to judge those in scope, or from the very first."""
        database, past = self.extraction.database, attempts_sql(replace(scope, since=None))
        whole = whole or (scope.all and not scope.since)
        start = "min" if scope.all else "max"
        asked = f"SELECT page, {start}(captured_at) AS start FROM ({attempts_sql(scope)}) GROUP BY page"
        last_seen = "max(captured_at) FILTER (captured_at < start AND layout_id IS NOT NULL)"
        starts = (
            f"SELECT page, {'NULL::TIMESTAMP' if whole else last_seen} AS start"
            f" FROM ({past}) JOIN ({asked}) USING (page) GROUP BY page"
        )
        if not (whole or scope.all or scope.since):  # the nightly case needs one pass less
            last_but_one = "(max(captured_at, 2) FILTER (layout_id IS NOT NULL))[2]"
            starts = f"SELECT page, {last_but_one} AS start FROM ({past}) GROUP BY page"
        recent = f"FROM ({past}) JOIN ({starts}) USING (page) WHERE start IS NULL OR captured_at >= start"
        histories = _by_page(versions(database, recent))
        self.extraction.extract(layouts_of(chain.from_iterable(histories.values())))
        if not whole and (pages := self._with_a_past(histories, past)):
            longer = versions(database, _of_pages(past, pages))
            self.extraction.probe(layouts_of(longer))
            histories |= _by_page(longer)
        return histories

    def _with_a_past(self, histories: Histories, past: str) -> set[str]:
        """The pages whose earlier versions bear on these: most start from one that is plainly good."""
        pages, doubts = set[str](), dict[str, Matched]()
        for page, history in histories.items():
            first = self._matched(history[0])
            if history[0].layout is None or (history[0].redirected_to and not first & self.anchors.labels):
                pages.add(page)
            elif doubt := _NOTHING.union(*map(self._missing, history)) - first:
                doubts[page] = doubt
        if doubts:
            found = self.extraction.ever_matched(_NOTHING.union(*doubts.values()), _of_pages(past, doubts))
            pages.update(page for page, matched in found if matched & doubts[page])
        return pages

    def verdicts(self, history: Iterable[Version]) -> Iterator[Verdict]:
        baseline, required, known, was_broken = None, _NOTHING, _NOTHING, False
        for version in history:
            is_astray = self._is_astray(version, baseline)
            lost = _NOTHING if is_astray else self._missing(version) & required or _NOTHING
            if is_broken := bool(version.layout is None or is_astray or lost):
                yield Verdict(version, baseline, True, was_broken, is_astray, lost, lost - known or _NOTHING)
                known |= lost
            else:
                yield Verdict(version, baseline, False, was_broken)
                baseline, required, known = version, required | self._matched(version), _NOTHING
            was_broken = is_broken

    def _matched(self, version: Version) -> Matched:
        return _NOTHING if version.layout is None else self.extraction.matched[version.layout]

    def _missing(self, version: Version) -> Matched:
        if version.layout is None:
            return _NOTHING
        matched = self._matched(version)
        if matched not in self._missed:
            self._missed[matched] = self.anchors.missed(matched)
        return self._missed[matched]

    def _is_astray(self, version: Version, baseline: Version | None) -> bool:
        """A page may move, so a redirect is taken for content where a label vouches for it."""
        if (
            version.layout is None
            or not version.redirected_to
            or self._matched(version) & self.anchors.labels
        ):
            return False
        if (reached := _place(version.redirected_to)) == _place(version.page):
            return False
        if baseline is None:
            return bool(self.anchors.labels)
        return reached != _place(baseline.redirected_to or baseline.page)


def _place(address: str) -> str:
    """The same for http and https, and with or without www, a last slash or a query."""
    return re.sub(r"^https?://(www\.)?|/*([?#].*)?$", "", address)
