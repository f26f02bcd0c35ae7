"""The commands that give rows or SQL."""

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import write_rows


@click.command()
@options.query_and_target
@click.option(
    "--engine", type=click.Choice(["duckdb", "native", "spark"]), default="duckdb", help="Default: duckdb."
)
@click.option("--master", metavar="URL", help="Where Spark runs. Default: on this machine.")
@options.output
@options.rendering
def run(
    query: str,
    pages: tuple[str, ...],
    db: str | None,
    scope: Given,
    params: Given,
    engine: str,
    master: str | None,
    output: Given,
    rendering: Given,
) -> int:
    """Extract rows from pages, or from a store.

    \b
      raq2sql run product.raq https://example.com/kettle
      raq2sql run product.raq --db shop.db --all -o prices.csv
    """
    from raq2sql.engine.targets import opened_ahead
    from raq2sql.language.queries import load_plan

    plan = load_plan(query, params)
    target = opened_ahead(options.target(pages, db, scope, rendering))

    from raq2sql.jobs.run import run

    return write_rows(run(plan, target, engine, master=master), output)


@click.command("compile")
@options.query
@options.scope
@options.params
@click.option("--dialect", type=click.Choice(["duckdb", "spark"]), default="duckdb", help="Default: duckdb.")
@click.option("--no-optimise", is_flag=True, help="Translate step by step, as written.")
@click.option("--expanded", is_flag=True, help="The longer and faster form that `run` uses.")
def compile_(
    query: str, scope: Given, params: Given, dialect: str, no_optimise: bool, expanded: bool
) -> None:
    """Print a query's SQL, which runs as it is on a store.

    \b
      raq2sql compile product.raq | duckdb -readonly shop.db
    """
    from raq2sql.api import pages as api

    written = api.compile(
        query, params=params, dialect=dialect, optimise=not no_optimise, expanded=expanded, **scope
    )
    click.echo(f"{written};", color=True)


@click.command()
@click.argument("sql")
@options.required_db
@click.option(
    "--with", "with_", metavar="NAME=QUERY", multiple=True, callback=options.pairs("="),
    help="Offer a query's rows, over all snapshots, as a table.",
)  # fmt: skip
@options.params
@options.output
def sql(sql: str, db: str, with_: Given, params: Given, output: Given) -> int:
    """Run read-only SQL, or a .sql file, on a store.

    \b
      raq2sql sql "SELECT page, text FROM phrases WHERE font_size > 24" --db shop.db
      raq2sql sql "SELECT _page, min(price) FROM p GROUP BY ALL" --with p=product.raq --db shop.db
    """
    from raq2sql.model.text_files import read_text

    is_file = sql.lower().endswith(".sql")
    return write_rows(
        options.store(db).sql(read_text(sql) if is_file else sql, with_=with_, params=params), output
    )
