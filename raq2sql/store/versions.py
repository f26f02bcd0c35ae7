"""Versions that are worked out from the source, so that nobody can forget to raise one."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from glob import glob
from hashlib import blake2b
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
RULES = ("reading/**/*.py", "store/derived.sql")

_IMPORT = re.compile(rb"from raq2sql\.([\w.]+) import (\([^)]*|.*)")
_COMMENTS = {"py": re.compile(rb"\n\s*#.*"), "sql": re.compile(rb"\n\s*--.*")}


def _sources(patterns: Iterable[str]) -> dict[str, bytes]:
    """The package's files that match, and those that they import from it, with their content."""
    found: dict[str, bytes] = {}
    pending = {
        name.replace(os.sep, "/")
        for each in patterns
        for name in glob(each, root_dir=PACKAGE, recursive=True)
    }
    while pending:
        name = pending.pop()
        with suppress(FileNotFoundError), open(os.path.join(PACKAGE, name), "rb") as file:
            found[name] = file.read()
            for module, imported in _IMPORT.findall(found[name]):
                path = module.decode().replace(".", "/")
                if os.path.isdir(os.path.join(PACKAGE, path)):
                    pending |= {f"{path}/{each}.py" for each in re.findall(r"\w+", imported.decode())}
                else:
                    pending.add(f"{path}.py")
        pending -= found.keys()
    return found


@cache
def source_version(*patterns: str) -> str:
    """A hash of those files, apart from their line ends and their lines of comment."""
    version = blake2b(digest_size=8)
    for name, source in sorted(_sources(patterns).items()):
        lines = b"\n" + source.replace(b"\r", b"")
        version.update(_COMMENTS[name.rpartition(".")[2]].sub(b"", lines).rstrip())
    return version.hexdigest()


def rules_version() -> str:
    return source_version(*RULES)


def views_version() -> str:
    return source_version("store/views.sql")
