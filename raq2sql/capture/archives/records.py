"""One response in a web archive, whatever the format, and its body."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import blake2b
from io import BytesIO

import pyarrow
from warcio.bufferedreaders import ChunkedDataReader

from raq2sql.model.errors import PageError

_CODECS = {"gzip": "gzip", "x-gzip": "gzip", "br": "brotli", "zstd": "zstd"}
LARGEST_BODY = 64_000_000
CUT_SHORT = "the archive has only the start of the response"


@dataclass
class Record:
    url: str = ""  # empty if damage hides it
    time: float = 0  # in seconds since 1970
    status: int = 0
    headers: list[list[str]] = field(default_factory=list)  # names in lower case, and values
    start: int = 0  # of the body, in the file of bodies
    length: int = 0
    digest: str = ""  # of the body
    request: str = "GET"  # as `request_key` gives it
    is_part: bool = False  # it was asked for by a page, as a frame or as data
    names: list[str] = field(default_factory=list)  # by which a revisit may refer to it
    original: list[str] | None = None  # for a revisit, the names of the record that has its body
    damage: str | None = None

    def header(self, name: str) -> str:
        return ", ".join(value for each, value in self.headers if each == name).lower()


def request_key(method: str, body: bytes) -> str:
    """Requests to one address, as in GraphQL, may differ only in what they send."""
    return f"{method} {blake2b(body, digest_size=8).hexdigest()}" if body else method


def seconds_of(date: str) -> float:
    moment = datetime.fromisoformat(date)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def decoded(record: Record, body: bytes) -> bytes:
    """Without its transfer and content encodings."""
    if "chunked" in record.header("transfer-encoding") and re.match(rb"[\da-fA-F]+(;.*)?\r\n", body):
        if not re.search(rb"(^|\n)0+\r\n", body[-1024:]):
            raise PageError(CUT_SHORT)
        body = ChunkedDataReader(BytesIO(body)).read()
    for encoding in reversed(record.header("content-encoding").replace(",", " ").split()):
        try:
            body = _decompressed(body, encoding)
        except (OSError, zlib.error):
            # Archivers that work in a browser keep the header, but have only the decoded body.
            try:
                body.decode()
            except UnicodeDecodeError:
                if _CODECS.get(encoding) != "gzip" or body.startswith(b"\x1f\x8b"):
                    raise PageError(f"the record's {encoding} encoding is damaged") from None
    if len(body) > LARGEST_BODY:
        raise too_large()
    return body


def too_large() -> PageError:
    return PageError(f"the record is larger than {LARGEST_BODY // 10**6} MB, which is the limit")


def _decompressed(body: bytes, encoding: str) -> bytes:
    if encoding in _CODECS:
        stream = pyarrow.CompressedInputStream(pyarrow.BufferReader(body), _CODECS[encoding])
        return bytes(stream.read(LARGEST_BODY + 1))
    if encoding != "deflate":
        return body
    for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):  # servers send it with and without zlib's header
        with suppress(zlib.error):
            inflater = zlib.decompressobj(window)
            data = inflater.decompress(body, LARGEST_BODY + 1)
            if inflater.eof or inflater.unconsumed_tail:
                return data
    raise zlib.error
