"""The Markdown of a box that holds phrases: theirs, joined in the order in which the text flows."""

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.bands import find_overlap, join_boxes
from raq2sql.compiler.build import Sql, constant
from raq2sql.compiler.expressions import condition
from raq2sql.compiler.stages import LAYOUT, Key, Stage, Statement, box_of, identity, same_boxes
from raq2sql.language.plan import Placed, Variable


def with_markdown(
    statement: Statement, boxes: Stage, holder: Variable, phrases: Stage, phrase: Variable
) -> Stage:
    """The holder's boxes, with the column `markdown` as well."""
    markdown: Key = (holder, "markdown")
    inside = Placed(phrase, "inside", holder, None)
    overlap = find_overlap(phrase, [inside])
    select, row = join_boxes(statement, boxes, phrases, phrase, overlap, lambda row: [condition(inside, row)])
    select.set("group", exp.Group(expressions=[row(LAYOUT), row(identity(holder))]))
    each = box_of(row, phrase)
    piece = exp.DPipe(this=each.opening, expression=build.coalesce(each.markdown, each.text))
    pieces = build.gathered(piece, [each.flow_id, each.phrase_id])
    text = exp.Trim(this=build.joined(pieces, constant("")), expression=constant(" \n"))
    marked = statement.add(f"{holder.name}_flow", select, lambda key: text if key == markdown else row(key))

    def columns(key: Key) -> Sql:
        return marked(key) if key == markdown else boxes(key)

    joined = build.join(marked.table(), same_boxes(marked, boxes, [holder]), "LEFT")
    return statement.add(
        f"{holder.name}_marked", build.select(boxes.table(), joined), columns, prefixed=False
    )
