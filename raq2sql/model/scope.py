"""Which of a store's snapshots a query reads."""

import os
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from raq2sql.model.addresses import masked
from raq2sql.model.errors import InputError
from raq2sql.model.text_files import plain

Moment = str | date


@dataclass(frozen=True)
class Scope:
    """By default, each page's latest good snapshot."""

    all: bool = False
    # Ways to spell what the user typed. The first that is a stored name means that page only.
    # If none is, they are globs.
    pages: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None
    snapshots: tuple[str, ...] | None = None  # ids
    before: datetime | None = None

    @classmethod
    def of(
        cls,
        all: bool = False,
        page: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        before: Moment | None = None,
    ) -> "Scope":
        """From what a user typed."""
        pages = () if page is None else _spellings(plain(os.fspath(page), "the page"))
        start = None if since is None else moment(since)
        end = None if until is None else moment(until, time.max)
        if start and end and start > end:
            raise InputError(f"since ({start}) is later than until ({end})")
        return cls(
            all, tuple(dict.fromkeys(pages)), start, end, before=None if before is None else moment(before)
        )

    @property
    def globs(self) -> list[str]:
        """Those of `pages` that have a wildcard. In a URL, only * is one."""
        return [
            re.sub(r"[?\[]", r"[\g<0>]", page) if "://" in page else page
            for page in self.pages
            if re.search(r"\*" if "://" in page else r"[*?\[]", page)
        ]


def _spellings(page: str) -> tuple[str, ...]:
    """An address is stored masked. A file's page is its absolute path, which a relative one finds too."""
    if not page.strip():
        raise InputError("the page is empty", "give an address, a name, or a glob such as '*kettle*'")
    if "://" not in page:
        return page, os.path.abspath(page)
    # In `?token=*` the star may be a wildcard, so a value that looks masked keeps it from the masking.
    stand_in = "=masked-000000000000"
    return masked(page), masked(re.sub(r"=\*(?=[&#;]|$)", stand_in, page)).replace(stand_in, "=*")


def moment(given: Moment, time_of_day: time = time.min) -> datetime:
    """A time in UTC, without a zone. A date alone takes `time_of_day`."""
    if isinstance(given, str):
        text = given.strip()
        try:
            given = date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
        except ValueError:
            hint = "write 2026-03-01, or 2026-03-01T14:30 (UTC), or 2026-03-01T14:30+01:00"
            raise InputError(f"{text!r} is not a date or a time", hint) from None
    if not isinstance(given, datetime):
        return datetime.combine(given, time_of_day)
    try:
        return given.astimezone(UTC).replace(tzinfo=None) if given.tzinfo else given
    except OverflowError:
        raise InputError(f"{given} is out of range") from None
