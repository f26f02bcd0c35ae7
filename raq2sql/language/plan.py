"""The checked logical plan, which every engine runs.

A plan is a list of steps over rows that bind variables to boxes. It starts from one empty row a page.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from typing import Literal, NamedTuple

Type = Literal["text", "number", "boolean"]
Direction = Literal["right_of", "left_of", "above", "below", "in_column", "inside"]
Pick = Literal["first", "nearest", "next", "largest"]

RELATIONS = (
    *("before", "meets", "overlaps", "starts", "during", "finishes", "equal"),
    *("finishes_inverse", "during_inverse", "starts_inverse", "overlaps_inverse", "meets_inverse"),
    "before_inverse",
)
PROPERTIES: dict[str, Type] = {
    **dict.fromkeys(("text", "tag", "id", "class", "href", "src", "color"), "text"),
    **dict.fromkeys(("bold", "struck"), "boolean"),
    **dict.fromkeys(("font_size", "width", "height", "x1", "y1", "x2", "y2"), "number"),
}
# Pixels by which neighbours may overlap, and by which two distances may differ and still tie.
SLACK = 4


class Leads(Enum):
    """Which reading of a divided line, such as "Net price: $12", a Text variable takes."""

    WHOLE = "the whole"
    EITHER = "whichever matches, as both can't"
    LEAD_FIRST = "a lead-in that matches, else the whole"
    WHOLE_FIRST = "the whole if it matches, else a lead-in"


@dataclass(eq=False)
class Variable:
    name: str
    is_text: bool  # ranges over phrases, not elements
    wording: str  # its source as the query has it
    filters: list["Condition"] = field(default_factory=list, repr=False)
    leads: Leads = Leads.WHOLE
    # It may also bind the parts of a line that another variable divides.
    takes_parts: bool = False


@dataclass
class Constant:
    value: str | float | bool


@dataclass
class Property:
    box: Variable
    name: str


@dataclass
class Attribute:
    box: Variable
    name: str


@dataclass
class Number:
    text: "Value"


@dataclass
class Extract:
    text: "Value"
    pattern: str
    group: int


Value = Constant | Property | Attribute | Number | Extract


@dataclass
class Compare:
    operator: str
    left: Value
    right: Value


@dataclass
class SameText:
    """`=` or `!=` on text, which folds both sides."""

    box: Variable
    other: Variable | str
    equal: bool


@dataclass
class HasWord:
    """`=` or `!=` on a box's classes, or on the tags of the elements that hold a phrase."""

    box: Variable
    name: Literal["class", "tag"]
    word: Value
    equal: bool


@dataclass
class Search:
    text: Value
    pattern: str


@dataclass
class IsNull:
    value: Value | Variable


@dataclass
class RA:
    """`b` lies in one of these relations to `a`, on each axis."""

    a: Variable
    b: Variable
    x: frozenset[str]
    y: frozenset[str]
    tolerance: int = 0


@dataclass
class Placed:
    box: Variable
    direction: Direction
    anchor: Variable
    within: float | None


@dataclass
class Reads:
    """`box` is a part of a line that one of these variables divides, or else its own reading of a line."""

    box: Variable
    earlier_lets: list[Variable]
    others: list[Variable]  # these divide a line only where their own filters took its lead-in


@dataclass
class Not:
    condition: "Condition"


@dataclass
class And:
    conditions: list["Condition"]


@dataclass
class Or:
    conditions: list["Condition"]


@dataclass
class Exists:
    steps: list["Step"]


Condition = Compare | SameText | HasWord | Search | IsNull | RA | Placed | Reads | Not | And | Or | Exists


class Test(NamedTuple):
    """One conjunct of a `where`. It has no wording if the query only implies it."""

    condition: Condition
    wording: str = ""


@dataclass
class Step:
    """Binds a variable, then keeps the rows that pass its tests."""

    variable: Variable
    pick: Pick | None = None  # None for a `for`
    sides: list[list[Placed]] = field(default_factory=list)  # the place, as an "or" of "and"s
    tests: list[Test] = field(default_factory=list)
    wording: str = ""


@dataclass
class Plan:
    steps: list[Step]
    fields: dict[str, Value]
    keys: list[Variable]  # one row for each combination of these, ordered by them
    text: str

    @property
    def types(self) -> dict[str, Type]:
        return {name: type_of(value) for name, value in self.fields.items()}


def type_of(value: Value) -> Type:
    match value:
        case Property(name=name):
            return PROPERTIES[name]
        case Constant(value=bool()):
            return "boolean"
        case Number() | Constant(value=int() | float()):
            return "number"
    return "text"


def walk(node: object) -> Iterator[object]:
    """A node and everything in it, down to its variables."""
    yield node
    if isinstance(node, list | tuple):
        for item in node:
            yield from walk(item)
    elif is_dataclass(node) and not isinstance(node, Variable):
        for each in fields(node):
            yield from walk(getattr(node, each.name))


def free_variables(node: object) -> list[Variable]:
    """The variables that it mentions and does not bind, each once."""
    nodes = list(walk(node))
    bound = {each.variable for each in nodes if isinstance(each, Step)}
    return list(dict.fromkeys(each for each in nodes if isinstance(each, Variable) and each not in bound))


def with_anchors(steps: Sequence[Step], variables: Iterable[Variable]) -> set[Variable]:
    """The variables, and all that the `let`s among them are placed against, however indirectly."""
    needed = set(variables)
    for step in reversed(steps):
        if step.variable in needed:
            needed.update(free_variables(step.sides))
    return needed


def with_tests(steps: Iterable[Step], tests: Iterable[Test]) -> list[Step]:
    """The steps, with each test at the first one that has all its variables."""
    placed = [Step(step.variable, step.pick, step.sides, [], step.wording) for step in steps]
    position = {step.variable: index for index, step in enumerate(placed)}
    for test in tests:
        index = max((position.get(variable, 0) for variable in free_variables(test)), default=0)
        placed[index].tests.append(test)
    return placed


def alternatives(condition: Condition) -> list[Condition]:
    """The sides of an "or", or else the condition alone."""
    return condition.conditions if isinstance(condition, Or) else [condition]


def sought_texts(variable: Variable) -> list[str]:
    """The texts of which it must equal one, if its filters say so."""
    for condition in variable.filters:
        options = alternatives(condition)
        texts = [
            each.other
            for each in options
            if isinstance(each, SameText) and each.equal and isinstance(each.other, str)
        ]
        if len(texts) == len(options):
            return texts
    return []
