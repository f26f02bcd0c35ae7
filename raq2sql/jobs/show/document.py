"""One HTML file that needs nothing else, and can load nothing else."""

import html
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from os import PathLike

from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path
from raq2sql.model.wording import printable
from raq2sql.output.files import check_target, replacing
from raq2sql.store.connections import explained

_START = (
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="raq2sql">\n'
)


def escape(text: str) -> str:
    """Make text inert in an element's content, and in an attribute in quotes."""
    return html.escape(printable(text))


def asset(name: str) -> str:
    return files("raq2sql.jobs.show").joinpath(name).read_text("utf-8")


def document(title: str, body: str, css: str = "", script: str = "") -> str:
    """`body` is HTML. Only this style and this script apply, so `style` and `on…` attributes do nothing."""
    css, script = asset("document.css") + css, asset("document.js") + script
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(css)}; script-src {_digest(script)};"
        " base-uri 'none'; form-action 'none'"
    )
    return (
        f"{_START}"
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{css}</style>\n<body>\n{body}\n"
        f'<script type="module">{script}</script>\n</body>\n</html>\n'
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
