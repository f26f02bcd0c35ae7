"""The pages and the store that the speed benchmark runs on."""

import re
import shutil
from pathlib import Path
from random import Random

import duckdb

from raq2sql import Store

TISSUES = ["bladder:", "blood:", "bone:", "brain:", "eye:", "heart:", "liver:", "lung:", "mouth:", "skin:"]
_WORDS = [
    "alpha",
    "brook",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "grove",
    "haven",
    "inlet",
    "jetty",
    "knoll",
    "larch",
    "marsh",
    "north",
    "oasis",
]
_QUERIED = ("layouts", "elements", "readings")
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


def with_table(html: bytes, seed: int) -> bytes:
    """Few sites have a table like the paper's, so every page gets one."""
    random = Random(seed)
    rows = "".join(
        f"<tr><td>{tissue}</td><td>{random.uniform(1, 9):.2f}</td><td>{random.randrange(99999)}</td></tr>"
        for tissue in TISSUES
    )
    head = "<tr><th>Tissue</th><th>Normalized Expression (%)</th><th>Clones</th></tr>"
    table = f'<table class="expression" style="clear:both">{head}{rows}</table>'.encode()
    ends = [match.start() for match in re.finditer(rb"(?i)</body", html)] or [len(html)]
    return html[: ends[-1]] + table + html[ends[-1] :]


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
        file.write_bytes(with_table(html, number))
    return files


def multiplied(small: Store, path: Path, snapshots: int, tables: tuple[str, ...] = _QUERIED) -> Store:
    """Copy the snapshots up to that many. Each copy is a page of its own, with its own rows of boxes."""
    with duckdb.connect(shutil.copy(small.path, path)) as database:
        database.execute("SET enable_progress_bar = false")
        [(count, step)] = database.execute(
            "SELECT count(*), max(layout_id) - min(layout_id) + 1 FROM snapshots"
        ).fetchall()
        renamed = ", page || '#{0}' AS page, snapshot_id || '-{0}' AS snapshot_id"
        for table in (*tables, "snapshots"):
            database.execute(f"CREATE OR REPLACE TEMP TABLE originals AS FROM {table}")
            changes = f"layout_id + {{0}} * {step} AS layout_id{renamed if table == 'snapshots' else ''}"
            copies = [
                f"SELECT * REPLACE ({changes.format(copy)}) FROM originals"
                for copy in range(1, -(-snapshots // count))
            ]
            database.begin()
            for copy in copies:
                database.execute(f"INSERT INTO {table} {copy}")
            database.commit()
        database.execute("CHECKPOINT")
    return Store(path)
