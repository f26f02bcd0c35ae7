"""Options that several commands share. Each group reaches its command as one argument."""

import re
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from raq2sql.cli.terminal import progress
from raq2sql.model.errors import InputError

if TYPE_CHECKING:
    from raq2sql.api.store import Store
    from raq2sql.engine.targets import Target

Command = Callable[..., Any]
Given = dict[str, Any]


def _group(argument: str, **options: tuple[str, dict[str, Any]]) -> Callable[[Command], Command]:
    """The argument is a dict of the options that were given."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**values: Any) -> Any:
            mine = {name: values.pop(name) for name in options}
            given = {name: value for name, value in mine.items() if value not in (None, (), {})}
            return command(**values, **{argument: given})

        decorated: Command = gathered
        for name, (flags, settings) in reversed(options.items()):
            decorated = click.option(*flags.split(), name, **{"default": None, **settings})(decorated)
        return decorated

    return decorate


def pairs(separator: str) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], dict[str, str]]:
    def split(_: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
        found: dict[str, str] = {}
        for each in given:
            name, mark, value = each.partition(separator)
            if not (mark and name.strip()):
                raise click.BadParameter(f"write each as {parameter.metavar}")
            if name.strip() in found:
                raise click.BadParameter(f"{name.strip()} is given twice")
            found[name.strip()] = value.strip() if separator == ":" else value
        return found

    return split


def _viewport(_: click.Context, __: click.Parameter, given: str | None) -> tuple[int, int] | None:
    if given is None:
        return None
    if not (size := re.fullmatch(r"\s*(\d{1,6})\s*[xX×,]\s*(\d{1,6})\s*", given)):
        raise click.BadParameter("write the width and height, as in 1280x800")
    return int(size[1]), int(size[2])


def _flag(flags: str, help: str, value: bool = True) -> tuple[str, dict[str, Any]]:
    return flags, {"help": help, "is_flag": True, "flag_value": value}


def _value(flags: str, metavar: str, help: str, **settings: Any) -> tuple[str, dict[str, Any]]:
    return flags, {"metavar": metavar, "help": help, **settings}


_FORMATS = click.Choice(["table", "csv", "json", "jsonl", "parquet"], case_sensitive=False)
_PERIOD = {
    "page": _value("--page", "GLOB", "Only pages that match."),
    "since": _value("--since", "TIME", "Only snapshots from this date or time on (UTC)."),
    "until": _value("--until", "TIME", "Only snapshots up to this date or time (UTC)."),
}

query = click.argument("query")
pages = click.argument("pages", nargs=-1, metavar="[PAGE]...")
db = click.option("--db", metavar="FILE", help="A store, or a folder made by export.")
required_db = click.option("--db", metavar="FILE", required=True, help="The store.")
params = click.option(
    "--param", "params", metavar="NAME=VALUE", multiple=True, callback=pairs("="), help="A value for $NAME."
)
period = _group("scope", **_PERIOD)
scope = _group("scope", all=_flag("--all", "Every snapshot, not only each page's latest."), **_PERIOD)
output = _group(
    "output",
    format=("--format", {"type": _FORMATS, "help": "Default: as the file's name says, else table."}),
    path=_value("-o --output", "FILE", "Write to a file."),
)
rendering = _group(
    "rendering",
    online=_flag("--online", "Let local files load from the network."),
    wait_for=_value("--wait-for", "SELECTOR", "Wait until this shows."),
    click=_value("--click", "SELECTOR", "Click this first. Repeatable.", multiple=True),
    hide=_value("--hide", "SELECTOR", "Hide this first. Repeatable.", multiple=True),
    scroll=_flag("--scroll", "Scroll until nothing more loads."),
    expand=_flag("--expand", "Open closed sections and 'Show more' first."),
    paginate=_flag("--paginate", "Read a list to its end, through its next pages."),
    next=_value("--next", "SELECTOR", "The control that leads to the next page."),
    max_pages=_value("--max-pages", "N", "The most pages of one list. Default: 100.", type=int),
    allow_sites=_value(
        "--allow-site", "SITE", "Let a page lead to this site too. Repeatable.", multiple=True
    ),
    viewport=_value("--viewport", "WxH", "The window's size.", callback=_viewport),
    js=_flag("--no-js", "Run none of the page's scripts.", value=False),
    headers=_value(
        "--header",
        "'NAME: VALUE'",
        "Send to the page's own host. Repeatable.",
        multiple=True,
        callback=pairs(":"),
    ),
    user_agent=_value("--user-agent", "TEXT", "The browser's name for itself."),
    storage_state=_value("--storage-state", "FILE", "A login saved by Playwright."),
    proxy=_value("--proxy", "URL", "Such as http://USER:PASSWORD@HOST:PORT."),
    locale=_value("--locale", "TAG", "Such as de-DE."),
    timezone=_value("--timezone", "ZONE", "Such as Europe/Berlin."),
    timeout=_value("--timeout", "SECONDS", "For each page.", type=float),
    retries=_value("--retries", "N", "After a failure that may pass.", type=int),
    tabs=_value("--tabs", "N", "Pages at once.", type=int),
    per_host=_value("--per-host", "N", "Pages at once from one host.", type=int),
)


def query_and_target(command: Command) -> Command:
    """A query with its parameters, and the pages or the snapshots to run it on."""
    return query(pages(db(scope(params(command)))))


def store(db: str) -> "Store":
    from raq2sql.api.store import Store

    return Store(db, warn=False)


def target(pages: tuple[str, ...], db: str | None, scope: Given, rendering: Given) -> "Target":
    """The store or the pages, whichever was given."""
    from raq2sql.engine import targets
    from raq2sql.model.scope import Scope

    if bool(pages) == (db is not None):
        raise InputError(
            "give either pages to render, or --db with a store", "to pick pages of a store, use --page GLOB"
        )
    if db is not None:
        if rendering:
            raise InputError(
                "options for rendering have no effect on stored snapshots", "give them to capture"
            )
        return targets.stored(db, Scope.of(**scope))
    if scope:
        raise InputError(f"--{next(iter(scope))} picks among stored snapshots, so it needs --db")
    return targets.rendered(pages, progress, **rendering)
