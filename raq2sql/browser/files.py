"""Saved pages: how their bytes reach the browser, and which other files they may show."""

import codecs
import re
from pathlib import Path

from raq2sql.browser.sources import ARCHIVES, DOCUMENTS, file_of
from raq2sql.errors import PageError

_DECLARED = re.compile(rb"<meta\s[^>]*charset\s*=|\A\s*<\?xml[^>]*encoding", re.IGNORECASE)
_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE)
ARCHIVE_TYPE = "multipart/related"


def mended(path: Path) -> tuple[str, bytes] | None:
    """The content type and bytes to serve in place of a file that Chromium would misread."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PageError(f"can't read the file: {error.strerror}") from None
    suffix = path.suffix.lower()
    bare = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not bare:
        raise PageError("the file is empty")
    if _ARCHIVE.match(bare[:8192]):
        if not bare.partition(b"\n")[0].endswith(b"\r"):
            return ARCHIVE_TYPE, re.sub(rb"\r?\n", b"\r\n", bare)
        return None if suffix in ARCHIVES and bare == data else (ARCHIVE_TYPE, bare)
    if suffix in ARCHIVES:
        raise PageError("the file is not an MHTML archive: it has no multipart/related header")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_wide and (b"\0\0" in data[:1024] or data.startswith((b"%PDF-", b"\x1f\x8b"))):
        raise PageError("the file is not HTML or MHTML")
    if suffix in (".xhtml", ".svg") or (suffix not in DOCUMENTS and not is_wide and bare[:1] != b"<"):
        return None
    # Chromium guesses an encoding from the first bytes alone.
    if not data.isascii() and bare[:1] == data.lstrip()[:1] and not _DECLARED.search(data) and _is_utf8(data):
        return "text/html; charset=utf-8", data
    return None if suffix in (".html", ".htm") else ("text/html", data)


def belongs_to(page: Path, url: str) -> bool:
    """Whether a saved page may show this file: itself, or HTML in its own folder or below."""
    file, folder = file_of(url).resolve(), page.resolve().parent
    if file == page.resolve():
        return True
    return (
        file.suffix.lower() in DOCUMENTS | {".svg"}
        and file.is_relative_to(folder)
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
