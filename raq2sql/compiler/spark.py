"""A compiled statement, rewritten so that it means on Spark what it means on DuckDB.

sqlglot translates names, but not meanings: regular expressions, indexes and escapes differ under the same
syntax. So each function is rewritten here or known to be the same, and any other is refused.
"""

import re
from collections import Counter
from collections.abc import Mapping

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, constant
from raq2sql.compiler.java_regex import glob_regex, java_regex
from raq2sql.compiler.notation.inlining import inline_macros
from raq2sql.language.sources import TABLES
from raq2sql.model.errors import QueryError

# CHR agrees only on ASCII, and UNICODE only on text that is not empty: notation/ asks no more of them.
_SAME_ON_SPARK = (
    *(exp.And, exp.Or, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Cast, exp.TryCast),
    *(
        exp.Min,
        exp.Max,
        exp.Count,
        exp.Least,
        exp.Greatest,
        exp.Abs,
        exp.RowNumber,
        exp.StartsWith,
        exp.Struct,
    ),
    *(exp.Array, exp.ArrayConcat, exp.ArrayContains, exp.ArrayToString, exp.Explode, exp.Transform),
    *(
        exp.Length,
        exp.Replace,
        exp.Translate,
        exp.Trim,
        exp.Chr,
        exp.Unicode,
        exp.Lower,
        exp.SplitPart,
        exp.Contains,
    ),
)
# A column that counts the copies of each snapshot, from 1.
COPY_NUMBER = "row_number() OVER (PARTITION BY page, captured_at, snapshot_id ORDER BY layout_id) AS copy"
_KEPT = "_kept"
_MOST_SCANS_TO_REPEAT = 4


def spark_sql(tree: exp.Query, tables: Mapping[str, str] | None = None) -> str:
    """`tables` gives other names under which Spark knows the store's tables."""
    tree = tree.copy()
    inline_macros(tree)
    for node in reversed(list(tree.walk())):  # children first
        if (new := _rewritten(node, tables or {})) is not node:
            node.replace(new)
    for text in list(tree.find_all(exp.Literal)):
        if text.is_string:
            text.replace(exp.Var(this=_quoted(text.name)))
    return tree.sql("spark", comments=False, copy=False, pretty=True, max_text_width=110)


def tables_read(tree: exp.Select) -> list[str]:
    """The tables of layouts that a statement reads."""
    names = {table.name for table in tree.find_all(exp.Table)}
    return [name for name in TABLES if name in names]


def cut_out_stages(tree: exp.Select) -> tuple[dict[str, exp.Query], exp.Query]:
    """The stages to compute beforehand, in order, and the statement that then reads them as tables.

    Spark copies a stage into each place that uses it, so a chain of `let`s doubles its plan at every link.
    """
    tree = tree.copy()
    uses = Counter(table.name for table in tree.find_all(exp.Table))
    inline: dict[str, exp.CTE] = {}
    scans: dict[str, int] = {}
    cut: dict[str, exp.Query] = {}
    for stage in tree.args.pop("with_").expressions:
        count = sum(scans.get(table.name, 1) for table in stage.find_all(exp.Table))
        if uses[stage.alias] > 1 and count > _MOST_SCANS_TO_REPEAT:
            cut[stage.alias] = _with_its_stages(stage.this, inline)
        else:
            inline[stage.alias], scans[stage.alias] = stage, count
    return cut, _with_its_stages(tree, inline)


def _with_its_stages(query: exp.Query, stages: dict[str, exp.CTE]) -> exp.Query:
    wanted = {table.name for table in query.find_all(exp.Table)}
    for name, stage in reversed(stages.items()):
        if name in wanted:
            wanted |= {table.name for table in stage.find_all(exp.Table)}
    if needed := [stage.copy() for name, stage in stages.items() if name in wanted]:
        query.set("with_", exp.With(expressions=needed))
    return query


