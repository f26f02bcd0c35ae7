"""Whether a query has found anything on a page, which is what `otherwise` asks."""

from raq2sql.language.functions import FUNCTIONS
from raq2sql.language.plan import And, Call, Compare, Condition, Constant, Each, IsNull, Not, Or, Plan, Value


def gives_value(plan: Plan) -> Condition:
    """Holds for a row in which some field has a value that came from the page."""
    found = [each for value in plan.fields.values() for each in _evidence(value)]
    return Or(found) if found else Compare("=", Constant(False), Constant(True))


def _evidence(value: Value) -> list[Condition]:
    """Conditions of which one holds if the value is more than a constant, an empty list or a count of 0."""
    match value:
        case Constant():
            return []
        case Each(box):
            return [Not(IsNull(box))]
        case Call("count"):
            return [Compare(">", value, Constant(0))]
        case Call("coalesce", arguments):
            return [each for argument in arguments for each in _evidence(argument)]
        case Call(name, [first, *_]) if FUNCTIONS[name].parameters[0] == "text":
            return [And([each, Not(IsNull(value))]) for each in _evidence(first)]
    return [Not(IsNull(value))]
