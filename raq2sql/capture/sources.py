"""The pages that a user names: URLs, files, folders and web archives."""

import os
import re
import zlib
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, unquote, urlsplit

from raq2sql.model.addresses import masked
from raq2sql.model.errors import InputError
from raq2sql.model.text_files import read_text

if TYPE_CHECKING:
    from raq2sql.capture.archives import ArchivedPage

ARCHIVES = frozenset({".mhtml", ".mht"})
_WEB_ARCHIVES = (".warc", ".warc.gz", ".wacz", ".har")
DOCUMENTS = frozenset({".html", ".htm", ".xhtml", ".shtml"})
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
# A browser saves the frames and pictures of NAME.html in a folder beside it, named in its own language.
_PARTS_FOLDER = re.compile(
    r"(.*)[-_.](files?|dateien|fichiers|bestanden|archivos|arquivos|ficheiros|fitxers|fitxategiak|filer"
    r"|tiedostot|failid|fails|bylos|pliki|soubory|elemei|datoteke|fajlovi|dosyalar)",
    re.IGNORECASE,
)

Named = str | os.PathLike[str]
Login = tuple[str, str]  # a user and a password
# Given an address, and whether the tab itself goes there, it says why that may not be fetched, or None.
Guard = Callable[[str, bool], Awaitable[str | None]]


@dataclass(frozen=True, slots=True)
class Source:
    page: str  # the URL asked for, masked, or the file's absolute path
    url: str = field(default="", repr=False)  # what the browser is given, with its secrets
    path: Path | None = None
    login: Login | None = field(default=None, repr=False)
    folder: Path | None = field(default=None, compare=False)  # the named folder that it was found in
    guard: Guard | None = field(default=None, compare=False)  # asked before each request and redirect
    found_on: str | None = field(default=None, repr=False)  # the page that led to it, if no user named it
    sends_headers: bool = True  # whether the user's own headers are meant for it
    archived: "ArchivedPage | None" = None

    @property
    def host(self) -> str | None:
        return None if self.path or self.archived else urlsplit(self.url).hostname


def shortened(url: str) -> str:
    """An address for a message, without its parameters."""
    return masked(re.sub(r"[?#].*|;[^/@]*(?=/|$)", "", url))[:200]


def login_in(address: SplitResult) -> Login | None:
    return None if address.username is None else (unquote(address.username), unquote(address.password or ""))


def sources(pages: Named | Source | Iterable[Named | Source]) -> list[Source]:
    """Each page once, in the order given. A folder stands for its pages at any depth, by name."""
    found: list[Source] = []
    for page in [pages] if isinstance(pages, str | os.PathLike | Source) else pages:
        found += [page] if isinstance(page, Source) else _expand(page)
    return list(dict.fromkeys(found))


def read_list(path: Named) -> list[str]:
    """The pages in a file or, for -, standard input. Blank lines and # comments are passed over."""
    lines = (line.strip() for line in read_text(0 if path == "-" else path).splitlines())
    return [re.sub(r'^"(.*)"$', r"\1", line) for line in lines if line and not line.startswith("#")]


def file_of(url: str) -> Path:
    from urllib.request import url2pathname  # slow to import

    parts = urlsplit(url)
    server = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"  # as in \\server\share
    return Path(server + url2pathname(parts.path))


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
        return [page for file in _pages_in(path) for page in _in_file(file, path)]
    if os.path.isfile(path):
        return _in_file(path)
    if os.path.exists(path):
        raise InputError(f"{written} is not a regular file", "save the page to a file first")
    if written.lstrip().startswith("<"):
        raise InputError("a page is a URL, a file or a folder, not HTML text", "save it to a file first")
    written = masked("http://" + re.sub(r"^[^/@]*:[^/]*@", "", written)).removeprefix("http://")
    is_address = re.match(r"(www\.|localhost\b|[\w.-]+(\.(com|org|net|io)\b|\.[a-z]{2,}/|:\d))", written)
    raise InputError(
        f"no such file: {written}", f"for a URL, write https://{written}" if is_address else None
    )


def _in_file(path: Path, folder: Path | None = None) -> list[Source]:
    name = os.fsencode(path).decode(errors="backslashreplace")
    if not (kind := _archive_kind(path)):
        return [Source(name, path.as_uri(), path, folder=folder)]
    from raq2sql.capture.archives import open_archive  # slow to import

    found = []
    for page in open_archive(path, kind).pages():
        url = re.sub(r"^(\w+://)[^/?#]*@", r"\1", page.url)
        found.append(Source(masked(url) or name, url, archived=page))
    if not (found or folder):
        raise InputError(f"the archive {path} has no HTML pages")
    return found


def _archive_kind(path: Path) -> str | None:
    """By what a file holds, since a WARC's name seldom says whether it is compressed."""
    name = path.name.lower()
    with suppress(OSError, zlib.error), path.open("rb") as file:
        head = file.read(4096)
        if head.startswith(b"\x1f\x8b"):
            is_warc = name.endswith(_WEB_ARCHIVES) or zlib.decompressobj(31).decompress(head, 5) == b"WARC/"
            return "gzip" if is_warc else None
        if name.endswith(".wacz") or (
            head.startswith(b"PK") and re.search(rb"archive/|indexes/|datapackage", head)
        ):
            return "wacz"
        if name.endswith(".har") or re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"log"\s*:\s*\{', head):
            return "har"
        if name.endswith(_WEB_ARCHIVES) or head.startswith(b"WARC/"):
            return "warc"
    return None


def _address(url: str) -> Source:
    try:
        parts = urlsplit(url)
        is_valid = bool(parts.hostname) and parts.port != 0 and not re.search(r"\s", parts.hostname or "")
    except ValueError:
        is_valid = False
    if not is_valid:
        # An unescaped / or # in a password ends the host early, so hide all up to the last @.
        raise InputError(f"{masked(re.sub(r'(?<=://).*@', '', url))} is not a valid URL")
    if parts.scheme not in ("http", "https"):
        raise InputError(f"can't capture {masked(url)}: only http, https and file URLs are pages")
    return Source(masked(url), re.sub(r"^(\w+://)[^/?#]*@", r"\1", url), login=login_in(parts))


def _pages_in(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"can't read the folder {error.filename}: {error.strerror}")

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        files = [Path(parent, name) for name in names if not name.startswith(".")]
        pages = [
            file for file in files if file.name.lower().endswith((*DOCUMENTS, *ARCHIVES, *_WEB_ARCHIVES))
        ]
        stems = {page.stem for page in pages}
        parts = {name for name in folders if (match := _PARTS_FOLDER.fullmatch(name)) and match[1] in stems}
        folders[:] = [name for name in folders if not name.startswith(".") and name not in parts]
        found += pages
    if not found:
        raise InputError(f"the folder {folder} has no HTML or MHTML files")
    return sorted(found)
