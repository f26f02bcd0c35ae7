"""The pages that a user names: URLs, files and folders."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from raq2sql.model.errors import InputError
from raq2sql.model.text_files import read_text

ARCHIVES = frozenset({".mhtml", ".mht"})
DOCUMENTS = frozenset({".html", ".htm", ".xhtml", ".shtml"})
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_CREDENTIALS = re.compile(r"(?<=://)[^\s/?#]*@")

Named = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Source:
    page: str  # the URL asked for, without credentials, or the file's absolute path
    path: Path | None = None
    credentials: tuple[str, str] | None = field(default=None, repr=False)
    folder: Path | None = field(default=None, compare=False)  # the named folder that it was found in

    @property
    def url(self) -> str:
        return self.path.as_uri() if self.path else self.page

    @property
    def host(self) -> str | None:
        return None if self.path else urlsplit(self.page).hostname


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def shortened(url: str) -> str:
    """An address for a message, without the query, where tokens travel."""
    return without_credentials(url).split("?")[0][:200]


def sources(pages: Named | Source | Iterable[Named | Source]) -> list[Source]:
    """Each page once, in the order given. A folder stands for its pages at any depth, by name."""
    found: list[Source] = []
    for page in [pages] if isinstance(pages, str | os.PathLike | Source) else pages:
        found += [page] if isinstance(page, Source) else _expand(page)
    return list(dict.fromkeys(found))


def read_list(path: Named) -> list[str]:
    """The pages in a file, one a line. Blank lines and lines that start with # are passed over."""
    lines = (line.strip() for line in read_text(path).splitlines())
    return [re.sub(r'^"(.*)"$', r"\1", line) for line in lines if line and not line.startswith("#")]


def file_of(url: str) -> Path:
    from urllib.request import url2pathname  # slow to import

    return Path(url2pathname(urlsplit(url).path))


def _expand(page: Named) -> list[Source]:
    if not isinstance(page, str | os.PathLike):
        raise InputError(f"a page is a URL, a file or a folder, not {type(page).__name__}")
    if isinstance(page, str) and (scheme := _SCHEME.match(page.strip())):
        if scheme[1].lower() != "file":
            return [_address(page.strip())]
        page = file_of(page.strip())
    written = os.fspath(page)
    if not written:
        raise InputError("a page's name is empty")
    path = Path(os.path.abspath(os.path.expanduser(written)))
    if os.path.isdir(path):
        return [_file(file, path) for file in _pages_in(path)]
    if os.path.isfile(path):
        return [_file(path)]
    if os.path.exists(path):
        raise InputError(f"{written} is not a regular file", "save the page to a file first")
    if written.lstrip().startswith("<"):
        raise InputError("a page is a URL, a file or a folder, not HTML text", "save it to a file first")
    written = re.sub(r"^[^/@]*:[^/]*@", "", written)
    is_address = re.match(r"(www\.|localhost\b|[\w.-]+(\.(com|org|net|io)\b|\.[a-z]{2,}/|:\d))", written)
    raise InputError(
        f"no such file: {written}", f"for a URL, write https://{written}" if is_address else None
    )


def _file(path: Path, folder: Path | None = None) -> Source:
    return Source(os.fsencode(path).decode(errors="backslashreplace"), path, folder=folder)


def _address(url: str) -> Source:
    page = re.sub(r"(?<=://)[^/?#]*@", "", url, count=1)
    try:
        parts = urlsplit(url)
        is_valid = bool(parts.hostname) and parts.port != 0 and not re.search(r"\s", parts.hostname or "")
    except ValueError:
        is_valid = False
    if not is_valid:
        # An unescaped / or # in a password ends the host early, so hide all up to the last @.
        raise InputError(f"{re.sub(r'(?<=://).*@', '', url)} is not a valid URL")
    if parts.scheme not in ("http", "https"):
        raise InputError(f"can't capture {page}: only http, https and file URLs are pages")
    if parts.username is None:
        return Source(page)
    return Source(page, credentials=(unquote(parts.username), unquote(parts.password or "")))


def _pages_in(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"can't read the folder {error.filename}: {error.strerror}")

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        files = [Path(parent, name) for name in names if not name.startswith(".")]
        pages = [file for file in files if file.suffix.lower() in DOCUMENTS | ARCHIVES]
        # A browser saves a page's frames and pictures in a folder beside it; those are not pages.
        parts = {f"{page.stem}_files" for page in pages}
        folders[:] = [name for name in folders if not name.startswith(".") and name not in parts]
        found += pages
    if not found:
        raise InputError(f"the folder {folder} has no HTML or MHTML files")
    return sorted(found)
