"""The boxes that pass each variable's filters."""

from collections.abc import Callable

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, column, constant, equal, one_of
from raq2sql.compiler.expressions import condition
from raq2sql.compiler.optimiser import Strategy
from raq2sql.compiler.stages import LAYOUT, Key, Stage, Statement
from raq2sql.language.plan import Leads, Step, Variable, sought_texts
from raq2sql.model.folding import text_key
from raq2sql.model.snapshot import EMPTY, LEAD, PHRASE, REST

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
        for is_text in (True, False):
            if variables := [each for each in strategy.shared_scan if each.is_text == is_text]:
                texts = [text for each in variables for text in sought_texts(each)]
                self._shared |= dict.fromkeys(variables, self._sought(_table(is_text), texts))
        self._labels = strategy.cached
        if self._labels:
            self._shared |= dict.fromkeys(
                self._labels, self._sought("label_values", [*self._labels.values()])
            )

    def matches(self, variable: Variable, with_parts: bool, in_scope: bool) -> Stage:
        """With `with_parts`, every reading that passes; the column `own` then tells the variable's own."""
        shared = self._shared.get(variable)
        select, stored = (
            _over(shared)
            if shared
            else self._scan(_table(variable.is_text), in_scope or bool(variable.filters))
        )

        def columns(key: Key) -> Sql:
            return _own(variable, stored) if key[1] == "own" else stored(key[1])

        where = [condition(each, columns) for each in variable.filters]
        if variable.is_text:
            last = REST if with_parts else PHRASE if variable.leads == Leads.WHOLE else LEAD
            where.append(stored("kind") <= last if last else equal(stored("kind"), last))
            if not with_parts and variable.leads in (Leads.LEAD_FIRST, Leads.WHOLE_FIRST):
                select.set("qualify", exp.Qualify(this=_own(variable, stored)))
        _restrict(select, where)
        return self._statement.add(f"{variable.name}_boxes", select, columns, prefixed=False)

    def cached(self, step: Step) -> Stage:
        """A `let`'s box on each layout, from the cache of label values."""
        variable = step.variable
        select, stored = _over(self._shared[variable])
        where = [equal(stored("text_key"), text_key(self._labels[variable])), stored(f"is_{step.pick}")]
        _restrict(select, where + [condition(each, lambda key: stored(key[1])) for each in variable.filters])
        return self._statement.add(
            f"{variable.name}_cached", select, lambda key: stored(key[1]), prefixed=False
        )

    def places(self) -> Stage:
        """Whatever may stand next to an anchor: every reading, and the empty places too."""
        select, stored = self._scan("readings", False)
        return self._statement.add(
            "places",
            select,
            lambda key: one_of(stored("kind"), (PHRASE, EMPTY)) if key[1] == "own" else stored(key[1]),
            prefixed=False,
        )

    def _sought(self, table: str, texts: list[str]) -> Stage:
        select, stored = self._scan(table, True)
        keys = dict.fromkeys(map(text_key, texts))
        _restrict(select, [build.either(*(equal(stored("text_key"), key) for key in keys))])
        return self._statement.add("sought", select, lambda key: stored(key[1]), prefixed=False)

    def _scan(self, table: str, in_scope: bool) -> Scan:
        select = build.select(build.table(table))

        def stored(name: str) -> Sql:
            if name.startswith("@"):
                return exp.Bracket(this=stored("attrs"), expressions=[constant(name[1:])])
            if name == "text" and table == "elements":
                join_text(select, stored("layout_id"))
                return element_text(stored("text_start"), stored("text_length"))
            return column(name, table)

        if self._layouts:
            _restrict(select, [build.between(stored("layout_id"), *map(constant, self._layouts))])
        if in_scope:
            scoped = build.select(self._scope.table(), columns=[self._scope(LAYOUT)])
            _restrict(select, [exp.In(this=stored("layout_id"), query=exp.Subquery(this=scoped))])
        return select, stored


def _table(is_text: bool) -> str:
    return "readings" if is_text else "elements"


def _over(stage: Stage) -> Scan:
    return build.select(stage.table()), lambda name: stage((None, name))


def _restrict(select: exp.Select, conditions: list[Sql]) -> None:
    if earlier := select.args.get("where"):
        conditions = [*conditions, earlier.this]
    if conditions:
        select.set("where", exp.Where(this=build.every(*conditions)))


def _own(variable: Variable, stored: Callable[[str], Sql]) -> Sql:
    if variable.leads == Leads.WHOLE:
        return equal(stored("kind"), PHRASE)
    if variable.leads == Leads.EITHER:
        return stored("kind") <= LEAD
    usable = build.case([(stored("kind") <= LEAD, stored("kind"))], exp.Null())
    preferred = exp.Max(this=usable) if variable.leads == Leads.LEAD_FIRST else exp.Min(this=usable)
    best = build.over(preferred, [stored("layout_id"), stored("whole_id")])
    return build.every(stored("kind") <= LEAD, equal(stored("kind"), best))