def _call(name: str, *arguments: Sql) -> Sql:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _rewritten(node: Sql, tables: Mapping[str, str]) -> Sql:
    match node:
        case exp.Select() if node.args.get("qualify"):
            return _without_qualify(node)
        case exp.Table() if node.name in tables:
            return build.table(tables[node.name], node.alias_or_name)
        case exp.Identifier() if "${" in node.name:
            raise QueryError(f"Spark would read the name {node.name} as a variable", hint="rename the field")
        case exp.DataType(this=exp.DataType.Type.TIMESTAMP):
            return exp.DataType(this=exp.DataType.Type.TIMESTAMPNTZ)
        case exp.Bracket():  # a map's key, or a list's index from 1
            return _call("TRY_ELEMENT_AT", node.this, *node.expressions)
        case exp.GenerateSeries():  # SEQUENCE would count down
            start, end = node.args["start"], node.args["end"]
            return build.case([(start <= end, _call("SEQUENCE", start, end))], exp.Array())
        case exp.Anonymous(this="ARRAY_SLICE"):  # of a blob
            blob, first, last = node.expressions
            return _call("SUBSTRING", blob, first, last - first + 1)
        case exp.Anonymous(this="STRLEN"):
            return _call("OCTET_LENGTH", *node.expressions)
        case exp.Anonymous(this="list_aggr") if node.expressions[1].name == "string_agg":
            return _call("ARRAY_JOIN", *node.expressions[::2])
        case exp.Anonymous(this="ARG_MIN_NULL"):
            return _call("MIN_BY", *node.expressions)
        case exp.Anonymous(this="CONCAT"):  # only of texts that are not null
            pass
        case exp.ArraySize():
            return _call("ARRAY_SIZE", node.this)
        case exp.ArrayAgg():
            return _in_order(node.this.this, [each.this for each in node.this.expressions])
        case exp.Anonymous(this="DECODE"):
            return _call("STRING", *node.expressions)
        case exp.Glob() | exp.RegexpLike() | exp.RegexpFullMatch() | exp.RegexpExtract():
            return _search(node)
        case exp.RegexpReplace() if node.text("modifiers") == "g":
            pattern = constant(java_regex(node.expression.name, extracts=True))
            return _call(
                "REGEXP_REPLACE", node.this, pattern, constant(node.text("replacement").replace("\\", "$"))
            )
        case exp.RegexpExtractAll():
            pattern = constant(java_regex(node.expression.name, extracts=True))
            return _call("REGEXP_EXTRACT_ALL", node.this, pattern, constant(0))
        case exp.Split() if node.expression.name == "":
            return _call("REGEXP_EXTRACT_ALL", node.this, constant(java_regex("(?s).")), constant(0))
        case exp.Split() if node.expression.name == " ":
            return _call("SPLIT", node.this, node.expression)
        case exp.Func() if not isinstance(node, _SAME_ON_SPARK):
            raise QueryError(f"Spark can't run {node.sql('duckdb')[:60]} as DuckDB does")
    return node


def _in_order(item: Sql, order: list[Sql]) -> Sql:
    """COLLECT_LIST has no order and drops nulls, so each item travels in a struct that sorts."""
    named = [part for index, each in enumerate(order) for part in (constant(f"key{index}"), each)]
    structs = _call(
        "SORT_ARRAY", _call("COLLECT_LIST", _call("NAMED_STRUCT", *named, constant("item"), item))
    )
    return exp.Dot(this=structs, expression=build.name("item"))


def _search(node: Sql) -> Sql:
    pattern = node.expression.name
    if isinstance(node, exp.RegexpExtract):
        group = node.args.get("group") or constant(0)
        return _call("REGEXP_EXTRACT", node.this, constant(java_regex(pattern, extracts=True)), group)
    pattern = glob_regex(pattern) if isinstance(node, exp.Glob) else java_regex(pattern)
    whole = not isinstance(node, exp.RegexpLike)
    return _call("REGEXP_LIKE", node.this, constant(rf"^(?:{pattern})\z" if whole else pattern))


def _without_qualify(select: exp.Select) -> Sql:
    inner = select.copy()
    names = [each.args["alias"] if isinstance(each, exp.Alias) else each.this for each in inner.expressions]
    inner.append("expressions", build.named(inner.args.pop("qualify").this, _KEPT))
    return build.select(
        exp.Subquery(this=inner),
        columns=[exp.Column(this=name.copy()) for name in names],
        where=[build.column(_KEPT)],
    )


def _quoted(text: str) -> str:
    """Spark reads backslashes in a string, and before that puts a setting in the place of any ${name}."""
    text = re.sub(r"[\\']", r"\\\g<0>", text)
    return "'" + re.sub(r"[\x00-\x1f\x7f-\x9f]|\$(?=\{)", lambda odd: rf"\u{ord(odd[0]):04x}", text) + "'"
