"""The command that opens the studio."""

import shlex
from collections.abc import Iterator

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import report, say
from raq2sql.model.errors import InputError


@click.command()
@click.argument("pages", nargs=-1, metavar="[FILE.raq] [PAGE]...")
@options.db
@options.scope
@options.params
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any that is free."
)
@click.option("--no-open", is_flag=True, help="Only print the address, and start no browser.")
@options.rendering
def studio(
    pages: tuple[str, ...],
    db: str | None,
    scope: Given,
    params: Given,
    port: int,
    no_open: bool,
    rendering: Given,
) -> None:
    """Write a query by pointing at values, in your browser.

    FILE.raq is opened if it exists, and is where the query is saved.

    \b
      raq2sql studio https://example.com/kettle
      raq2sql studio product.raq --db shop.db
    """
    import threading
    import webbrowser

    from raq2sql.jobs.studio.query_file import QueryFile
    from raq2sql.jobs.studio.server import Server
    from raq2sql.jobs.studio.session import Session
    from raq2sql.model.addresses import masked_message

    named = [each for each in pages if each.lower().endswith(".raq") and "://" not in each]
    if named[1:]:
        raise InputError("the studio opens one query at a time")
    pages = tuple(each for each in pages if each not in named)
    file = QueryFile(next(iter(named), None))
    target = options.target(pages, db, scope, {**rendering, "screenshot": True} if pages else rendering)
    command = shlex.join(map(masked_message, ["raq2sql", "run", file.name, *pages, *_options_for_run()]))
    session = Session(target, file, params, command)
    server = Server(session, port)
    report(session.notices)
    click.echo(server.address)
    say("The studio is at that address. Press Ctrl-C to end it.")
    if not no_open:  # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.serve_forever()


def _options_for_run() -> Iterator[str]:
    """Spell out the options that were given, less the studio's own and the values of headers."""
    context = click.get_current_context()
    for option in context.command.params:
        name, flag = option.name or "", option.opts[-1]
        is_given = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if not is_given or name in ("pages", "port", "no_open"):
            continue
        match context.params[name]:
            case bool():
                yield flag
            case dict() as pairs:
                for key, value in pairs.items():
                    yield from (flag, f"{key}: …" if name == "headers" else f"{key}={value}")
            case (int() as width, int() as height):
                yield from (flag, f"{width}x{height}")
            case given:
                for each in given if isinstance(given, tuple) else [given]:
                    yield from (flag, str(each))
