"""What mending finds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from raq2sql.jobs.diff.outcomes import Cause, Version
from raq2sql.jobs.diff.wording import row_text, when
from raq2sql.model.wording import counted, printable, shortened
from raq2sql.output.results import Row

_MOST_SHOWN = 3
_LONGEST_ROW = 160


@dataclass(frozen=True)
class Edit:
    fields: list[str]
    was: str | None  # None for a new branch
    now: str
    evidence: list[str]


@dataclass(frozen=True)
class Broken:
    """A page that broke, between its last good version and its latest."""

    old: Version | None
    new: Version
    causes: list[Cause]
    old_rows: list[Row]
    new_rows: list[Row]  # by the mended query; none if it does not read the page


@dataclass(frozen=True)
class Mended:
    status: Literal["unbroken", "mended", "unsure"]
    query: str | None  # None if it is unsure
    edits: list[Edit] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why it is unsure, or what it left broken
    pages: list[Broken] = field(default_factory=list)
    checked: int = 0  # how many good snapshots give the same rows as before

    @property
    def exit_status(self) -> int:
        return 3 if self.query is None else 0

    def report(self) -> str:
        """The breaks, the edits with their evidence, and some rows."""
        return "\n".join(printable(line).replace("\n", r"\n") for line in self._lines())

    def _lines(self) -> Iterator[str]:
        for page in self.pages[:_MOST_SHOWN]:
            yield f"broken: {page.new.page} ({when(page.new)})"
            yield from (f"  ! {cause.message}" for cause in page.causes)
            for side, rows in (("before", page.old_rows), ("now", page.new_rows)):
                yield from [f"  {side}, {counted(len(rows), 'row')}:"] * bool(rows)
                yield from (f"    {shortened(row_text(row), _LONGEST_ROW)}" for row in rows[:_MOST_SHOWN])
        if more := self.pages[_MOST_SHOWN:]:
            yield f"and {counted(len(more), 'more page')}"
        for edit in self.edits:
            change = f"{edit.was} -> {edit.now}" if edit.was else "a new branch reads the rebuilt page"
            yield f"{', '.join(edit.fields) or 'anchor'}: {change}"
            yield from (f"  {each}" for each in edit.evidence)
        yield from (f"doubt: {each}" for each in self.doubts)
        is_lost = any(cause.anchor for page in self.pages for cause in page.causes)
        yield {
            "unbroken": "nothing broke, so the query is as it was",
            "mended": f"mended, with the same rows as before on {counted(self.checked, 'good snapshot')}",
            "unsure": "not mended" + "; if a field is gone for good, --optional FIELD lets it go" * is_lost,
        }[self.status]
