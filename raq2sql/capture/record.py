"""Fill in a snapshot from what was read."""

from datetime import UTC, datetime
from typing import Any

from playwright.async_api import Error

from raq2sql.capture.reader import Rendering
from raq2sql.capture.worlds import done
from raq2sql.model.snapshot import Snapshot

_TALLEST_PICTURE = 30_000


def new_snapshot(page: str, url: str, at: datetime | None) -> Snapshot:
    return Snapshot(page, in_utc(at or datetime.now(UTC)), url=url)


def in_utc(at: datetime) -> datetime:
    """A time without a zone is taken as UTC."""
    return at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at


def record(snapshot: Snapshot, rendering: Rendering) -> None:
    snapshot.title = rendering.title
    snapshot.lang = rendering.seen.elements.lang[0]
    snapshot.viewport_width, snapshot.viewport_height = rendering.viewport
    if not rendering.seen.runs.text:
        snapshot.warnings.insert(0, "the page shows no text")
    snapshot.warnings = list(dict.fromkeys(snapshot.warnings))
    snapshot.seen = rendering.seen


async def take_screenshot(page: Any, snapshot: Snapshot, seconds: float) -> None:
    """A PNG from the page's top left corner, one pixel to each of the page's."""
    clip = {"x": 0, "y": 0, "width": _TALLEST_PICTURE // 4, "height": _TALLEST_PICTURE}
    try:
        snapshot.screenshot = await done(
            page.screenshot(full_page=True, clip=clip, scale="css", caret="initial", timeout=seconds * 1000)
        )
    except Error as error:
        snapshot.warnings.append(f"no screenshot was taken: {error.message.splitlines()[0]}")
