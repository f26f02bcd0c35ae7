"""A plan prints as a query that a person would write, and that query gives the plan back."""

from dataclasses import fields, is_dataclass

import generate
import pytest

from raq2sql.language.checker import check, plan_of
from raq2sql.language.plan import Call, Each, HasLabel, Lookup, Placed, Property, Step, Variable
from raq2sql.language.printer import looked_up, wording
from raq2sql.language.sources import Source


def structure(node, inside=()):
    """A plan as plain data, less what tells only how its text was laid out."""
    if isinstance(node, Variable) and node in inside:
        return node.name
    if is_dataclass(node):
        inside = (*inside, node) if isinstance(node, Variable) else inside
        names = [each.name for each in fields(node) if each.name != "span"]
        parts = {
            name: getattr(node, name) for name in names if (type(node).__name__, name) != ("Plan", "text")
        }
        if "steps" in parts:  # a lookup that is written in place is bound wherever it first comes
            parts["tests"] = sorted(repr(structure(test[:2])) for step in node.steps for test in step.tests)
            parts["steps"] = [step for step in node.steps if not step.variable.is_inline]
        if isinstance(node, Step):
            del parts["tests"]
        return type(node).__name__, structure(parts, inside)
    if isinstance(node, dict):
        return [(name, structure(item, inside)) for name, item in node.items()]
    if isinstance(node, list | tuple):
        return [structure(item, inside) for item in node]
    return sorted(node) if isinstance(node, frozenset) else node


def test_a_printed_plan_reads_back_the_same():
    for seed in range(400):
        plan = check(generate.query(seed), generate.PARAMETERS)
        assert structure(check(wording(plan))) == structure(plan), f"{plan.text}\n{wording(plan)}"


@pytest.mark.parametrize(
    "query",
    [
        'return {price: number(field("Net price" or "Price")), "6"" nail": field("Size").href}',
        'for r in Record("Carrier", main)\nwhere not r.bold and r["Cost"] is not null\nreturn {first: r[1]}',
        'let v := first Field("Year", row="Net loss", text="5")\nreturn v, v.label, v.@title',
        'let a := first Text("A" or "B", font_size > 0.0000001)\n'
        "let b := next Text(*) right_of a within 20 or below a and inside a\nreturn b",
        "for a in Match(*)\n"
        "where exists(for b in Match(*) where RA(a, b, [y:before or meets], tolerance=2))\n"
        "return {n: a.x1}\notherwise\nlet xs := all Record(*)\nreturn {n: count(xs)}",
    ],
)
def test_a_query_in_the_usual_style_prints_as_it_was_written(query):
    assert wording(check(query)) == f"{query}\n"


def test_a_plan_can_be_built_in_code():
    card, links = Variable("card", Source.RECORD), Variable("links", Source.TEXT)
    card.filters.append(HasLabel(card, "Cost"))
    cost = Call("number", [Property(looked_up(Lookup(("Cost",), card)), "text")])
    steps = [Step(card), Step(links, "all", [[Placed(links, "inside", card, None)]])]
    plan = plan_of(steps, {"cost": cost, "links": Each(links, Property(links, "href"))})
    assert plan.text == (
        'for card in Record("Cost")\nlet links := all Text(*) inside card\n'
        'return {cost: number(card["Cost"]), links: links.href}\n'
    )
    assert plan.types == {"cost": "number", "links": "list of text"}
