"""The command that tells what changed."""

from typing import Any

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import report
from raq2sql.model.errors import InputError


@click.command()
@options.query
@click.argument("versions", nargs=-1, metavar="[OLD NEW]")
@options.db
@options.scope
@click.option("--key", metavar="FIELD", multiple=True, help="Match rows by this field. Repeatable.")
@click.option("--threshold", metavar="N|N%", default="0", help="A number must move by more than this.")
@click.option("--optional", metavar="NAME", multiple=True, help="This anchor may come and go. Repeatable.")
@click.option("--against", metavar="QUERY", help="Show which stored results this other query would change.")
@options.params
@options.output
@options.rendering
def diff(
    query: str,
    versions: tuple[str, ...],
    db: str | None,
    scope: Given,
    against: str | None,
    params: Given,
    output: Given,
    rendering: Given,
    **terms: Any,
) -> int:
    """Tell what changed in a query's rows, and what broke.

    OLD and NEW are two pages or, with --db, two snapshots' ids. Without them, each page's latest snapshot is
    compared with its last good one. Exits with 1 for a change, and 3 for a new break.

    \b
      raq2sql diff product.raq monday.html tuesday.html
      raq2sql diff delivery.raq --db shop.db --key carrier -o report.html
    """
    from raq2sql.jobs import diff as diffing
    from raq2sql.jobs.diff.result import choose_format
    from raq2sql.language.queries import load_plan
    from raq2sql.output.files import check_target

    format = choose_format(output.get("path"), output.get("format"))
    if "path" in output:
        check_target(output["path"])
    if len(versions) != 2 and (versions or db is None):
        raise InputError(
            "give two pages, the old and the new, or --db with a store",
            "with --db, give two snapshots' ids, or pick pages with --page GLOB",
        )
    target = options.target(() if db is not None else versions, db, scope, rendering)
    if db is not None:
        plan, other = load_plan(query, params), None if against is None else load_plan(against, params)
        found = diffing.diff_stored(plan, target, *versions, against=other, **terms)
    elif against is not None:
        raise InputError("--against compares two queries on stored snapshots, so it needs --db")
    else:
        old, new = versions
        found = diffing.diff(
            query, old, new, params=params, screenshot=format == "html", **terms, **rendering
        )
    found.write(output.get("path"), format)
    report(found.notices)
    return found.exit_status
