"""Mend HTML that came with no charset, from a file or a server, where Chromium would misread it."""

import codecs
import re

_COMMENT_OR_SCRIPT = rb"<!--.*?(?:-->|\Z)|<script\b[^>]*(?<!/)>.*?(?:</script|\Z)"
_SELF_CLOSED = re.compile(
    _COMMENT_OR_SCRIPT + rb"""|<([a-z][\w:.-]*+)((?:\s(?:[^<>"']|"[^"]*+"|'[^']*+')*?)?)/>""",
    re.IGNORECASE | re.DOTALL,
)
_VOID = frozenset(b"area base br col embed frame hr img input link meta param source track wbr".split())
# In HTML these take all that follows for their own text.
_SWALLOWING = re.compile(rb"<(title|script|style|textarea|iframe|noscript)(\s[^<>]*)?/>", re.IGNORECASE)
XHTML_NAMESPACE = b"http://www.w3.org/1999/xhtml"


def mend_html(data: bytes) -> tuple[str, bytes]:
    """The content type and the bytes to give Chromium."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode("utf-8-sig")
    is_xml = data[:100].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<?xml")
    if is_xml or (XHTML_NAMESPACE in data[:4096] and _SWALLOWING.search(data)):
        data = _SELF_CLOSED.sub(_with_end_tag, data)
    return "text/html" + missing_charset(data), data


def missing_charset(data: bytes) -> str:
    """Chromium never guesses UTF-8 for a URL, and for a file it looks only at the start.

    Text in another encoding is hardly ever valid UTF-8, so the bytes count for more than a <meta>, which
    stays as it was when a program saves a page as UTF-8.
    """
    head = re.sub(_COMMENT_OR_SCRIPT, b"", data[:1024], flags=re.IGNORECASE | re.DOTALL)
    if data.isascii() or re.search(rb"""<meta\s[^>]*charset\s*=\s*["']?utf-8""", head, re.IGNORECASE):
        return ""
    try:
        data.decode()
    except UnicodeDecodeError:
        return ""
    return "; charset=utf-8"


def _with_end_tag(found: re.Match[bytes]) -> bytes:
    """XHTML's `<title/>` is `<title></title>`, but an HTML parser takes it for `<title>`."""
    name, attributes = found.groups()
    return found[0] if not name or name.lower() in _VOID else b"<%s%s></%s>" % (name, attributes, name)
