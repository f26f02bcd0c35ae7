"""The command that mends a broken query."""

import os
import sys
from pathlib import Path

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import say
from raq2sql.model.errors import InputError


@click.command()
@options.query
@click.argument("versions", nargs=-1, metavar="[OLD NEW]")
@options.db
@options.scope
@click.option("--write", is_flag=True, help="Replace the query's file, in place of printing the query.")
@click.option("--optional", metavar="FIELD", multiple=True, help="This field may be gone. Repeatable.")
@options.params
@options.rendering
def mend(
    query: str,
    versions: tuple[str, ...],
    db: str | None,
    scope: Given,
    write: bool,
    optional: tuple[str, ...],
    params: Given,
    rendering: Given,
) -> int:
    """Edit a query that a redesign broke, so that it reads the old pages and the new.

    OLD and NEW are two pages or, with --db, two snapshots' ids. Without them, it mends from every page whose
    latest snapshot is broken. The evidence goes to standard error. Where it is not sure, it prints no query
    and exits with 3.

    \b
      raq2sql mend product.raq monday.html tuesday.html
      raq2sql mend delivery.raq --db shop.db --write
    """
    from raq2sql.jobs import mend as mending
    from raq2sql.output.files import check_target, replacing

    if len(versions) != 2 and (versions or db is None):
        raise InputError("give two pages, the old and the new, or --db with a store")
    if write:
        if not os.path.isfile(query):
            raise InputError("--write replaces the query's file, so QUERY must be a file")
        check_target(query)
    options.target(
        () if db is not None else versions, db, scope, rendering
    )  # refuses options that don't apply
    if db is None:
        found = mending.mend(query, *versions, optional=optional, params=params, **rendering)
    else:
        found = options.store(db).mend(query, *versions, optional=optional, params=params, **scope)
    say(found.report(), keep_lines=True)
    if found.query is not None and not write:
        sys.stdout.write(found.query if found.query.endswith("\n") else f"{found.query}\n")
    elif found.query is not None and found.edits:
        line_end = "\r\n" if b"\r" in Path(query).read_bytes() else "\n"
        with replacing(query) as file:
            file.write(found.query.replace("\n", line_end).encode())
    return found.exit_status
