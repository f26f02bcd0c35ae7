"""The commands that read a page with no query."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from raq2sql.cli import options
from raq2sql.cli.options import Command, Given
from raq2sql.cli.terminal import report, write_rows
from raq2sql.model.errors import InputError

if TYPE_CHECKING:
    from raq2sql.jobs.structure import Found, Structure


def _reads_pages(find: "Callable[..., Found]") -> Command:
    """Make a command of a function that picks rows from the pages' structure."""

    @options.pages
    @options.db
    @options.scope
    @click.option("--query", "as_query", is_flag=True, help="Print the query that gives these rows.")
    @options.output
    @options.rendering
    @wraps(find)
    def command(
        pages: tuple[str, ...],
        db: str | None,
        scope: Given,
        as_query: bool,
        output: Given,
        rendering: Given,
        **choices: Any,
    ) -> int:
        from raq2sql.jobs.structure import Structure

        if as_query and output:
            raise InputError("--query prints a query, which has no format", "save it with > FILE.raq")
        found = find(Structure(options.target(pages, db, scope, rendering)), **choices)
        if not as_query:
            return write_rows(found, output)
        status = report(found.notices)
        if found.queries or not status:
            click.echo(found.query, nl=False)
        return status

    return command


@click.command()
@_reads_pages
def fields(structure: "Structure") -> "Found":
    """Give every labelled value of a page's own.

    \b
      raq2sql fields https://example.com/kettle
    """
    return structure.fields()


@click.command()
@click.option("--table", "number", metavar="N", type=click.IntRange(1), help="Give this table's rows.")
@click.option("--match", metavar="TEXT", help="Give the rows of the table that has this text.")
@click.option("--links", is_flag=True, help="Add a column for each that has links.")
@click.option("--numbers", is_flag=True, help="Read as numbers the columns that hold only figures.")
@_reads_pages
def tables(
    structure: "Structure", number: int | None, match: str | None, links: bool, numbers: bool
) -> "Found":
    """List a page's tables, or give one's rows.

    \b
      raq2sql tables report.html
      raq2sql tables report.html --match 'Net sales' --numbers -o sales.csv
    """
    if number is None and match is None:
        return structure.list_of_tables()
    return structure.table(number, match, links, numbers)


@click.command()
@click.option("--lists", is_flag=True, help="Show which lists the page has.")
@click.option(
    "--list", "number", metavar="N", type=click.IntRange(1), help="Give this list, not the main one."
)
@_reads_pages
def records(structure: "Structure", lists: bool, number: int | None) -> "Found":
    """Give a page's main list, with a row for each record.

    \b
      raq2sql records https://example.com/kettles -o kettles.csv
      raq2sql records https://example.com/kettles --query > kettles.raq
    """
    return structure.list_of_lists() if lists else structure.records(number)
