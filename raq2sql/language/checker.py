"""Syntax tree to checked plan: names resolved, types agreed, and each test placed."""

from collections.abc import Mapping
from itertools import product
from typing import Any, get_args

from lark import Token

from raq2sql.language import plan
from raq2sql.language.algebra import reject_impossible
from raq2sql.language.divided import choose_readings
from raq2sql.language.parser import Node, parse, span, unknown
from raq2sql.language.plan import RELATIONS, Condition, Placed, Plan, Step, Test, Value, Variable
from raq2sql.language.values import Values, unquote
from raq2sql.model.errors import QueryError

MOST_VARIABLES = 128
MOST_SIDES = 16
_RESERVED = ("true", "false", "null", "for", "let", "where", "return", "not", "and", "or", "exists", "RA")


def check(text: str, parameters: Mapping[str, object] | None = None) -> Plan:
    try:
        return _Checker(text, parameters or {}).plan(parse(text))
    except QueryError as error:
        error.query = text
        raise


class _Checker:
    def __init__(self, text: str, parameters: Mapping[str, object]) -> None:
        self.text = text
        self.values = Values(parameters)
        self.variables = 0

    def plan(self, tree: Node) -> Plan:
        parts: list[Any] = tree.children
        *clauses, returns = parts
        steps = self._steps(clauses)
        fields = self._fields(returns)
        reject_impossible(steps, self.text)
        returned = plan.free_variables(list(fields.values()))
        steps = choose_readings(steps, returned)
        mentioned = plan.with_anchors(steps, returned)
        keys = [step.variable for step in steps if not step.pick and step.variable in mentioned]
        return Plan(steps, fields, keys, self.text)

    def _wording(self, node: Node) -> str:
        return self.text[node.meta.start_pos : node.meta.end_pos]

    def _steps(self, clauses: list[Any]) -> list[Step]:
        steps: list[Step] = []
        tests: list[Test] = []
        for clause in clauses:
            for node in clause.children:
                if clause.data == "where_clause":
                    tests += [Test(self._condition(each), self._wording(each)) for each in _conjuncts(node)]
                else:
                    steps.append(self._for(node) if clause.data == "for_clause" else self._let(node))
        if not steps:
            raise QueryError("nothing is bound", span(clauses[0]), 'start with "for" or "let"')
        return plan.with_tests(steps, tests)

    def _for(self, node: Any) -> Step:
        name, source = node.children
        variable = self.values.scope[name] = self._source(name, source)
        return Step(variable, wording=f"for {self._wording(node)}")

    def _let(self, node: Any) -> Step:
        name, pick, source, place = node.children
        if pick not in get_args(plan.Pick):
            raise unknown("way to pick", pick, get_args(plan.Pick))
        variable = self._source(name, source)
        if place is None and pick in ("nearest", "next"):
            hint = f"add one, as in: {pick} {self._wording(source)} right_of label"
            raise QueryError(f'"{pick}" needs a place', span(pick), hint)
        sides = self._sides(variable, place) if place else [[]]
        self.values.scope[name] = variable
        return Step(variable, pick.value, sides, wording=f"let {self._wording(node)}")

    def _source(self, name: Token, node: Any) -> Variable:
        if name in self.values.scope:
            raise QueryError(f'"{name}" is already bound', span(name), "give this one another name")
        if name in _RESERVED:
            raise QueryError(f'"{name}" is a keyword', span(name), "give the variable another name")
        self.variables += 1
        if self.variables > MOST_VARIABLES:
            raise QueryError(f"the query has more variables than the limit of {MOST_VARIABLES}", span(name))
        kind, *filters = node.children
        if kind not in ("Match", "Text"):
            raise unknown("source", kind, ("Match", "Text"))
        variable = self.values.filtered = Variable(str(name), kind == "Text", self._wording(node))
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

    def _placed(self, box: Variable, direction: Token, anchor: Token, within: Node | None) -> Placed:
        if direction not in get_args(plan.Direction):
            raise unknown("direction", direction, get_args(plan.Direction))
        limit = self.values.amount(within) if within else None
        return Placed(box, direction.value, self.values.variable(anchor), limit)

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
                return values.comparison(node)
            case "is_null" | "is_not_null":
                value = values.value(parts[0])
                is_box = isinstance(value, plan.Property) and value.name == "text"
                test = plan.IsNull(value.box if is_box and isinstance(value, plan.Property) else value)
                return test if node.data == "is_null" else plan.Not(test)
            case "placement":
                if parts[1] not in get_args(plan.Direction):
                    raise unknown("direction", parts[1], get_args(plan.Direction))
                if parts[0].data != "name":
                    raise QueryError(f"{parts[1]} relates two boxes", span(parts[0]), "name a variable here")
                return self._placed(values.variable(parts[0].children[0]), *parts[1:])
            case "ra":
                return self._ra(parts)
            case "exists" if values.filtered:
                raise QueryError("exists can't stand in a filter", span(node), 'move it to "where"')
            case "exists":
                outer = dict(values.scope)
                steps = self._steps(parts)
                values.scope = outer
                return plan.Exists(steps)
        value = values.value(node)
        if values.filtered and isinstance(value, plan.Constant) and isinstance(value.value, str):
            return plan.SameText(values.filtered, value.value, True)
        if plan.type_of(value) != "boolean":
            raise QueryError(
                "a value stands where a condition should", span(node), "compare it with something"
            )
        return plan.Compare("=", value, plan.Constant(True))

    def _ra(self, parts: list[Any]) -> Condition:
        a, b, *axes, option, tolerance = parts
        boxes = self.values.variable(a), self.values.variable(b)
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
                hint = f"write: return {{name: {self._wording(item)}}}"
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


def _conjuncts(node: Any) -> list[Node]:
    return [each for child in node.children for each in _conjuncts(child)] if node.data == "both" else [node]
