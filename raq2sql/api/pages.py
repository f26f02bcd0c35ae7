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
) -> str:
    """SQL that gives the query's rows when run on a store, in any client."""
    plan, scope = load_plan(query, params), Scope.of(all, page, since, until)
    rules = RULES if optimise else ()
    if dialect == "spark":
        from raq2sql.engine import spark

        return spark.sql(plan, scope, rules)
    if dialect != "duckdb":
        raise InputError(f"unknown dialect {dialect!r}", "the dialects are duckdb and spark")
    return readable_sql(compile_plan(plan, scope, rules))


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
