"""Progress, notices and errors, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from raq2sql.output.results import Notice, Result

T = TypeVar("T")

# Where more pages than this share a remark, one line stands for them. Failures are always named.
_MOST_ALIKE = 10
_SECONDS_BETWEEN_LINES = 30  # of progress, where there is no terminal


def say(text: str, keep_lines: bool = False) -> None:
    """Whatever repeats an address that was typed hides its credentials."""
    from raq2sql.model.addresses import masked_message
    from raq2sql.model.wording import printable

    text = masked_message(text)
    print("\n".join(map(printable, text.split("\n") if keep_lines else [text])), file=sys.stderr)


def report(notices: "Iterable[Notice]") -> int:
    """Print them, and give the exit status."""
    failed, by_message = False, dict[str, list["Notice"]]()
    for notice in notices:
        failed |= notice.failed
        by_message.setdefault(notice.message, []).append(notice)
    for message, alike in by_message.items():
        if len(alike) > _MOST_ALIKE and not alike[0].always_named:
            say(f"{alike[0].page} and {len(alike) - 1:,} more pages: {message}")
        else:
            for notice in alike:
                say(str(notice))
    return 3 if failed else 0


def write_rows(result: "Result", output: dict[str, Any]) -> int:
    result.write(**output)
    return report(result.notices)


def progress(snapshots: Iterator[T]) -> Iterator[T]:
    """A bar on a terminal, and a line now and then in a log."""
    total = length_hint(snapshots)
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(snapshots, "Rendering", total, console=Console(stderr=True), transient=True)
        return
    start = said = time.monotonic()
    for done, snapshot in enumerate(snapshots, 1):
        yield snapshot
        if (now := time.monotonic()) - said >= _SECONDS_BETWEEN_LINES and done < total:
            say(f"rendered {done:,} of {total:,} pages in {now - start:,.0f} s")
            said = now
