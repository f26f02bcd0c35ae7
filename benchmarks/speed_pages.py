"""The pages and the store that the speed benchmark runs on."""

import re
import shutil
from collections.abc import Collection, Mapping
from itertools import product
from pathlib import Path
from random import Random

import duckdb

from raq2sql import Store

TISSUES = ["bladder:", "blood:", "bone:", "brain:", "eye:", "heart:", "liver:", "lung:", "mouth:", "skin:"]
_WORDS = "alpha brook cedar delta ember fjord grove haven inlet jetty knoll larch marsh north".split()  # noqa: SIM905
_LABELS = ("Maker", "Model", "Weight", "Price", "Stock code", "Colour")


def generated_page(seed: int) -> bytes:
    """A shop's page of about 1,000 boxes."""
    random = Random(seed)

    def words(count: int) -> str:
        return " ".join(random.choices(_WORDS, k=count))

    def card() -> str:
        link = f'<a class="link" href="/item/{random.randrange(10**6)}"><span>{words(3)}</span></a>'
        return (
            f'<div class="card"><div class="body"><h3>{link}</h3><p class="blurb">{words(12)}</p></div></div>'
        )

    menu = "".join(f'<li class="entry"><a href="/c/{n}"><span>{words(2)}</span></a></li>' for n in range(120))
    facts = "".join(
        f"<tr><th>{label}</th><td>{words(1)} {random.randrange(999)}</td></tr>" for label in _LABELS
    )
    return (
        "<!doctype html><meta charset=utf-8><style>.card{float:left;width:230px;height:150px}"
        f"nav{{float:left;width:220px}}main{{margin-left:240px}}</style><body><nav><ul>{menu}</ul></nav><main>"
        f'<h1>{words(4)}</h1><table class="facts">{facts}</table>'
        f"{''.join(card() for _ in range(100))}</main></body>"
    ).encode()


def with_table_and_cards(html: bytes, seed: int) -> bytes:
    """Every page gets a table like the paper's and a list of cards, so all sites run the same queries."""
    random = Random(seed)
    rows = "".join(
        f"<tr><td>{tissue}</td><td>{random.uniform(1, 9):.2f}</td><td>{random.randrange(99999)}</td></tr>"
        for tissue in TISSUES
    )
    head = "<tr><th>Tissue</th><th>Normalized Expression (%)</th><th>Clones</th></tr>"
    cards = "".join(
        f'<li><a href="https://shop.example/item/{random.randrange(10**6)}">'
        f"{' '.join(random.sample(_WORDS, 3))}</a>"
        f"<p><b>Ships from:</b> {random.choice(_WORDS)}</p></li>"
        for _ in range(10)
    )
    table = f'<table class="expression" style="clear:both">{head}{rows}</table>'
    added = f'{table}<h2>Also bought</h2><ul class="also">{cards}</ul>'.encode()
    ends = [match.start() for match in re.finditer(rb"(?i)</body", html)] or [len(html)]
    return html[: ends[-1]] + added + html[ends[-1] :]


def write_pages(source: Path | None, folder: Path, most: int = 100) -> list[Path]:
    if source is None:
        pages = [generated_page(seed) for seed in range(most)]
    else:
        pages = [file.read_bytes() for file in sorted(source.glob("*.htm*"))[:most]]
    if not pages:
        raise SystemExit(f"there are no HTML files in {source}")
    folder.mkdir()
    files = [folder / f"{number:04}.html" for number in range(len(pages))]
    for number, (file, html) in enumerate(zip(files, pages, strict=True)):
        file.write_bytes(with_table_and_cards(html, number))
    return files


def multiplied(
    small: Store, path: Path, snapshots: int, columns: Mapping[str, Collection[str] | None], days: int = 1
) -> Store:
    """Copy the snapshots up to that many, each with rows of its own in these tables.

    A table keeps only the columns named, if any are: others take long to write, and a query skips them.
    With `days`, the same pages come again on each day, and each day is written to the file before the next.
    """
    with duckdb.connect(shutil.copy(small.path, path)) as database:
        database.execute("SET enable_progress_bar = false")
        [(count, step)] = database.execute("SELECT count(*), max(layout_id) FROM snapshots").fetchall()
        for table, kept in {**columns, "snapshots": None}.items():
            for name in {*database.table(table).columns} - {*kept} if kept else ():
                database.execute(f'ALTER TABLE {table} DROP COLUMN "{name}"')
            database.execute(f"CREATE TEMP TABLE first_{table} AS FROM {table}")
        daily = -(-snapshots // count // days)

        def copy_of(table: str, copy: int) -> str:
            changes = f"layout_id + {copy * step} AS layout_id"
            if table == "snapshots":
                changes += f", page || '{f'#{copy % daily}' if copy % daily else ''}' AS page"
                changes += f", snapshot_id || '-{copy}' AS snapshot_id"
                changes += f", captured_at + INTERVAL {copy // daily} DAY AS captured_at"
            return f"SELECT * REPLACE ({changes}) FROM first_{table}"

        for day in range(days):
            copies = range(max(day * daily, 1), (day + 1) * daily)
            for table, start in product([*columns, "snapshots"], range(0, len(copies), 100)):
                rows = " UNION ALL ".join(copy_of(table, copy) for copy in copies[start : start + 100])
                database.execute(f"INSERT INTO {table} {rows}")
            database.execute("CHECKPOINT")
    return Store(path)
