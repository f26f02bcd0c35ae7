"""A plan's values and conditions as SQL. A condition that is null counts as false."""

from collections.abc import Mapping

from sqlglot import exp

from raq2sql.compiler import geometry
from raq2sql.compiler.build import Sql, case, constant, either, equal, every, is_null, negated, one_of
from raq2sql.compiler.stages import Box, Columns, box_of, identity
from raq2sql.language import plan
from raq2sql.language.plan import Condition, Value
from raq2sql.model.folding import text_key
from raq2sql.model.snapshot import LEAD, REST

_COMPARISONS = {"=": exp.EQ, "!=": exp.NEQ, "<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE}


def value(node: Value, row: Columns) -> Sql:
    match node:
        case plan.Constant(given):
            return constant(given)
        case plan.Number(text):
            from raq2sql.compiler.numbers import number

            boxes = plan.free_variables(text)
            read = number(value(text, row), row((boxes[0], "lang")) if boxes else constant("en"))
            if not boxes or boxes[0].is_text:
                return read
            # The cells 5 and 120 are not 5,120.
            spaced = exp.RegexpLike(this=value(text, row), expression=constant(r"\p{Nd} \p{Nd}"))
            return case([(every(row((boxes[0], "parts_figures")), spaced), exp.Null())], read)
        case plan.Extract(text, pattern, group):
            found = exp.RegexpExtract(
                this=value(text, row), expression=constant(pattern), group=constant(group)
            )
            return exp.Nullif(this=found, expression=constant(""))
        case plan.Attribute(box, name):
            return row((box, name if name in ("id", "class") else f"@{name}"))
        case plan.Property(box, "width"):
            return row((box, "x2")) - row((box, "x1"))
        case plan.Property(box, "height"):
            return row((box, "y2")) - row((box, "y1"))
    return row((node.box, node.name))


def condition(node: Condition, row: Columns, found: Mapping[int, Sql] | None = None) -> Sql:
    """`found` has the outcome of each `exists`, by its id."""
    match node:
        case plan.RA(a, b, x, y, tolerance):
            return geometry.related(
                box_of(row, a), box_of(row, b), x, y, constant(tolerance) if tolerance else None
            )
        case plan.Placed(box, direction, anchor, within):
            limit = None if within is None else constant(within)
            return geometry.placed(box_of(row, box), direction, box_of(row, anchor), limit)
        case plan.SameText(box, other, same):
            key = constant(text_key(other)) if isinstance(other, str) else row((other, "text_key"))
            test = _COMPARISONS["=" if same else "!="](this=row((box, "text_key")), expression=key)
            if isinstance(other, str):  # for whoever reads the SQL; only characters that can't end a comment
                key.comments = [
                    "".join(each if each.isalnum() else " " for each in other[:60]).strip() or "text"
                ]
            return test
        case plan.HasWord(box, "tag", word, has) if not box.is_text:
            return _COMPARISONS["=" if has else "!="](this=row((box, "tag")), expression=value(word, row))
        case plan.HasWord(box, name, word, has):
            words = exp.Split(this=row((box, "tags" if name == "tag" else name)), expression=constant(" "))
            contains = exp.ArrayContains(this=words, expression=value(word, row))
            return contains if has else negated(contains)
        case plan.Compare(operator, left, right):
            return _COMPARISONS[operator](this=value(left, row), expression=value(right, row))
        case plan.Search(text, pattern):
            return exp.RegexpLike(this=value(text, row), expression=constant(pattern))
        case plan.IsNull(subject):
            tested = row(identity(subject)) if isinstance(subject, plan.Variable) else value(subject, row)
            return is_null(exp.Paren(this=tested) if isinstance(tested, exp.Binary) else tested)
        case plan.Reads():
            return _reads(node, row)
        case plan.Not(plan.IsNull() | plan.Exists() | plan.Not() as inner):
            return negated(condition(inner, row, found))
        case plan.Not(inner):
            return negated(exp.Coalesce(this=condition(inner, row, found), expressions=[exp.false()]))
        case plan.And(conditions):
            return every(*(condition(each, row, found) for each in conditions))
        case plan.Or(conditions):
            return either(*(condition(each, row, found) for each in conditions))
    assert found is not None
    return found[id(node)]


def is_part(box: Box) -> Sql:
    return one_of(box.kind, (LEAD, REST))


def divides(anchor: Box, box: Box) -> Sql:
    return every(equal(anchor.whole_id, box.whole_id), is_part(anchor))


def reads_as(box: Box, divided: list[Sql], own: Sql) -> Sql:
    """A line that an anchor divides is read in parts, and any other in the variable's own way."""
    return case([(either(*divided), is_part(box))], own) if divided else own


def _reads(reads: plan.Reads, row: Columns) -> Sql:
    box = box_of(row, reads.box)
    divided = [divides(box_of(row, each), box) for each in reads.earlier_lets]
    divided += [every(divides(box_of(row, each), box), row((each, "own"))) for each in reads.others]
    return reads_as(box, divided, box.own)
