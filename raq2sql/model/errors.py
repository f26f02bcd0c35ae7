"""Errors that a user can act on. They are data; the command line draws them."""

from dataclasses import dataclass


class Error(Exception):
    """A failure with a cause to name and, where one is known, a fix to suggest."""

    exit_status = 2

    def __init__(self, reason: str, hint: str | None = None) -> None:
        from raq2sql.model.addresses import masked_message

        self.reason = masked_message(reason)
        self.hint = hint and masked_message(hint)
        super().__init__(self.reason)

    def __str__(self) -> str:
        return f"{self.reason}\nhint: {self.hint}" if self.hint else self.reason


class InputError(Error):
    """A file, an option or a store can't be used as given."""


class PageError(Error):
    """A page could not be captured."""

    exit_status = 3


class PageWarning(UserWarning):
    """A page failed while others did not, so its rows are missing or old."""


@dataclass(frozen=True)
class Span:
    """A stretch of a query's text, in characters."""

    start: int
    end: int


class QueryError(InputError):
    """A fault in a query, with the place where it stands."""

    def __init__(self, reason: str, span: Span | None = None, hint: str | None = None) -> None:
        super().__init__(reason, hint)
        self.span = span
        self.query = ""

    def __str__(self) -> str:
        if self.span is None or not self.query:
            return super().__str__()
        *earlier, before = self.query[: self.span.start].split("\n")
        after = self.query[self.span.start :].split("\n", 1)[0]
        margin = f"{len(earlier) + 1} | "
        shown = before[-70:].expandtabs(4)
        carets = "^" * max(1, min(self.span.end - self.span.start, len(after), 70))
        lines = [
            f"{self.reason} (line {len(earlier) + 1}, column {len(before) + 1})",
            f"{margin}{shown}{after[:70]}",
            f"{' ' * (len(margin) + len(shown))}{carets}",
        ]
        return "\n".join([*lines, f"hint: {self.hint}"] if self.hint else lines)
