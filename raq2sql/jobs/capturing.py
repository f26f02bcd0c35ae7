"""One run of `capture`: the pages that the user named, and then those that a query finds on them."""

import os
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urljoin

from raq2sql import store
from raq2sql.capture import CaptureOptions, Source, sources
from raq2sql.capture.links import followed, why_out_of_bounds
from raq2sql.compiler.statements import snapshots_sql
from raq2sql.engine import targets
from raq2sql.engine.survey import capture_notices
from raq2sql.jobs.run import run
from raq2sql.language.plan import Plan
from raq2sql.model.addresses import masked
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.model.snapshot import new_snapshot_id
from raq2sql.model.wording import counted
from raq2sql.output.results import Notice

# These are written for the pages that the user named, and would go wrong on any other.
_ONLY_FOR_NAMED = ("paginate", "next", "max_pages", "click", "wait_for")


class Stored(NamedTuple):
    """Some columns of a snapshot."""

    snapshot_id: str
    page: str
    captured_at: datetime
    http_status: int | None
    title: str | None
    error: str | None
    final_url: str | None
    run_id: str | None
    found_on: list[str] | None


class CaptureRun:
    def __init__(self, path: Path, watch: targets.Watcher, options: dict[str, Any]) -> None:
        self.stored: list[Stored] = []
        self.notices: list[Notice] = []
        self._path, self._watch, self._options = path, watch, options
        self._id = new_snapshot_id()
        self._had: dict[str, list[Stored]] = defaultdict(list)  # by page, from the run that is resumed

    def capture(
        self, given: list[Any], name: str | None, at: datetime | None, follow: Plan | None, resume: bool
    ) -> None:
        if follow and "url" not in follow.fields:
            raise InputError("the query to follow has no field url", "write: return {url: card.href}")
        named = sources([page for page in given if _is_address(page)])
        by_page = {name or source.page: source for source in named}
        if resume:
            self._recall(set(by_page))
        pages = [*named, *(page for page in given if not _is_address(page))]
        pages = self._without_stored_records(pages, name, at)
        missing = [page for page in pages if not (isinstance(page, Source) and self._has(page, name, at))]
        self._store(missing, name, at, self._options, {})
        skipped = len(pages) - len(missing)
        if follow:
            lists = [each for page in by_page for each in self._had[page] if not each.found_on]
            skipped += self._follow(
                follow, lists + [each for each in self.stored if not each.error], by_page, at
            )
        if skipped:
            start = min(each.captured_at for had in self._had.values() for each in had)
            message = f"the run of {start:%Y-%m-%d %H:%M} UTC already had {counted(skipped, 'page')}"
            self.notices.append(Notice(None, message))

    def _without_stored_records(self, pages: list[Any], name: str | None, at: datetime | None) -> list[Any]:
        """A page of an archive is stored once, so it is not rendered again."""

        def id_of(page: Any) -> str | None:
            archived = page.archived if isinstance(page, Source) else None
            return archived.snapshot_id(name or page.page, at or archived.captured_at) if archived else None

        if not (any(map(id_of, pages)) and self._path.exists()):
            return pages
        with store.opened(self._path, targets.macros) as database:
            known = {row[0] for row in database.rows(snapshots_sql(Scope(all=True), "snapshot_id"))}
        new = [page for page in pages if id_of(page) not in known]
        if count := len(pages) - len(new):
            self.notices.append(Notice(None, f"the store already had {counted(count, 'archived page')}"))
        return new

    def _recall(self, pages: set[str]) -> None:
        """Take up the latest run that captured one of these pages."""
        if not self._path.exists():
            return
        with store.opened(self._path, targets.macros) as database:
            rows = database.rows(snapshots_sql(Scope(all=True), *Stored._fields, failed_too=True))
        every = [Stored(*row) for row in rows]
        runs = {each.run_id for each in every if each.page in pages and each.run_id and not each.found_on}
        self._id = max(runs, default=self._id)
        for each in every:
            if each.run_id == self._id and not each.error:
                self._had[each.page].append(each)

    def _has(self, source: Source, name: str | None, at: datetime | None) -> bool:
        """An archive may hold many versions of one page."""
        at = at or (source.archived.captured_at if source.archived else None)
        return any(at in (None, each.captured_at) for each in self._had[name or source.page])

    def _follow(self, plan: Plan, lists: list[Stored], named: dict[str, Source], at: datetime | None) -> int:
        """Capture what the query finds. Gives the number of pages that the resumed run already had."""
        found: dict[str, Source] = {}
        leads: dict[str, set[str]] = defaultdict(set)
        allowed = CaptureOptions(**self._options).allow_sites
        for origin, url in self._addresses(plan, lists):
            source = named.get(origin.page)
            if source and source.archived:
                reason: str | None = "it was found in an archive"
            else:
                reason = why_out_of_bounds(url, origin.final_url or "", allowed)
            if reason:
                self.notices.append(Notice(masked(url), f"not followed: {reason}", always_named=False))
            elif (page := followed(url, origin.final_url or origin.page, source)).page not in named:
                found.setdefault(page.page, page)
                leads[page.page].add(origin.snapshot_id)
        self.notices = list(dict.fromkeys(self.notices))
        missing = [
            source
            for page, source in found.items()
            if not any(leads[page] <= {*(each.found_on or ())} for each in self._had[page])
        ]
        options = {name: value for name, value in self._options.items() if name not in _ONLY_FOR_NAMED}
        if missing:
            self._store(missing, None, at, options, leads)
        return len(found) - len(missing)

    def _addresses(self, plan: Plan, lists: list[Stored]) -> list[tuple[Stored, str]]:
        """Each address in the query's rows, with the snapshot that has it."""
        by_id = {each.snapshot_id: each for each in lists}
        if not by_id:
            return []
        result = run(plan, targets.stored(self._path, Scope(all=True, snapshots=tuple(by_id))))
        found = []
        for row in result:
            origin, urls = by_id[row["_snapshot"]], row["url"]
            for url in filter(None, urls if isinstance(urls, list) else [urls]):
                found.append((origin, _absolute(str(url).strip(), origin.final_url or "")))
        if not found:
            self.notices += [*result.notices, Notice(None, "the query to follow gave no address")]
        return found

    def _store(
        self,
        pages: list[Any],
        name: str | None,
        at: datetime | None,
        options: dict[str, Any],
        leads: dict[str, set[str]],
    ) -> None:
        with (
            targets.captured(pages, name, at, **options) as snapshots,
            store.Writer(self._path, targets.macros) as writer,
        ):
            for each in self._watch(snapshots):
                each.run_id, each.found_on = self._id, sorted(leads.get(each.page, ())) or None
                each.error = writer.add(each)
                self.stored.append(Stored(*(getattr(each, column) for column in Stored._fields)))
                self.notices += capture_notices(
                    each.page, each.error, each.final_url if each.redirected else None, each.warnings
                )
        if writer.spooled:
            waiting = "another program has the store open, so the new snapshots wait beside it"
            self.notices.append(
                Notice(None, f"{waiting}; raq2sql sees them, and other clients will after its next command")
            )


def _is_address(page: object) -> bool:
    """Whether it names a page, unlike a live one."""
    return isinstance(page, str | os.PathLike | Source)


def _absolute(url: str, base: str) -> str:
    try:
        return url if "://" in url else urljoin(base, url)
    except ValueError:
        return url
