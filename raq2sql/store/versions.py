"""Versions that are worked out from the source, so that nobody can forget to raise one."""

import re
from functools import cache
from hashlib import blake2b
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
RULES = ("reading/**/*.py", "store/derived.sql")

_IMPORT = re.compile(rb"from raq2sql\.([\w.]+) import (\([^)]*|.*)")


def sources(*patterns: str) -> dict[Path, bytes]:
    """The package's files that match, and those that they import from it, with their content."""
    found: dict[Path, bytes] = {}
    pending = [file for pattern in patterns for file in PACKAGE.glob(pattern)]
    while pending:
        if (file := pending.pop()) not in found and file.is_file():
            found[file] = file.read_bytes()
            for module, names in _IMPORT.findall(found[file]):
                path = PACKAGE / module.decode().replace(".", "/")
                if path.is_dir():
                    pending += [path / f"{name}.py" for name in re.findall(r"\w+", names.decode())]
                else:
                    pending.append(path.with_suffix(".py"))
    return found


@cache
def source_version(*patterns: str) -> str:
    """A hash of those files, apart from their line ends, empty lines and lines of comment."""
    version = blake2b(digest_size=8)
    found = sources(*patterns)
    for file in sorted(found, key=Path.as_posix):
        comment = b"--" if file.suffix == ".sql" else b"#"
        lines = [line for line in found[file].splitlines() if line and not line.lstrip().startswith(comment)]
        version.update(b"\n".join(lines))
    return version.hexdigest()


def rules_version() -> str:
    return source_version(*RULES)


def views_version() -> str:
    return source_version("store/views.sql")
