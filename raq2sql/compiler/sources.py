"""The boxes that pass each variable's filters."""

from collections.abc import Callable

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, column, constant, equal
from raq2sql.compiler.expressions import condition
from raq2sql.compiler.markdown import with_markdown
from raq2sql.compiler.optimiser import Strategy
from raq2sql.compiler.stages import Key, Stage, Statement
from raq2sql.language.plan import Call, LineReading, Variable, exactly, free_variables, sought_texts
from raq2sql.language.sources import Source
from raq2sql.model.folding import text_key
from raq2sql.model.snapshot import LEAD, PHRASE, REST

Scan = tuple[exp.Select, Callable[[str], Sql]]


def element_text(start: Sql, length: Sql) -> Sql:
    """Its share of the page's text, for a query that joins `layouts`."""
    piece = exp.Anonymous(
        this="ARRAY_SLICE", expressions=[column("text", "layouts"), start + 1, start + length]
    )
    return exp.Anonymous(this="DECODE", expressions=[piece])


def join_text(select: exp.Select, layout_id: Sql) -> None:
    if not any(join.this.name == "layouts" for join in select.args.get("joins", ())):
        select.append(
            "joins", build.join(build.table("layouts"), [equal(column("layout_id", "layouts"), layout_id)])
        )


class Sources:
    def __init__(
        self, statement: Statement, scope: Stage, layouts: tuple[int, int] | None, strategy: Strategy
    ) -> None:
        self._statement = statement
        self._scope = scope
        self._layouts = layouts
        self._shared: dict[Variable, Stage] = {}
        for source in Source:
            if variables := [each for each in strategy.shared_scan if each.source is source]:
                texts = [text for each in variables for text in sought_texts(each)]
                self._shared |= dict.fromkeys(variables, self._sought(source.table, texts))
        calls = [each for each in strategy.nodes if isinstance(each, Call) and each.name == "markdown"]
        self.needing_markdown = {each for each in free_variables(calls) if not each.source.has_slot}

    def matches(self, variable: Variable, with_parts: bool, in_scope: bool) -> Stage:
        """With `with_parts`, every reading that passes; the column `own` then tells the variable's own."""
        source, shared = variable.source, self._shared.get(variable)
        select, stored = (
            _over(shared) if shared else self.scan(source.table, in_scope or bool(variable.filters))
        )

        def columns(key: Key) -> Sql:
            return _own(variable, stored) if key[1] == "own" and source is Source.TEXT else stored(key[1])

        where = [condition(each, columns) for each in variable.filters]
        if source is Source.TEXT:
            last = REST if with_parts else PHRASE if variable.reading == LineReading.WHOLE else LEAD
            where.append(stored("kind") <= last if last else equal(stored("kind"), last))
            if not with_parts and variable.reading in (LineReading.LEAD_FIRST, LineReading.WHOLE_FIRST):
                select.set("qualify", exp.Qualify(this=_own(variable, stored)))
        elif source is Source.FIELD:  # the table also has the parts of records that have no label
            where.append(build.not_null(stored("label")))
        if strict := [
            condition(exactly(each), columns) for each in variable.filters if exactly(each) != each
        ]:
            # Where some box has the labels exactly, those that only resemble them drop out.
            exact_first = build.case([(build.every(*strict), constant(0))], constant(1))
            rank = build.over(exp.Rank(), [stored("layout_id")], [build.ascending(exact_first)])
            select.set("qualify", exp.Qualify(this=equal(rank, 1)))
        build.restrict(select, *where)
        boxes = self._statement.add(f"{variable.name}_boxes", select, columns, prefixed=False)
        if variable not in self.needing_markdown:
            return boxes
        phrase = Variable("phrase", Source.TEXT)
        return with_markdown(self._statement, boxes, variable, self.matches(phrase, False, True), phrase)

    def places(self, replaced_too: bool) -> Stage:
        """Whatever may stand next to an anchor."""
        select, stored = self.scan("readings", False)
        if not replaced_too:
            build.restrict(select, build.negated(stored("replaced")))
        return self._statement.add(
            "places",
            select,
            lambda key: equal(stored("kind"), PHRASE) if key[1] == "own" else stored(key[1]),
            prefixed=False,
        )

    def _sought(self, table: str, texts: list[str]) -> Stage:
        select, stored = self.scan(table, True)
        keys = dict.fromkeys(map(text_key, texts))
        build.restrict(select, build.either(*(equal(stored("text_key"), key) for key in keys)))
        return self._statement.add("sought", select, lambda key: stored(key[1]), prefixed=False)

    def scan(self, table: str, in_scope: bool) -> Scan:
        select = build.select(build.table(table))

        def stored(name: str) -> Sql:
            if name.startswith("@"):
                return exp.Bracket(this=stored("attrs"), expressions=[constant(name[1:])])
            if name == "text" and table == "elements":
                join_text(select, stored("layout_id"))
                return element_text(stored("text_start"), stored("text_length"))
            if name == "text_length" and table != "elements":
                return build.coalesce(exp.Anonymous(this="STRLEN", expressions=[stored("text")]), constant(0))
            return column(name, table)

        if self._layouts:
            build.restrict(select, build.between(stored("layout_id"), *map(constant, self._layouts)))
        if in_scope:
            scoped = build.select(self._scope.table(), columns=[column("layout_id")])
            build.restrict(select, exp.In(this=stored("layout_id"), query=exp.Subquery(this=scoped)))
        return select, stored


def _over(stage: Stage) -> Scan:
    return build.select(stage.table()), lambda name: stage((None, name))


def _own(variable: Variable, stored: Callable[[str], Sql]) -> Sql:
    if variable.reading == LineReading.WHOLE:
        return equal(stored("kind"), PHRASE)
    if variable.reading == LineReading.EITHER:
        return stored("kind") <= LEAD
    usable = build.case([(stored("kind") <= LEAD, stored("kind"))], exp.Null())
    preferred = exp.Max(this=usable) if variable.reading == LineReading.LEAD_FIRST else exp.Min(this=usable)
    best = build.over(preferred, [stored("layout_id"), stored("whole_id")])
    return build.every(stored("kind") <= LEAD, equal(stored("kind"), best))
