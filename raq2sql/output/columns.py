"""Plans as text: a column of wording that wraps, and columns of figures."""

import shutil
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, chop_cells

from raq2sql.model.wording import printable

_NARROWEST = 20
_MOST_NOTICES = 20


def terminal_width() -> int:
    return max(40, shutil.get_terminal_size((100, 24)).columns)


def with_notices(text: str, notices: Sequence[object]) -> str:
    lines = [text, *(printable(str(notice)) for notice in notices[:_MOST_NOTICES])]
    return "\n".join(lines + ["and more in .notices"] * (len(notices) > _MOST_NOTICES))


def padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def wrapped(text: str, width: int) -> list[str]:
    """The lines are harmless to a terminal. Later lines hang under the first."""
    text = printable(text)
    indent = " " * (len(text) - len(text.lstrip(" ")) + 4)
    lines = textwrap.wrap(text, width, subsequent_indent=indent[: width // 2], break_on_hyphens=False)
    return [piece for line in lines for piece in chop_cells(line, width)] or [""]


def columns(table: list[list[str]], width: int) -> list[str]:
    """The first row is the heading."""
    widths = [max(len(row[at]) for row in table) + 2 for at in range(1, len(table[0]))]
    longest = max(cell_len(printable(row[0])) for row in table)
    room = min(longest, max(_NARROWEST, width - sum(widths)))
    lines = []
    for wording, *figures in [table[0], ["-" * room, *("-" * (each - 2) for each in widths)], *table[1:]]:
        first, *rest = wrapped(wording, room)
        lines += [(padded(first, room) + "".join(map(str.rjust, figures, widths))).rstrip(), *rest]
    return lines
