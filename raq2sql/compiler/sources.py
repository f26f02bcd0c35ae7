"""The boxes that pass each variable's filters."""

from collections.abc import Callable
from typing import NamedTuple

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, column, constant, equal
from raq2sql.compiler.expressions import condition, is_own, key_of
from raq2sql.compiler.markdown import with_markdown
from raq2sql.compiler.optimiser import Strategy
from raq2sql.compiler.stages import LAYOUT, WHOLE, Columns, Key, Stage, Statement
from raq2sql.language.plan import (
    Call,
    Condition,
    LineReading,
    Variable,
    exactly,
    free_variables,
    sought_texts,
)
from raq2sql.language.sources import ATTRIBUTES_TABLE, Source
from raq2sql.model.snapshot import LEAD

Stored = Callable[[str], Sql]  # gives a table's columns by name

_EXACT: Key = (None, "exact")


class Layouts(NamedTuple):
    """The lowest and highest layout_id in scope. Scans skip the others."""

    low: int
    high: int
    is_dense: bool = False  # so few between them are out of scope that it is enough to drop their rows last


def _is_in(value: Sql, select: exp.Select) -> Sql:
    return exp.In(this=value, query=exp.Subquery(this=select))


def _cut(page_text: Sql, element: Stored) -> Sql:
    first, last = element("text_start") + 1, element("text_start") + element("text_length")
    return build.call("DECODE", build.call("ARRAY_SLICE", page_text, first, last))


def _among(layouts: Layouts | None, table: str) -> list[Sql]:
    return [build.between(column("layout_id", table), *map(constant, layouts[:2]))] if layouts else []


