"""Syntax tree to checked plan: names resolved, types agreed, and each test placed."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, get_args

from lark import Token

from raq2sql.language import plan
from raq2sql.language.algebra import reject_impossible
from raq2sql.language.comparisons import comparison
from raq2sql.language.divided import choose_readings
from raq2sql.language.parser import Node, parse, span, unknown
from raq2sql.language.plan import RELATIONS, Condition, Placed, Plan, Step, Test, Value, Variable
from raq2sql.language.printer import query_text
from raq2sql.language.sources import Source
from raq2sql.language.values import Values, noun, unquote
from raq2sql.model.errors import QueryError

MOST_VARIABLES = 128
MOST_SIDES = 16
MOST_BRANCHES = 32
_PICKS = [pick for pick in get_args(plan.Pick) if pick != "lookup"]
_SOURCES = {source.word: source for source in Source}
_RESERVED = ("true", "false", "null", "for", "let", "where", "return", "not", "and", "or", "exists", "RA")


def check(text: str, parameters: Mapping[str, object] | None = None) -> Plan:
    try:
        return _Checker(text, parameters or {}).plan(parse(text))
    except QueryError as error:
        error.query = text
        raise


def plan_of(steps: Iterable[Step], fields: Mapping[str, Value]) -> Plan:
    """The checked plan for steps and fields that were built in code. Its variables are new ones."""
    return check(query_text(steps, fields))


class _Checker:
    def __init__(self, text: str, parameters: Mapping[str, object]) -> None:
        self.text = text
        self.values = Values(parameters)
        self.variables = 0

    def plan(self, tree: Any) -> Plan:
        if len(tree.children) > MOST_BRANCHES:
            raise QueryError(f'"otherwise" joins more queries than the limit of {MOST_BRANCHES}')
        first, *later = map(self._branch, tree.children)
        for branch, node in zip(later, tree.children[1:], strict=True):
            _require_same_fields(first, branch, node.children[-1])
            branch.fields = {name: branch.fields[name] for name in first.fields}
        first.otherwise = later
        return first

    def _branch(self, node: Any) -> Plan:
        *clauses, returns = node.children
        self.variables = 0
        with self.values.block() as steps:
            tests = self._clauses(clauses)
            fields = self._fields(returns)
        if tests and not steps:
            raise QueryError("nothing is bound", span(clauses[0]), 'start with "for" or "let"')
        steps = plan.with_tests(steps, tests)
        reject_impossible(steps)
        returned = plan.free_variables(list(fields.values()))
        steps = choose_readings(steps, returned)
        mentioned = plan.with_anchors(steps, returned)
        keys = [step.variable for step in steps if not step.pick and step.variable in mentioned]
        return Plan(steps, fields, keys, self.text)

    def _as_written(self, node: Node) -> str:
        return self.text[node.meta.start_pos : node.meta.end_pos]

    def _clauses(self, clauses: list[Any]) -> list[Test]:
        """Binds their variables in the current block, and returns their tests."""
        tests: list[Test] = []
        for clause in clauses:
            for node in clause.children:
                if clause.data == "where_clause":
                    tests += [Test(self._condition(each), span=span(each)) for each in _conjuncts(node)]
                    continue
                name, bound, *_ = node.children
                self._require_new(name)
                if node.data == "binding":
                    step = Step(self._source(name, bound))
                elif node.data == "naming":
                    lookup = self.values.lookup(bound)
                    step = Step(Variable(str(name), Source.FIELD, lookup=lookup, span=span(bound)), "lookup")
                else:
                    step = self._let(node)
                step.span = span(node)
                self.values.bind(step)
        return tests

    def _let(self, node: Any) -> Step:
        name, pick, source, place = node.children
        if pick not in _PICKS:
            raise unknown("way to pick", pick, _PICKS)
        variable = self._source(name, source)
        if place is None and pick in ("nearest", "next"):
            hint = f"add one, as in: {pick} {self._as_written(source)} right_of label"
            raise QueryError(f'"{pick}" needs a place', span(pick), hint)
        return Step(variable, pick.value, self._sides(variable, place) if place else [[]])

    def _require_new(self, name: Token) -> None:
        if name in self.values.scope:
            raise QueryError(f'"{name}" is already bound', span(name), "give this one another name")
        if name in _RESERVED:
            raise QueryError(f'"{name}" is a keyword', span(name), "give the variable another name")
        self.variables += 1
        if self.variables > MOST_VARIABLES:
            raise QueryError(f"the query has more variables than the limit of {MOST_VARIABLES}", span(name))

    def _source(self, name: Token, node: Any) -> Variable:
        word, *filters = node.children
        if word not in _SOURCES:
            error = unknown("source", word, _SOURCES)
            if word == "field":
                error.hint = f'{error.hint} One value needs no pick: let {name} := field("Price")'
            raise error
        variable = self.values.filtered = Variable(str(name), _SOURCES[word], span=span(node))
        for each in (conjunct for written in filters for conjunct in _conjuncts(written)):
            variable.filters.append(self._condition(each))
        self.values.filtered = None
        return variable

    def _sides(self, box: Variable, node: Any) -> list[list[Placed]]:
        if node.data == "direction":
            return [[self._placed(box, *node.children)]]
        sides: list[list[Placed]] = [] if node.data == "either_place" else [[]]
        for child in node.children:
            more = self._sides(box, child)
            sides = sides + more if node.data == "either_place" else [a + b for a, b in product(sides, more)]
            if len(sides) > MOST_SIDES:
                raise QueryError(f"a place has more alternatives than the limit of {MOST_SIDES}", span(node))
        return sides

    def _placed(self, box: Variable, direction: Token, anchor: Node, within: Node | None) -> Placed:
        if direction not in get_args(plan.Direction):
            raise unknown("direction", direction, get_args(plan.Direction))
        limit = self.values.amount(within) if within else None
        return Placed(box, direction.value, self.values.box(anchor), limit)

    def _condition(self, node: Any) -> Condition:
        parts, values = node.children, self.values
        match node.data:
            case "either":
                return plan.Or([self._condition(part) for part in parts])
            case "both":
                return plan.And([self._condition(part) for part in parts])
            case "negation":
                return plan.Not(self._condition(parts[0]))
            case "comparison":
                return comparison(values, node)
            case "is_null" | "is_not_null":
                value = values.value(parts[0])
                if isinstance(value, plan.Each):
                    hint = f"write count({self._as_written(parts[0])}) = 0"
                    raise QueryError("a list may be empty, but is never null", span(node), hint)
                is_box = isinstance(value, plan.Property) and value.name == "text"
                test = plan.IsNull(value.box if is_box and isinstance(value, plan.Property) else value)
                return test if node.data == "is_null" else plan.Not(test)
            case "placement":
                if parts[1] not in get_args(plan.Direction):
                    raise unknown("direction", parts[1], get_args(plan.Direction))
                return self._placed(values.box(parts[0]), *parts[1:])
            case "ra":
                return self._ra(parts)
            case "exists" if values.filtered:
                raise QueryError("exists can't stand in a filter", span(node), 'move it to "where"')
            case "exists":
                with values.block() as steps:
                    tests = self._clauses(parts)
                if all(step.variable.is_inline for step in steps):
                    raise QueryError("nothing is bound", span(parts[0]), 'start with "for" or "let"')
                return plan.Exists(plan.with_tests(steps, tests))
        value = values.value(node)
        if values.filtered and isinstance(value, plan.Constant) and isinstance(value.value, str):
            if values.filtered.source.has_labels:
                return plan.HasLabel(values.filtered, value.value)
            return plan.SameText(values.filtered, value.value, True)
        if plan.type_of(value) != "boolean":
            raise QueryError(
                "a value stands where a condition should", span(node), "compare it with something"
            )
        return plan.Compare("=", value, plan.Constant(True))

    def _ra(self, parts: list[Any]) -> Condition:
        a, b, *axes, option, tolerance = parts
        boxes = self.values.box(a), self.values.box(b)
        relations: dict[str, frozenset[str]] = {}
        for axis, *names in (node.children for node in axes):
            if axis not in ("x", "y"):
                raise unknown("axis", axis, ("x", "y"))
            if axis in relations:
                raise QueryError(f"{axis} is given twice", span(axis), 'join its relations with "or"')
            for name in names:
                if name not in RELATIONS and name != "equals":
                    raise unknown("relation", name, RELATIONS)
            relations[axis] = frozenset("equal" if name == "equals" else str(name) for name in names)
        if option is not None and option != "tolerance":
            raise unknown("option", option, ["tolerance"])
        pixels = self.values.amount(tolerance) if option else 0
        if pixels != int(pixels):
            raise QueryError("a tolerance is a whole number of pixels", span(tolerance))
        free = frozenset(RELATIONS)
        return plan.RA(*boxes, relations.get("x", free), relations.get("y", free), int(pixels))

    def _fields(self, node: Any) -> dict[str, Value]:
        fields: dict[str, Value] = {}
        for item in node.children:
            if node.data == "named_returns":
                token, item = item.children
                name = unquote(token) if token.type == "STRING" else str(token)
            elif item.data in ("name", "member"):
                token = item.children[-1]
                name = token.removeprefix("@")
            else:
                hint = f"write: return {{name: {self._as_written(item)}}}"
                raise QueryError("this field needs a name", span(item), hint)
            value = self.values.value(item)
            if not name or name.startswith("_"):
                raise QueryError("a field's name can't be empty or start with _", span(token))
            if not name.isprintable():
                raise QueryError("a field's name can't hold control characters", span(token))
            if name.lower() in map(str.lower, fields):
                hint = "name each field, as in {one: a, two: b}; SQL ignores letter case in names"
                raise QueryError(f'two fields are named "{name}"', span(token), hint)
            fields[name] = value
        return fields


def _require_same_fields(first: Plan, later: Plan, returns: Node) -> None:
    hint = 'each query that "otherwise" joins returns the same fields, with the same types'
    for name, kind in (first.types | later.types).items():
        if name not in first.fields or name not in later.fields:
            lacking = "this query" if name in first.fields else "the first query"
            raise QueryError(f'{lacking} has no field "{name}"', span(returns), hint)
        if kind != first.types[name]:
            reason = f'"{name}" is {noun(kind)} here, but {noun(first.types[name])} in the first query'
            raise QueryError(reason, span(returns), hint)


def _conjuncts(node: Any) -> list[Node]:
    return [each for child in node.children for each in _conjuncts(child)] if node.data == "both" else [node]
