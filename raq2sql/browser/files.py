"""Saved pages: how their bytes reach the browser, and which other files they may show."""

import codecs
import re
from pathlib import Path
from urllib.parse import urlsplit

from raq2sql.browser.sources import ARCHIVES, DOCUMENTS, file_of
from raq2sql.errors import PageError

_DECLARED = re.compile(rb"<meta\s[^>]*charset\s*=|\A\s*<\?xml[^>]*encoding", re.IGNORECASE)
_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE)
ARCHIVE_TYPE = "multipart/related"


def read_page(path: Path) -> tuple[str, bytes] | None:
    """The content type and bytes to give Chromium, or None for a file that it should open by itself."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PageError(f"can't read the file: {error.strerror}") from None
    suffix = path.suffix.lower()
    bare = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not bare:
        raise PageError("the file is empty")
    if _ARCHIVE.match(bare[:8192]):
        return ARCHIVE_TYPE, _mend_archive(bare)
    if suffix in ARCHIVES:
        raise PageError("the file is not an MHTML archive: it has no multipart/related header")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if data.startswith((b"%PDF-", b"\x1f\x8b")) or (not is_wide and b"\0\0" in data[:1024]):
        raise PageError("the file is not HTML or MHTML")
    if suffix in (".xhtml", ".svg") or (suffix not in DOCUMENTS and not is_wide and bare[:1] != b"<"):
        return None
    # Chromium guesses an encoding from the first bytes alone.
    if not data.isascii() and not _DECLARED.search(data) and _is_utf8(data):
        return "text/html; charset=utf-8", data
    return "text/html", data


def _mend_archive(data: bytes) -> bytes:
    """Chromium shows a blank page, and no error, for an archive with LF line ends or without its end."""
    boundary = re.search(rb'boundary="?([^"\r\n;]+)', data[:8192], re.IGNORECASE)
    if not boundary or b"--" + boundary[1] + b"--" not in data:
        raise PageError("the MHTML archive is cut short")
    if not data.partition(b"\n")[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return data.rstrip() + b"\r\n"


def belongs_to(page: Path, url: str) -> bool:
    """Whether a saved page may show this file: itself, or HTML in its own folder or below."""
    if urlsplit(url).netloc != urlsplit(page.as_uri()).netloc or "%00" in url:
        return False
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
