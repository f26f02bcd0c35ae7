"""What a box may be known by, and the steps that seek it, each with a readable name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.cases import LoadedPage, is_h1
from raq2sql.jobs.learn.patterns import address_shapes, descriptions
from raq2sql.jobs.learn.weights import Features, cost_of, present
from raq2sql.language import plan
from raq2sql.language.plan import Condition, Constant, Variable
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold

_KEYWORDS = [
    "true",
    "false",
    "null",
    "for",
    "let",
    "where",
    "return",
    "not",
    "and",
    "or",
    "exists",
    "otherwise",
    "in",
    "is",
    "field",
    "r",
]
_MOST_IN_A_LABEL = 6  # words


class Trait(NamedTuple):
    """One filter, before it has a variable."""

    name: str  # a property, an @attribute, or "" for a label
    operator: str  # =, ~, or "is", whose value says whether it has that property
    value: str | float | bool
    features: Features = ()
    negated: bool = False

    def on(self, box: Variable) -> Condition:
        subject, test = property_of(box, self.name), Constant(self.value)
        condition: Condition
        match self.name, self.operator:
            case _, "~":
                condition = plan.Search(subject, str(self.value))
            case _, "is":
                condition = plan.Not(plan.IsNull(subject)) if self.value else plan.IsNull(subject)
            case "", _:
                condition = plan.HasLabel(box, str(self.value))
            case "text", _:
                condition = plan.SameText(box, str(self.value), True)
            case "row", _:
                condition = plan.SameName(plan.Property(box, "row"), str(self.value), True)
            case "tag" | "class", _:
                condition = plan.HasWord(box, "tag" if self.name == "tag" else "class", test, True)
            case _:
                condition = plan.Compare("=", subject, test)
        return plan.Not(condition) if self.negated else condition

    def fits(self, page: LoadedPage, box: Box) -> bool:
        variable = Variable("", box.source)
        return page.context.judge.holds(self.on(variable), {variable: box})


def property_of(box: Variable, name: str) -> plan.Value:
    return plan.Attribute(box, name[1:]) if name.startswith("@") else plan.Property(box, name)


def traits_of(box: Box) -> Iterator[Trait]:
    for pattern, features in descriptions(box.text) if box.text else ():
        yield Trait("text", "~", pattern, features)
    for tag in box.tags.split():
        kind = "title" if tag == "h1" else "heading" if re.fullmatch(r"h\d", tag) else "tag"
        yield Trait("tag", "=", tag, ("plain_tag" if tag in ("div", "span", "font", "td") else kind,))
    for name in ("href", "src"):
        if address := getattr(box, name):
            yield Trait(name, "is", True, ("link",))
            yield from (Trait(name, "~", each, ("address",)) for each in address_shapes(address))
    if is_h1(box) and not box.href:
        yield Trait("href", "is", False, ("link",))
    yield Trait("bold", "=", True, ("emphasis",) if box.bold else ("plain_tag",), negated=not box.bold)
    yield Trait("struck", "=", True, ("emphasis",), negated=not box.struck)
    if itemprop := box.attrs.get("itemprop"):
        yield Trait("@itemprop", "=", itemprop, ("itemprop",))
    for name in ("class", "id"):
        words = (getattr(box, name) or "").split()[:3]
        yield from (Trait(name, "=", word, ("class",)) for word in words if not re.search(r"\d\d", word))
    yield Trait("font_size", "=", box.font_size, ("size",))
    yield Trait("color", "=", box.color, ("colour",))


def trait_sets(traits: Iterable[Trait], most: int = 2) -> list[tuple[Trait, ...]]:
    """Every choice of a few, cheapest first."""
    listed = list(dict.fromkeys(traits))
    sets = [each for size in range(most + 1) for each in combinations(listed, size)]
    return sorted(sets, key=lambda each: cost_of(features_of(each)))


def features_of(traits: Iterable[Trait]) -> Features:
    return tuple(name for trait in traits for name in trait.features)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


class Vocabulary:
    """Makes the variables of one query, and knows which texts are data and so can be no anchor."""

    def __init__(self, fields: Sequence[str], values: Iterable[object]) -> None:
        self._data = {" ".join(words(each)) for each in values if isinstance(each, str)} - {""}
        self._names: dict[object, str] = dict(enumerate(_KEYWORDS))
        self._variables: dict[object, Variable] = {}
        self.fields = {field: self.name(field, field) for field in fields}

    def name(self, key: object, wanted: str, suffix: str = "") -> str:
        """Equal keys share a name, so that two fields can share an anchor."""
        if key not in self._names:
            base = re.sub(r"^[\d_]+", "", "_".join(words(wanted)[:3]))
            base = "_".join(filter(None, (base, suffix))) or "value"
            options = (f"{base}_{number}" if number > 1 else base for number in count(1))
            self._names[key] = next(each for each in options if each not in self._names.values())
        return self._names[key]

    def variable(self, name: str, source: Source, traits: Sequence[Trait] = ()) -> Variable:
        """The executor keeps a variable's matches, so each is made once."""
        if (key := (name, source, *traits)) not in self._variables:
            variable = self._variables[key] = Variable(name, source)
            variable.filters = [trait.on(variable) for trait in traits]
        return self._variables[key]

    def spells_data(self, trait: Trait) -> bool:
        spaced = f" {' '.join(words(str(trait.value)))} "
        return any(f" {each} " in spaced for each in self._data if len(each) > 3)

    def as_label(self, text: str, field: str = "") -> Features | None:
        """What speaks for or against this text as a label. None if it is plainly data."""
        own = words(text)
        spaced = f" {' '.join(own)} "
        if not 0 < len(own) <= _MOST_IN_A_LABEL or not any(map(str.isalpha, text)):
            return None
        if any(f" {each} " == spaced or (len(each) > 3 and f" {each} " in spaced) for each in self._data):
            return None
        if sum(map(str.isdecimal, own)) > 1:  # a date, a time or a range
            return None
        data = [f" {each} " for each in self._data]
        return present(
            figure_in_label=any(map(str.isdecimal, own)),
            example_word=any(f" {word} " in each for word in own[1:] if len(word) > 3 for each in data),
            named_alike=any(len(word) > 2 and word in own for word in words(field)),
        )
