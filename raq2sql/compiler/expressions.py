"""A plan's values and conditions as SQL. A condition that is null counts as false."""

import re
from collections.abc import Mapping
from typing import assert_never

from sqlglot import exp

from raq2sql.compiler import build, geometry
from raq2sql.compiler.build import Sql, case, constant, either, equal, every, is_null, negated, one_of
from raq2sql.compiler.functions import FUNCTIONS
from raq2sql.compiler.metadata import metadata_column
from raq2sql.compiler.stages import Box, Columns, Key, box_of, by_macro, identity
from raq2sql.language import plan
from raq2sql.language.functions import OF_THE_PAGE
from raq2sql.language.plan import Condition, LineReading, Value
from raq2sql.language.printer import wording
from raq2sql.language.sources import COLUMNS, Source
from raq2sql.model.folding import fold, stem, text_key
from raq2sql.model.snapshot import LEAD, PHRASE, REST

# The words that a pattern must start with, which are several times quicker to test for than it is.
_FIXED_START = re.compile(r"\^(?!.*\|)([\w -]{2,})(?![?*{])", re.S)
_COMPARISONS = {"=": exp.EQ, "!=": exp.NEQ, "<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE}


def value(node: Value, row: Columns) -> Sql:
    match node:
        case plan.Constant(given):
            return constant(given)
        case plan.Call(name) if name in OF_THE_PAGE:
            return row(metadata_column(*plan.metadata_sought(node)))
        case plan.Call(name):
            return FUNCTIONS[name](node, lambda each: value(each, row))
        case plan.Each():
            return build.coalesce(row(list_key(node)), build.array())
        case plan.Attribute(box, name):
            return row((box, name if name in ("id", "class") else f"@{name}"))
        case plan.Property(box, "width"):
            return row((box, "x2")) - row((box, "x1"))
        case plan.Property(box, "height"):
            return row((box, "y2")) - row((box, "y1"))
        case plan.Property(box, name):
            return row((box, COLUMNS.get(name, name)))
    assert_never(node)


def list_key(each: plan.Each) -> Key:
    """The column in which the rows carry a list."""
    return each.box, f"each {wording(each)}"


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
            key = key_of(other) if isinstance(other, str) else row((other, "text_key"))
            test = _COMPARISONS["=" if same else "!="](this=row((box, "text_key")), expression=key)
            # A picture has a key, but no text.
            units = [each for each in (box, other) if not isinstance(each, str) and each.source.has_labels]
            return every(test, *(build.not_null(row((each, "text"))) for each in units))
        case plan.SameName(name, other_name, same):
            alike = _same_name(name, other_name, row)
            return alike if same else negated(alike)
        case plan.HasLabel(box, label, exact):
            column, folded = ("labels", fold(label)) if exact else ("stems", stem(label))
            return build.contains(row((box, column)), constant(folded))
        case plan.HasWord(box, "tag", word, has) if box.source is Source.MATCH:
            return _COMPARISONS["=" if has else "!="](this=row((box, "tag")), expression=value(word, row))
        case plan.HasWord(box, name, word, has):
            words = exp.Split(this=row((box, "tags" if name == "tag" else name)), expression=constant(" "))
            contains = build.contains(words, value(word, row))
            return contains if has else negated(contains)
        case plan.Compare(operator, left, right):
            return _COMPARISONS[operator](this=value(left, row), expression=value(right, row))
        case plan.Search(text, pattern):
            search = exp.RegexpLike(this=value(text, row), expression=constant(pattern))
            if isinstance(text, plan.Property) and (start := _FIXED_START.match(pattern)):
                return every(exp.StartsWith(this=value(text, row), expression=constant(start[1])), search)
            return search
        case plan.IsNull(subject):
            tested = row(identity(subject)) if isinstance(subject, plan.Variable) else value(subject, row)
            return is_null(exp.Paren(this=tested) if isinstance(tested, exp.Binary) else tested)
        case plan.Reads():
            return _reads(node, row)
        case plan.Not(plan.IsNull() | plan.Exists() | plan.Not() as inner):
            return negated(condition(inner, row, found))
        case plan.Not(inner):
            return negated(build.coalesce(condition(inner, row, found), exp.false()))
        case plan.And(conditions):
            return every(*(condition(each, row, found) for each in conditions))
        case plan.Or(conditions):
            return either(*(condition(each, row, found) for each in conditions))
        case plan.Exists():
            assert found is not None
            return found[id(node)]
    assert_never(node)


def key_of(text: str) -> Sql:
    key = constant(text_key(text))
    # The comment is for whoever reads the SQL, and has only characters that can't end it.
    key.comments = ["".join(each if each.isalnum() else " " for each in text[:60]).strip() or "text"]
    return key


def _same_name(name: plan.Property, other: plan.Property | str, row: Columns) -> Sql:
    """Text and a row's heading are stored with a hash, and labels and headings as folded lists."""

    def folded(each: plan.Property) -> Sql:
        return row((each.box, f"{each.name}_key" if each.name in ("text", "row") else "labels"))

    if not isinstance(other, str):
        test = equal(folded(name), folded(other))
    elif name.name == "row":
        test = equal(folded(name), key_of(other))
    else:
        test = build.contains(folded(name), constant(fold(other)))
    # A record's part may have no label, which is null and not an empty list of labels.
    named = [build.not_null(value(each, row)) for each in (name, other) if isinstance(each, plan.Property)]
    return case([(every(*named), test)])


def is_part(box: Box) -> Sql:
    return one_of(box.kind, (LEAD, REST))


def divides(anchor: Box, box: Box) -> Sql:
    call = by_macro("divides_line", [anchor, box], "whole_id")
    return call or every(equal(anchor.whole_id, box.whole_id), is_part(anchor))


def is_own(variable: plan.Variable, row: Columns) -> Sql:
    """Whether its box is the variable's own reading of a line. Where others decide, that is a column."""
    if variable.reading == LineReading.WHOLE:
        return equal(row((variable, "kind")), PHRASE)
    return (
        row((variable, "kind")) <= LEAD if variable.reading == LineReading.EITHER else row((variable, "own"))
    )


def reads_as(box: Box, divided: list[Sql], own: Sql) -> Sql:
    """A line that an anchor divides is read in parts, and any other in the variable's own way."""
    return case([(either(*divided), is_part(box))], own) if divided else own


def _reads(reads: plan.Reads, row: Columns) -> Sql:
    box = box_of(row, reads.box)
    divided = [divides(box_of(row, each), box) for each in reads.earlier_lets]
    divided += [every(divides(box_of(row, each), box), is_own(each, row)) for each in reads.others]
    return reads_as(box, divided, is_own(reads.box, row))
