"""The pieces that a learned query is made of."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from raq2sql.language.plan import Direction, Pick

Value = str | float | None
# How a box is used decides which reading of a divided line it takes.
Role = Literal["value", "anchor", "both"]


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class Filter(NamedTuple):
    name: str  # a property, or an @attribute
    operator: Literal["=", "~", "is", "has"]
    value: Any  # for text with "=", a tuple of texts
    cost: float = 0.0

    @property
    def is_label(self) -> bool:
        return self.name == "text" and self.operator == "="

    def __str__(self) -> str:
        if self.is_label:
            return " or ".join(map(quoted, self.value))
        if self.operator == "is":
            return self.name if self.value else f"not {self.name}"
        if self.operator == "has":
            return f"{self.name} is not null" if self.value else f"{self.name} is null"
        if self.operator == "~":
            return f"{self.name} ~ {quoted(self.value)}"
        return f"{self.name}={quoted(self.value) if isinstance(self.value, str) else self.value}"


Filters = tuple[Filter, ...]


class Place(NamedTuple):
    direction: Direction
    anchor: "Link"
    within: int | None = None


class Link(NamedTuple):
    """One variable: a `let`, or with no pick a `for` and its `where`."""

    pick: Pick | None
    filters: Filters = ()
    places: tuple[Place, ...] = ()
    is_text: bool = True
    either: bool = False  # its places are joined by "or"

    @property
    def source(self) -> str:
        return f"{'Text' if self.is_text else 'Match'}({', '.join(map(str, self.filters)) or '*'})"

    @property
    def labels(self) -> tuple[str, ...]:
        return next((each.value for each in self.filters if each.is_label), ())

    def anchors(self) -> list["Link"]:
        return list(self.chain())[:-1]

    def chain(self) -> Iterator["Link"]:
        """Its anchors, each after its own, and then itself."""
        for place in self.places:
            yield from place.anchor.chain()
        yield self


def label(*texts: str) -> Filter:
    return Filter("text", "=", tuple(dict.fromkeys(text.rstrip(":： ") for text in texts)))


class Cut(NamedTuple):
    """How a value is read from its box."""

    cost: float = 0.0
    source: str = "text"  # a property, or an @attribute
    pattern: str | None = None
    numeric: bool = False

    def wording(self, variable: str) -> str:
        value = variable if self.source == "text" else f"{variable}.{self.source}"
        value = f"extract({value}, {quoted(self.pattern)})" if self.pattern else value
        return f"number({value})" if self.numeric else value


class Rule(NamedTuple):
    """A way to read one field. Its cost is a guess at how likely it is to fail on other pages."""

    cost: float
    link: Link
    cut: Cut
