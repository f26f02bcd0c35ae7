"""The commands that show how a query runs."""

import sys
from itertools import count

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import report


@click.command()
@options.query_and_target
@click.option("-o", "--output", "path", metavar="FILE", required=True, help="The HTML file to write.")
@options.rendering
def show(
    query: str,
    pages: tuple[str, ...],
    db: str | None,
    scope: Given,
    params: Given,
    path: str,
    rendering: Given,
) -> int:
    """Draw a query's boxes on its pages, in one HTML file.

    \b
      raq2sql show product.raq https://example.com/kettle -o look.html
      raq2sql show product.raq --db shop.db --page '*kettle*' --all -o look.html
    """
    from raq2sql.jobs.show import showing
    from raq2sql.language.queries import load_plan

    plan = load_plan(query, params)
    target = options.target(pages, db, scope, {**rendering, "screenshot": True} if pages else rendering)
    return report(showing.show(plan, target, path))


@click.command()
@options.query_and_target
@options.rendering
def explain(
    query: str, pages: tuple[str, ...], db: str | None, scope: Given, params: Given, rendering: Given
) -> int:
    """Count the rows that survive each step, and say why any are missing.

    \b
      raq2sql explain product.raq https://example.com/kettle
      raq2sql explain product.raq --db shop.db
    """
    from raq2sql.jobs.explain import explaining
    from raq2sql.language.queries import load_plan

    explanation = explaining.explain(load_plan(query, params), options.target(pages, db, scope, rendering))
    click.echo(explanation.text())
    return report(explanation.notices)


@click.command()
@options.query_and_target
@options.rendering
def compare(
    query: str, pages: tuple[str, ...], db: str | None, scope: Given, params: Given, rendering: Given
) -> int:
    """Run the compiled and the native plan: their times, and any difference in rows.

    \b
      raq2sql compare product.raq https://example.com/kettle
      raq2sql compare product.raq --db shop.db --since 2026-03-01
    """
    from raq2sql.jobs.explain import comparing
    from raq2sql.language.queries import load_plan

    reached = count(1)

    def progress(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text:<50}\r", end="", file=sys.stderr, flush=True)

    plan, target = load_plan(query, params), options.target(pages, db, scope, rendering)
    try:
        comparison = comparing.compare(
            plan, target, lambda total: progress(f"Native plan: snapshot {next(reached):,} of {total:,}")
        )
    finally:
        progress("")
    click.echo(comparison.text())
    return report(comparison.notices) or int(not comparison.equal)
