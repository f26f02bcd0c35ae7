"""Telling the user about long work that nobody asked for, on standard error."""

import logging
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

log = logging.getLogger("raq2sql")

_FEW_PAGES = 200  # these are done before anyone wonders


class ProgressBar:
    """Draws nothing until there is work to show. Where there is no terminal, it logs one line."""

    def __init__(self) -> None:
        self._task = ""
        self._drawn: Progress | None = None

    def show(self, task: str, done: int, total: int) -> None:
        if task != self._task:
            self.close()
            self._task = task
            if sys.stderr and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress

                self._drawn = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                self._drawn.add_task(task)
                self._drawn.start()
            elif total - done > _FEW_PAGES:
                log.warning("%s: %s pages to go", task.lower(), f"{total - done:,}")
        if self._drawn:
            self._drawn.update(self._drawn.task_ids[0], completed=done, total=total)

    def close(self) -> None:
        if self._drawn:
            self._drawn.stop()
        self._task, self._drawn = "", None
