"""The command that writes a query from example values."""

import json
import os
import re
from typing import Any

import click

from raq2sql.cli import options
from raq2sql.cli.options import Given
from raq2sql.cli.terminal import report, say
from raq2sql.model.errors import InputError
from raq2sql.model.wording import counted, shortened

_ROWS_SHOWN = 5
_WIDEST_SHOWN = 50
_PAIR = re.compile(r"([^=/\\:?]+?)\s*(:?=)(.*)", re.DOTALL)


def _pair(argument: str) -> re.Match[str] | None:
    return None if os.path.exists(argument) else _PAIR.fullmatch(argument)


class _Learn(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """--like takes all the pages that follow it, as a shell's glob gives them."""
        spelt: list[str] = []
        for argument in args:
            follows_a_like = (
                spelt[-2:-1] == ["--like"] and not argument.startswith("-") and not _pair(argument)
            )
            spelt += ["--like", argument] if follows_a_like else [argument]
        return super().parse_args(ctx, spelt)


@click.command(cls=_Learn)
@click.argument("arguments", nargs=-1, metavar="[PAGE FIELD=VALUE...]...")
@click.option("--examples", metavar="FILE", help="Rows with a _page, as run --format jsonl writes them.")
@click.option("--like", metavar="PAGE...", multiple=True, help="More pages of the site, with no values.")
@options.db
@options.rendering
def learn(
    arguments: tuple[str, ...], examples: str | None, like: tuple[str, ...], db: str | None, rendering: Given
) -> int:
    """Print a query that extracts the values you give.

    FIELD=VALUE gives text, FIELD:=12.5 a number, and FIELD:=null says that the page lacks the field. Give
    each field twice to learn a list. Put a value with a $ in single quotes.

    \b
      raq2sql learn kettle.html price='$12.50' weight='3 kg' > product.raq
      raq2sql learn kettle.html price:=12.5 toaster.html price:=30 --like shop/
      raq2sql learn staff.html name=Ada age:=36 name=Alan age:=41
      raq2sql learn --examples rows.jsonl --db shop.db
    """
    from raq2sql.api.learning import learn_from
    from raq2sql.jobs.learn.examples import given_rows

    rows, unlabelled = _rows(arguments)
    if not rows and examples is None:
        raise InputError("there are no values to learn from", "write: raq2sql learn PAGE price='$12.50'")
    given = [each for source in (rows, examples) if source for each in given_rows(source)]
    query = learn_from(given, [*like, *unlabelled], db, **rendering)
    click.echo(query, nl=False)
    _preview(query.rows)
    return report(query.notices)


def _preview(rows: list[dict[str, Any]]) -> None:
    """How many rows the query gives, how many of them lack each field, and the first few."""
    from raq2sql.output.table import table_lines
    from raq2sql.output.values import as_text

    columns = list(rows[0]) if rows else []
    nulls = {name: sum(row[name] in (None, []) for row in rows) for name in columns}
    lacking = "".join(f"; {count:,} with no {name}" for name, count in nulls.items() if count)
    say(f"The query gives {counted(len(rows), 'row')}{lacking}.")
    first = [
        tuple(None if value is None else shortened(as_text(value), _WIDEST_SHOWN) for value in row.values())
        for row in rows[:_ROWS_SHOWN]
    ]
    for line in table_lines(columns, [first]) if first else ():
        say(line)


def _rows(arguments: tuple[str, ...]) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows that the arguments give, and the pages that they give no values for."""
    pages: list[tuple[str, dict[str, list[Any]]]] = []
    for argument in arguments:
        if not (pair := _pair(argument)):
            pages.append((argument, {}))
        elif not pages:
            raise InputError(f"name the page before its values, as in: raq2sql learn PAGE {pair[1]}=...")
        elif pair[1].strip().startswith("_"):
            raise InputError(f"a field's name can't start with _, as {pair[1]} does")
        else:
            pages[-1][1].setdefault(pair[1].strip(), []).append(_value(*pair.groups()))
    rows = []
    for page, fields in pages:
        if len({len(values) for values in fields.values()}) > 1:
            counts = ", ".join(f"{len(values)} of {name}" for name, values in fields.items())
            raise InputError(
                f"each row needs every field, but there are {counts}",
                "where a row lacks one, write FIELD:=null",
            )
        rows += [
            {"_page": page, **dict(zip(fields, row, strict=True))}
            for row in zip(*fields.values(), strict=True)
        ]
    return rows, [page for page, fields in pages if not fields]


def _value(name: str, mark: str, text: str) -> Any:
    if mark == "=":
        if not text.strip():
            hint = f"put a value with a $ in single quotes; if the page lacks it, write {name}:=null"
            raise InputError(f"{name} has no value", hint)
        return text
    try:
        return json.loads(text)
    except ValueError:
        raise InputError(
            f"{name}:= takes a number such as 1299.5, a JSON list, or null", f"for text, write {name}=..."
        ) from None
