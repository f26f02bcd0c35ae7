"""The checked logical plan, which every engine runs.

A plan is a list of steps over rows that bind variables to boxes. It starts from one empty row a page.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import Enum
from typing import Literal, NamedTuple, assert_never, cast

from raq2sql.language.functions import FUNCTIONS, OF_THE_PAGE, Type
from raq2sql.language.sources import Source
from raq2sql.model.errors import Span
from raq2sql.model.folding import metadata_key

Direction = Literal["right_of", "left_of", "above", "below", "in_column", "inside"]
Pick = Literal["first", "nearest", "next", "largest", "all", "lookup"]

RELATIONS = (
    *("before", "meets", "overlaps", "starts", "during", "finishes", "equal"),
    *("finishes_inverse", "during_inverse", "starts_inverse", "overlaps_inverse", "meets_inverse"),
    "before_inverse",
)


class LineReading(Enum):
    """Which reading of a divided line, such as "Net price: $12", a Text variable takes."""

    WHOLE = "the whole"
    EITHER = "whichever matches, as both can't"
    LEAD_FIRST = "a lead-in that matches, else the whole"
    WHOLE_FIRST = "the whole if it matches, else a lead-in"


@dataclass(frozen=True)
class Lookup:
    """`field("A" or "B")`, `owner["A" or "B"]` or `owner[2]`."""

    labels: tuple[str, ...] = ()
    owner: "Variable | None" = None  # a record or a section; None for the page
    position: int | None = None


@dataclass(eq=False)
class Variable:
    name: str
    source: Source
    filters: list["Condition"] = field(default_factory=list, repr=False)
    reading: LineReading = LineReading.WHOLE
    # It may also bind the parts of a line that another variable divides.
    takes_parts: bool = False
    lookup: Lookup | None = None
    span: Span | None = None  # of its source or its lookup

    @property
    def is_inline(self) -> bool:
        """Whether it is a lookup that is written where it is used. Its name is then that wording."""
        return self.lookup is not None and self.name.endswith((")", "]"))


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
class Call:
    name: str
    arguments: list["Value"]


@dataclass
class Each:
    """A list, with this value for each of the boxes that `all` bound.

    Outside an `Each`, such a variable stands for the first of its boxes.
    """

    box: Variable
    item: "Value"


Value = Constant | Property | Attribute | Call | Each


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
class SameName:
    """`=` or `!=` on a `label`, a `row` or a `heading`, which folds both sides too."""

    name: Property
    other: Property | str
    equal: bool


@dataclass
class HasLabel:
    """A bare string in Field, Record or Section. Unless `exact`, it passes over a full stop or a plural."""

    box: Variable
    label: str
    exact: bool = False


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


Condition = (
    (Compare | SameText | SameName | HasLabel | HasWord | Search | IsNull)
    | (RA | Placed | Reads)
    | (Not | And | Or | Exists)
)


class Test(NamedTuple):
    """One conjunct of a `where`."""

    condition: Condition
    implied: bool = False  # it follows from the query, which does not state it
    span: Span | None = None


@dataclass
class Step:
    """Binds a variable, then keeps the rows that pass its tests."""

    variable: Variable
    pick: Pick | None = None  # None for a `for`
    sides: list[list[Placed]] = field(default_factory=lambda: [[]])  # the place, as an "or" of "and"s
    tests: list[Test] = field(default_factory=list)
    span: Span | None = None

    @property
    def anchors(self) -> list[Variable]:
        """What it is placed against, or looked up in."""
        if lookup := self.variable.lookup:
            return [lookup.owner] if lookup.owner else []
        return list(dict.fromkeys(placed.anchor for side in self.sides for placed in side))


@dataclass
class Plan:
    steps: list[Step]
    fields: dict[str, Value]
    keys: list[Variable]  # one row for each combination of these, ordered by them
    text: str = ""  # the whole query as it was written, into which spans point
    otherwise: list["Plan"] = field(default_factory=list)  # each reads a page if none before it gives a value

    @property
    def types(self) -> dict[str, Type]:
        return {name: type_of(value) for name, value in self.fields.items()}

    @property
    def branches(self) -> list["Plan"]:
        """The queries that `otherwise` joins, each as a plan of its own."""
        return [replace(self, otherwise=[]), *self.otherwise]

    def is_whole(self, name: str) -> bool:
        """Whether a field holds integers, whichever branch gives it."""
        return all(is_whole(branch.fields[name]) for branch in (self, *self.otherwise))


def type_of(value: Value) -> Type:
    match value:
        case Constant(given):
            return "boolean" if isinstance(given, bool) else "text" if isinstance(given, str) else "number"
        case Property(box, name):
            # A plan that is built in code may also ask for a stored id.
            return box.source.properties.get(name, "number")
        case Attribute():
            return "text"
        case Call(name, arguments):
            return FUNCTIONS[name].result or type_of(arguments[0])
        case Each(_, item):
            return cast(Type, f"list of {type_of(item)}")
    assert_never(value)


def is_whole(value: Value) -> bool:
    """Pixels, ids and counts are integers. Any other number is a double."""
    if isinstance(value, Each):
        return is_whole(value.item)
    if isinstance(value, Property):
        return type_of(value) == "number" and value.name != "font_size"
    return isinstance(value, Call) and value.name == "count"


def walk(node: object) -> Iterator[object]:
    """A node and everything in it, down to its variables."""
    yield node
    if isinstance(node, list | tuple):
        for item in node:
            yield from walk(item)
    elif is_dataclass(node) and not isinstance(node, Variable | Span):
        for each in fields(node):
            yield from walk(getattr(node, each.name))
        if isinstance(node, Step) and node.variable.lookup:
            yield from walk(node.variable.lookup)


def free_variables(node: object) -> list[Variable]:
    """The variables that it mentions and does not bind, each once."""
    nodes = list(walk(node))
    bound = {each.variable for each in nodes if isinstance(each, Step)}
    return list(dict.fromkeys(each for each in nodes if isinstance(each, Variable) and each not in bound))


def metadata_sought(node: object) -> list[str]:
    """The key of each `meta` and `embedded` in it, once."""
    calls = (each for each in walk(node) if isinstance(each, Call) and each.name in OF_THE_PAGE)
    names = ([str(each.value) for each in call.arguments if isinstance(each, Constant)] for call in calls)
    return list(dict.fromkeys(metadata_key(*each) for each in names))


def with_anchors(steps: Sequence[Step], variables: Iterable[Variable]) -> set[Variable]:
    """The variables, and all that the `let`s among them depend on, however indirectly."""
    needed = set(variables)
    for step in reversed(steps):
        if step.variable in needed:
            needed.update(step.anchors)
    return needed


def with_tests(steps: Iterable[Step], tests: Iterable[Test]) -> list[Step]:
    """The steps, with each test at the first one that has all its variables."""
    placed = [replace(step, tests=[]) for step in steps]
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


def sought_labels(variable: Variable) -> list[str]:
    """The labels that its lookup or its filters name."""
    if variable.lookup:
        return list(variable.lookup.labels)
    options = (each for condition in variable.filters for each in alternatives(condition))
    return [each.label for each in options if isinstance(each, HasLabel)]


def seeks_struck(variable: Variable) -> bool:
    """Whether it asks for struck-out text, which `next` passes over where another value replaces it."""
    return Compare("=", Property(variable, "struck"), Constant(True)) in variable.filters


def exactly(condition: Condition) -> Condition:
    """The same filter, with each label to be matched exactly."""
    match condition:
        case HasLabel():
            return replace(condition, exact=True)
        case And(conditions) | Or(conditions):
            return type(condition)([*map(exactly, conditions)])
    return condition
