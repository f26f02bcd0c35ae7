"""The verbs that need no store."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from raq2sql.compiler.compiler import compile_plan
from raq2sql.compiler.optimiser import RULES
from raq2sql.compiler.readable import readable_sql
from raq2sql.engine import running, targets
from raq2sql.engine.targets import Pages
from raq2sql.jobs.run import run
from raq2sql.language.queries import Parameters, Query, load_plan
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.scope import Moment, Scope
from raq2sql.output.results import Notice, Result

if TYPE_CHECKING:
    from raq2sql.jobs.explain.comparing import Comparison
    from raq2sql.jobs.explain.explaining import Explanation
    from raq2sql.jobs.structure import Found, Structure, Table


def extract(
    query: Query, page: Pages, *, params: Parameters = None, engine: str = "duckdb", **options: Any
) -> Result:
    """Render one page or several, and run a query on them. Nothing is kept.

    A page is a URL, a file, a folder or a live Playwright page. `options` are those of capture.
    """
    result = run(load_plan(query, params), targets.rendered(page, **options), engine)
    failures = [] if len(result) else [notice for notice in result.notices if notice.failed]
    if failures:
        raise PageError(str(failures[0]))
    running.warn_of_failures(result.notices)
    return result


def fields(page: Pages, **options: Any) -> "Found":
    """Every labelled value of each page's own. `options` are those of capture."""
    return _structure(page, options).fields()


def tables(
    page: Pages, *, match: str | None = None, links: bool = False, numbers: bool = False, **options: Any
) -> "list[Table]":
    """The tables of a page, or those with the text `match`.

    `links` adds a column for each that has links. `numbers` reads as numbers those that hold only figures.
    """
    return _structure(page, options).tables(match, links, numbers)


def records(page: Pages, *, list: int | None = None, lists: bool = False, **options: Any) -> "Found":
    """The main list, or the one with the number `list`. With `lists`, a row for each list of the page."""
    structure = _structure(page, options)
    return structure.list_of_lists() if lists else structure.records(list)


def _structure(page: Pages, options: dict[str, Any]) -> "Structure":
    from raq2sql.jobs.structure import Structure

    structure = Structure(targets.rendered(page, **options))
    failures = [notice for notice in structure.notices if notice.failed]
    if failures and not structure.snapshots:
        raise PageError(str(failures[0]))
    running.warn_of_failures(failures)
    return structure


def compile(
    query: Query,
    *,
    params: Parameters = None,
    dialect: str = "duckdb",
    all: bool = False,
    page: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    optimise: bool = True,
    expanded: bool = False,
) -> str:
    """SQL that gives the query's rows when run on a store, in any client.

    `expanded` gives the longer and faster form that raq2sql itself runs.
    """
    plan, scope = load_plan(query, params), Scope.of(all, page, since, until)
    rules = RULES if optimise else ()
    if dialect == "spark":
        from raq2sql.engine import spark

        return spark.sql(plan, scope, rules)
    if dialect != "duckdb":
        raise InputError(f"unknown dialect {dialect!r}", "the dialects are duckdb and spark")
    return readable_sql(compile_plan(plan, scope, rules, whole_boxes=not expanded))


def explain(query: Query, page: Pages, *, params: Parameters = None, **options: Any) -> "Explanation":
    """The plan, with the rows that survive each step."""
    from raq2sql.jobs.explain.explaining import explain

    return explain(load_plan(query, params), targets.rendered(page, **options))


def compare(query: Query, page: Pages, *, params: Parameters = None, **options: Any) -> "Comparison":
    """Run the compiled plan and the reference executor: both plans, their times, and any difference."""
    from raq2sql.jobs.explain.comparing import compare

    return compare(load_plan(query, params), targets.rendered(page, **options))


def show(
    query: Query, page: Pages, path: str | PathLike[str], *, params: Parameters = None, **options: Any
) -> list[Notice]:
    """Write an HTML file of the page, with the query's boxes drawn on it."""
    from raq2sql.jobs.show import show

    return show(load_plan(query, params), targets.rendered(page, screenshot=True, **options), path)
