"""Which of a store's snapshots a query reads."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from os.path import abspath

from raq2sql.errors import InputError

Moment = str | date


@dataclass(frozen=True)
class Scope:
    """By default, each page's latest good snapshot."""

    all: bool = False
    pages: tuple[str, ...] = ()  # globs, of which a page must match one
    since: datetime | None = None
    until: datetime | None = None
    snapshots: tuple[str, ...] | None = None  # ids

    @classmethod
    def of(
        cls,
        all: bool = False,
        page: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
    ) -> "Scope":
        """From what a user typed. A file's page is its absolute path, which a relative one finds too."""
        pages = () if page is None else (page,) if "://" in page else (page, abspath(page))
        start = None if since is None else moment(since)
        end = None if until is None else moment(until, time.max)
        if start and end and start > end:
            raise InputError(f"since ({start}) is later than until ({end})")
        return cls(all, tuple(dict.fromkeys(pages)), start, end)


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
    return given.astimezone(UTC).replace(tzinfo=None) if given.tzinfo else given
