"""What a diff finds."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from raq2sql.model.geometry import Rect
from raq2sql.output.results import Row

Status = Literal["first", "unchanged", "changed", "broken"]


class Version(NamedTuple):
    """One attempt to capture a page."""

    page: str
    captured_at: datetime
    snapshot: str
    layout: int | None  # None if the capture failed
    error: str | None
    redirected_to: str | None
    warnings: str | None
    url: str | None  # the address that was asked for
    lost_requests: list[str] | None  # None if they were not recorded


class Change(NamedTuple):
    """A row that was added (`old` is None), removed (`new` is None) or changed."""

    old: Row | None
    new: Row | None

    @property
    def kind(self) -> Literal["added", "removed", "changed"]:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def row(self) -> Row:
        """This is the row as it is now, or as it last was."""
        return self.new or self.old or {}

    @property
    def fields(self) -> list[str]:
        """Name the fields that differ."""
        if self.old is None or self.new is None:
            return list(self.row)
        return [name for name in self.new if self.old[name] != self.new[name]]


@dataclass(frozen=True)
class Cause:
    """Why an extraction broke."""

    kind: Literal["capture", "redirect", "request", "anchor", "values"]
    message: str
    anchor: str | None = None  # the name that `--optional` takes
    was: str | None = None  # its text in the last good version
    now: str | None = None  # the text that stands in its place
    old_box: Rect | None = None
    new_box: Rect | None = None


@dataclass(slots=True)
class Outcome:
    """One version of a page, against the last good one before it."""

    old: Version | None
    new: Version
    status: Status
    changes: list[Change] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    continuing: bool = False  # broken, as the version before was
    recovered: bool = False  # good, after a break

    @property
    def page(self) -> str:
        return self.new.page

    @property
    def label(self) -> str:
        """Give the status in words."""
        if self.status == "broken":
            return "continuing break" if self.continuing else "new break"
        return f"recovered, {self.status}" if self.recovered else self.status

    @property
    def is_news(self) -> bool:
        return self.recovered or self.status in ("changed", "broken")