class Sources:
    def __init__(
        self, statement: Statement, scope: Stage, layouts: Layouts | None, strategy: Strategy
    ) -> None:
        self._statement = statement
        self._scope = scope
        self._layouts = layouts
        self._shared: dict[Variable, tuple[Stage, Variable]] = {}
        for source in Source:
            if variables := [each for each in strategy.shared_scan if each.source is source]:
                select, stored = self.scan(source.table, True)
                build.restrict(select, self.has_text_among(stored, variables))
                sought = statement.add("sought", select, _by_name(stored), prefixed=False)
                self._shared |= dict.fromkeys(variables, (sought, Variable("box", source)))
        calls = [each for each in strategy.nodes if isinstance(each, Call) and each.name == "markdown"]
        self.needing_markdown = {each for each in free_variables(calls) if not each.source.has_slot}

    def matches(self, variable: Variable, with_parts: bool, in_scope: bool) -> Stage:
        """With `with_parts`, every reading that passes; `is_own` then tells the variable's own."""
        source, shared = variable.source, self._shared.get(variable)
        select, stored = (
            _over(*shared) if shared else self.scan(source.table, in_scope or bool(variable.filters))
        )

        def columns(key: Key) -> Sql:
            return _own(variable, stored) if key[1] == "own" and source is Source.TEXT else stored(key[1])

        where = [condition(each, columns) for each in variable.filters]
        if source is Source.TEXT and not with_parts:
            if variable.reading in (LineReading.WHOLE, LineReading.EITHER):
                where.append(is_own(variable, columns))
            else:
                select.set("qualify", exp.Qualify(this=_own(variable, stored)))
        elif source is Source.FIELD:  # the table also has the parts of records that have no label
            where.append(build.not_null(stored("label")))
        build.restrict(select, *where)
        if strict := [exactly(each) for each in variable.filters if exactly(each) != each]:
            boxes = self._exact_first(variable, select, columns, strict)
        else:
            boxes = self._statement.add(f"{variable.name}_boxes", select, columns, prefixed=False)
        if variable not in self.needing_markdown:
            return boxes
        phrase = Variable("phrase", Source.TEXT)
        return with_markdown(self._statement, boxes, variable, self.matches(phrase, False, True), phrase)

    def _exact_first(
        self, variable: Variable, select: exp.Select, columns: Columns, strict: list[Condition]
    ) -> Stage:
        """Where some box has the labels exactly, those that only resemble them drop out."""

        def marked(key: Key) -> Sql:
            is_exact = (condition(each, columns) for each in strict)
            return build.coalesce(build.every(*is_exact), exp.false()) if key == _EXACT else columns(key)

        alike = self._statement.add(f"{variable.name}_alike", select, marked, prefixed=False)
        has_exact = build.select(alike.table(), columns=[alike(LAYOUT)], where=[alike(_EXACT)])
        kept = build.either(alike(_EXACT), exp.Not(this=_is_in(alike(LAYOUT), has_exact)))
        return self._statement.add(
            f"{variable.name}_boxes", build.select(alike.table(), where=[kept]), alike, prefixed=False
        )

    def has_text_among(self, stored: Stored, variables: list[Variable]) -> Sql:
        texts = dict.fromkeys(text for each in variables for text in sought_texts(each))
        return self.in_the_scan(exp.In(this=stored("text_key"), expressions=[*map(key_of, texts)]))

    def in_the_scan(self, test: Sql) -> Sql:
        """DuckDB tests a plain IN only after it has read every other column, and this form before."""
        is_plain = self._statement.whole_boxes or len(test.expressions) < 2
        return test if is_plain else exp.Is(this=exp.Paren(this=test), expression=exp.true())

    def late_text(self, select: exp.Select, rows: Stage, element: Variable) -> Sql:
        """An element's text, for a select of finished rows. Only a long one is cut from its page's."""
        short = (element, "short_text")
        texts, stored = self.scan("layouts", False)
        needing = build.select(rows.table(), columns=[rows(LAYOUT)], where=[build.is_null(rows(short))])
        build.restrict(texts, _is_in(stored("layout_id"), needing))
        pages = self._statement.add(f"{element.name}_pages", texts, _by_name(stored))
        select.append("joins", build.join(pages.table(), [equal(pages(LAYOUT), rows(LAYOUT))], "LEFT"))
        return build.coalesce(rows(short), _cut(pages((None, "text")), lambda name: rows((element, name))))

    def places(self, replaced_too: bool) -> Stage:
        """Whatever may stand next to an anchor."""
        select, stored = self.scan(Source.TEXT.table, False)
        if not replaced_too:
            build.restrict(select, build.negated(stored("replaced")))
        return self._statement.add("places", select, _by_name(stored), prefixed=False)

    def scan(self, table: str, in_scope: bool) -> tuple[exp.Select, Stored]:
        select = build.select(build.table(table), where=_among(self._layouts, table))
        stored = self._columns(select, table)
        if in_scope and not (self._layouts and self._layouts.is_dense):
            scoped = build.select(self._scope.table(), columns=[column("layout_id")])
            build.restrict(select, _is_in(stored("layout_id"), scoped))
        return select, stored

    def joined(
        self, select: exp.Select, stored: Stored, table: str, by: str | None, how: str | None
    ) -> Stored:
        """The columns of another table, which is joined once: by layout, and by the column `by`."""
        if not any(join.this.name == table for join in select.args.get("joins", ())):
            on = [equal(column(name, table), stored(name)) for name in ("layout_id", by) if name]
            select.append("joins", build.join(build.table(table), [*on, *_among(self._layouts, table)], how))
        return self._columns(select, table, how)

    def _columns(self, select: exp.Select, table: str, how: str | None = None) -> Stored:
        """Those that the table has, and those that follow from them."""

        def stored(name: str) -> Sql:
            if name == WHOLE:
                return column(table)
            if name.startswith("@"):
                attributes = self.joined(select, stored, ATTRIBUTES_TABLE, "attrs_id", how)
                return exp.Bracket(this=attributes("attrs"), expressions=[constant(name[1:])])
            if name == "text" and table == Source.MATCH.table:
                return _cut(self.joined(select, stored, "layouts", None, how)("text"), stored)
            if name == "text_length" and table != Source.MATCH.table:
                return build.coalesce(build.call("STRLEN", stored("text")), constant(0))
            if name == "markdown":
                link = build.call(
                    "CONCAT", constant("["), stored("text"), constant("]("), stored("href"), constant(")")
                )
                return build.case([(stored("is_link"), link)], stored("other_markdown"))
            return column(name, table)

        return stored


def _by_name(stored: Stored) -> Columns:
    return lambda key: stored(key[1])


def _over(stage: Stage, box: Variable) -> tuple[exp.Select, Stored]:
    return build.select(stage.table()), lambda name: stage(LAYOUT if name == "layout_id" else (box, name))


def _own(variable: Variable, stored: Stored) -> Sql:
    """For a variable that takes a line's lead-in or its whole, whichever it prefers of those that pass."""
    usable = build.case([(stored("kind") <= LEAD, stored("kind"))], exp.Null())
    preferred = exp.Max(this=usable) if variable.reading == LineReading.LEAD_FIRST else exp.Min(this=usable)
    best = build.over(preferred, [stored("layout_id"), stored("whole_id")])
    return build.every(stored("kind") <= LEAD, equal(stored("kind"), best))
