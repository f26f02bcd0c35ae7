"""Saved pages: how their bytes reach the browser, and which other files they may show."""

import codecs
import re
from collections.abc import Sequence
from functools import cached_property
from os.path import realpath
from pathlib import Path
from urllib.parse import urlsplit

from raq2sql.capture.markup import XHTML_NAMESPACE, mend_html
from raq2sql.capture.sources import ARCHIVES, DOCUMENTS, Source, file_of
from raq2sql.model.errors import PageError

_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*(multipart/related|text/html)", re.I)
ARCHIVE_TYPE = "multipart/related"
MAX_FILE_BYTES = 64_000_000


def read_page(path: Path) -> tuple[str, bytes] | None:
    """The content type and bytes to give Chromium, or None for a file that it should open by itself."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise PageError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB, which is the limit")
        data = path.read_bytes()
    except OSError as error:
        raise PageError(f"can't read the file: {error.strerror}") from None
    suffix = path.suffix.lower()
    bare = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not bare:
        raise PageError("the file is empty")
    if header := _ARCHIVE.match(bare[:8192]):
        return ARCHIVE_TYPE, _mend_archive(bare, has_parts=header[1].lower() != b"text/html")
    if suffix in ARCHIVES:
        raise PageError("the file is not an MHTML archive: it has no multipart/related or text/html header")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if data.startswith((b"%PDF-", b"\x1f\x8b")) or (not is_wide and b"\0\0" in data[:1024]):
        raise PageError("the file is not HTML or MHTML")
    is_xml = suffix in (".xhtml", ".xht", ".svg") or (suffix == ".xml" and XHTML_NAMESPACE in data[:4096])
    if is_xml or (suffix not in DOCUMENTS and not is_wide and bare[:1] != b"<"):
        return None
    return mend_html(data)


def _mend_archive(data: bytes, has_parts: bool) -> bytes:
    """Chromium shows a blank page, and no error, for an archive with LF line ends or without its end."""
    boundary = re.search(rb'boundary="?([^"\r\n;]+)', data[:8192], re.IGNORECASE)
    if has_parts and not (boundary and b"--" + boundary[1] + b"--" in data):
        raise PageError("the MHTML archive is cut short")
    if not data.partition(b"\n")[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return data.rstrip() + b"\r\n"


class NamedFiles:
    """The files and folders that the user named in one capture, by their real paths."""

    def __init__(self, pages: Sequence[Source]) -> None:
        self.pages = pages

    @cached_property
    def _files(self) -> set[str]:
        return {realpath(page.path) for page in self.pages if page.path}

    @cached_property
    def _folders(self) -> list[Path]:
        return [Path(realpath(folder)) for folder in {page.folder for page in self.pages} if folder]

    def may_show(self, page: Path, url: str) -> bool:
        """A saved page may show the parts saved with it and what was named, but not its other neighbours."""
        if urlsplit(url).hostname != urlsplit(page.as_uri()).hostname or "%00" in url:
            return False
        if file_of(url) == page:
            return True
        file = Path(realpath(file_of(url)))
        if str(file) in self._files:
            return True
        if file.suffix.lower() not in DOCUMENTS | {".svg"}:
            return False
        return any(_steps(file, folder) for folder in self._folders) or _is_part_of(page, file)


def _is_part_of(page: Path, file: Path) -> bool:
    """Browsers name the folder of parts in their own language: page_files, page-Dateien, page.files."""
    steps = _steps(file, Path(realpath(page.parent)))
    return len(steps) > 1 and re.match(rf"{re.escape(page.stem)}(?![^\W_])", steps[0]) is not None


def _steps(file: Path, folder: Path) -> tuple[str, ...]:
    """The names that lead from the folder to the file. There are none if it is outside or hidden."""
    steps = file.relative_to(folder).parts if file.is_relative_to(folder) else ()
    return () if any(step.startswith(".") for step in steps) else steps
