"""Why something is missing, as data. A hint that knows a fix carries it as an edit of the query's text."""

import re
from dataclasses import dataclass

from raq2sql.language import printer
from raq2sql.language.plan import Plan, Step, Test, Variable
from raq2sql.model.errors import Span
from raq2sql.model.wording import shortened
from raq2sql.output.values import as_text

_LONGEST_QUOTE = 60
_STRING = re.compile(r""""[^"]*"|'[^']*'""")


@dataclass(frozen=True)
class Edit:
    span: Span
    replacement: str

    def apply(self, query: str) -> str:
        return query[: self.span.start] + self.replacement + query[self.span.end :]


@dataclass(frozen=True)
class Hint:
    message: str
    edit: Edit | None = None

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Reason:
    """A step, a test or a field, and what it failed to do."""

    kind: str  # "for", "let", "where" or "field"
    wording: str
    outcome: str
    hints: tuple[Hint, ...] = ()

    @property
    def cause(self) -> str:
        subject = f"field {self.wording}" if self.kind == "field" else f"`{self.wording}`"
        return f"{subject} {self.outcome}"

    def __str__(self) -> str:
        return "; ".join([self.cause, *map(str, self.hints)])


def edit_to(plan: Plan, variant: Variable | Step | Test) -> Edit | None:
    """The edit that writes a changed copy of a source, a step or a test in place of its original."""
    span = variant.span
    # A plan holds a parameter's value and not its name, so printing it would fix that value.
    if span is None or not plan.text or "$" in _STRING.sub("", plan.text[span.start : span.end]):
        return None
    if isinstance(variant, Variable):
        return Edit(span, printer.source_wording(variant))
    return Edit(span, printer.wording(variant).removeprefix("let " if isinstance(variant, Step) else ""))


def quoted(text: str, cut: bool = True) -> str:
    """Write text as a query would, and cut it short if it is long."""
    return printer.quoted(one_line(shortened(text, _LONGEST_QUOTE) if cut else text))


def closest_wording(noun: str, texts: list[str]) -> str:
    return f"the closest {noun}{'s are' if texts[1:] else ' is'} {', '.join(map(quoted, texts))}"


def literal_of(value: object, cut: bool = True) -> str:
    return "null" if value is None else quoted(value, cut) if isinstance(value, str) else as_text(value)


def one_line(wording: str) -> str:
    return re.sub(r"\s*[\r\n]\s*|\t", " ", wording)
