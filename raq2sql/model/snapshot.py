"""A snapshot, as it passes from the browser to a store."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from raq2sql.model.seen import Seen

Columns = dict[str, list[Any]]


class Kind(IntEnum):
    """The values of `layout_phrases.kind`."""

    PHRASE = 0
    LEAD = 1
    REST = 2


PHRASE, LEAD, REST = map(int, Kind)


def new_snapshot_id() -> str:
    """Unique across machines, and ordered by when it was made."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.randbits(36):09x}"


@dataclass
class Snapshot:
    """One attempt to capture a page. It has what was seen or an error, never both."""

    page: str
    captured_at: datetime  # in UTC, without a time zone
    seen: "Seen | None" = None
    error: str | None = None
    url: str | None = None
    final_url: str | None = None
    redirected: bool = False
    http_status: int | None = None
    title: str | None = None
    lang: str | None = None
    viewport_width: int | None = None
    viewport_height: int | None = None
    locale: str | None = None
    timezone: str | None = None
    browser: str | None = None
    warnings: list[str] = field(default_factory=list)
    lost_requests: list[str] | None = None  # scripts and data that failed to load; None if not recorded
    run_id: str | None = None  # of the command that stored it
    found_on: list[str] | None = None  # the ids of the snapshots that led to it
    screenshot: bytes | None = None
    snapshot_id: str = field(default_factory=new_snapshot_id)
