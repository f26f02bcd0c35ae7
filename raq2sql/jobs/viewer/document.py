"""One HTML file that needs nothing else, and can load nothing else."""

import html
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from os import PathLike
from typing import Any

import orjson

from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path
from raq2sql.model.wording import printable
from raq2sql.output.files import check_target, replacing
from raq2sql.store.connections import explained

_START = (
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="raq2sql">\n'
)


def as_block(data: Any) -> str:
    """Write JSON that can't end the script element which holds it."""
    return orjson.dumps(data).decode().replace("<", "\\u003c")


def document(title: str, package: str, blocks: Mapping[str, str], is_served: bool = False) -> str:
    """Join the viewer's styles and scripts with a package's, whose `start` function builds the page.

    The script reads `blocks` by their names. Nothing else can run, and only a served page can make requests.
    """
    css, script = _joined(package, ".css"), f"{_joined(package, '.js')}\nstart();"
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(css)}; script-src {_digest(script)};"
        " base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * is_served
    )
    data = "".join(
        f'<script type="application/json" id="{html.escape(name)}">{block}</script>\n'
        for name, block in blocks.items()
    )
    return (
        f"{_START}"
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{html.escape(printable(title))}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>{css}</style>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n{data}"
        f'<script type="module">{script}</script>\n</body>\n</html>\n'
    )


def _joined(package: str, suffix: str) -> str:
    return "\n".join(
        file.read_text("utf-8")
        for folder in (files("raq2sql.jobs.viewer"), files(package))
        for file in sorted(folder.iterdir(), key=lambda each: each.name)
        if file.name.endswith(suffix)
    )


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def check_path(path: str | PathLike[str]) -> None:
    """Pages are HTML too, so a slip of the keys could cost a saved one."""
    with explained(f"can't write {path}"):
        check_target(path)
        if (target := local_path(path)).is_file():
            with target.open("rb") as file:
                if file.read(len(_START)) not in (b"", _START.encode()):
                    hint = "choose another name, or remove it first"
                    raise InputError(f"won't write over {path}: raq2sql did not make it", hint)


def write_document(path: str | PathLike[str], text: str) -> None:
    """The file is written whole or not at all."""
    check_path(path)
    with explained(f"can't write {path}"), replacing(path) as file:
        file.write(text.encode())
