"""The commands that fill a store and look after it."""

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import progress, report, say, write_rows
from raq2sql.model.errors import InputError
from raq2sql.model.wording import counted


@click.command()
@options.pages
@options.required_db
@click.option(
    "--from", "listed", metavar="LIST", help="A file with one page a line, or - for standard input."
)
@click.option("--follow", metavar="QUERY", help="Also capture each address in the field url of its rows.")
@options.params
@click.option("--resume", is_flag=True, help="Go on with the last run: skip the pages that it has.")
@click.option("--name", help="Store it as this page, not by its address.")
@click.option("--at", metavar="TIME", help="Store it as captured then (UTC), for an archived copy.")
@click.option("--screenshot", is_flag=True, help="Keep a picture of each page, for show.")
@options.rendering
def capture(
    pages: tuple[str, ...],
    db: str,
    listed: str | None,
    follow: str | None,
    params: Given,
    resume: bool,
    name: str | None,
    at: str | None,
    screenshot: bool,
    rendering: Given,
) -> int:
    """Render pages and keep their snapshots.

    \b
      raq2sql capture https://example.com/kettle saved/ --db shop.db
      raq2sql capture --from pages.txt --db shop.db
      raq2sql capture https://example.com/tools --paginate --follow links.raq --db shop.db
    """
    from raq2sql.capture import read_list

    every = [*pages, *(read_list(listed) if listed else ())]
    if not every:
        raise InputError("there are no pages to capture", "name some, or a list of them with --from")
    result = options.store(db).capture(
        every,
        name=name,
        at=at,
        follow=follow,
        params=params,
        resume=resume,
        watch=progress,
        screenshot=screenshot,
        **rendering,
    )
    status, failed = report(result.notices), sum(row["error"] is not None for row in result)
    stored = counted(len(result) - failed, "snapshot")
    say(f"stored {stored} in {db}" + (f"; {failed:,} failed" if failed else ""))
    return status


@click.command()
@options.required_db
@options.period
@options.output
def snapshots(db: str, scope: Given, output: Given) -> int:
    """List what a store holds, failures too.

    \b
      raq2sql snapshots --db shop.db --since 2026-03-01
    """
    return write_rows(options.store(db).snapshots(**scope), output)


@click.command()
@options.required_db
@click.option("--before", metavar="TIME", help="Remove what was captured before this date or time (UTC).")
@click.option(
    "--older-than",
    "days",
    metavar="DAYS",
    type=click.IntRange(0, 100_000),
    help="The same, counted back from now.",
)
@click.option("--page", metavar="GLOB", help="Remove only from this page, or else from those that match.")
def prune(db: str, before: str | None, days: int | None, page: str | None) -> None:
    """Remove snapshots, and give their space back.

    \b
      raq2sql prune --db shop.db --older-than 365
    """
    from datetime import UTC, datetime, timedelta

    if before is not None and days is not None:
        raise InputError("give --before or --older-than, not both")
    limit = before if days is None else datetime.now(UTC) - timedelta(days)
    pruned = options.store(db).prune(before=limit, page=page)
    removed = counted(pruned.snapshots, "snapshot")
    say(f"removed {removed}: {pruned.bytes_before:,} to {pruned.bytes_after:,} bytes")


@click.command()
@click.argument("folder", metavar="DIR")
@options.required_db
def export(folder: str, db: str) -> None:
    """Write a store's snapshots to a folder, as Parquet.

    \b
      raq2sql export archive/ --db shop.db
    """
    say(f"added {counted(options.store(db).export(folder), 'snapshot')} to {folder}")


@click.command("import")
@click.argument("folder", metavar="DIR")
@options.required_db
def import_(folder: str, db: str) -> None:
    """Merge an exported folder into a store.

    \b
      raq2sql import archive/ --db shop.db
    """
    say(f"added {counted(options.store(db).import_(folder), 'snapshot')} to {db}")
