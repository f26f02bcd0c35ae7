"""The records of a WARC file. After damage, reading goes on at the next record."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import IO, Any

from warcio.digestverifyingreader import DigestChecker, DigestVerifyingReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from raq2sql.capture.archives.records import CUT_SHORT, Record, request_key, seconds_of

GZIP = b"\x1f\x8b\x08"
_VERSION = b"WARC/"
_CHUNK = 2**16
_LOADER = ArcWarcRecordLoader(verify_http=False)
logging.getLogger("warcio").addHandler(logging.NullHandler())  # it would print addresses unmasked


def gunzip(packed: IO[bytes], plain: IO[bytes]) -> None:
    """A gzip member may be one record or all. What a damaged one gave is cut short, so that it is noticed."""
    start: int | None = 0
    while start is not None:
        packed.seek(start)
        inflater, written = zlib.decompressobj(zlib.MAX_WBITS | 16), plain.tell()
        with suppress(zlib.error):
            while not inflater.eof and (data := inflater.unconsumed_tail or packed.read(_CHUNK // 8)):
                # A call that fails gives nothing, so the headers, which name the page, come in small steps.
                plain.write(inflater.decompress(data, 64 if plain.tell() - written < 1024 else _CHUNK))
        if inflater.eof:
            start = packed.tell() - len(inflater.unused_data)
        elif packed.seek(start) == start and not packed.read(_CHUNK).strip(b"\0\r\n"):
            return
        else:
            plain.seek(max(written, plain.tell() - 8))
            plain.write(b"\0damaged\r\n")
            start = _find(packed, GZIP, start + 1)


def read_warc(file: IO[bytes]) -> Iterator[Record]:
    """The responses. Each one's request stands just before or after it."""
    response: Record | None = None
    request: Record | None = None
    for kind, record in _every_record(file):
        if kind == "request":
            request = record
        else:
            yield from [response] if response else ()
            response = record
        if request and response and request.url == response.url:
            response.request, response.is_part = request.request, request.is_part
            yield response
            request = response = None
    yield from [response] if response else ()


def _every_record(file: IO[bytes]) -> Iterator[tuple[str, Record]]:
    start: int | None = 0
    while start is not None:
        file.seek(start)
        record, kind = Record(), None
        try:
            parsed = _LOADER.parse_record_stream(file, None, "warc", no_record_parse=True)
            kind = parsed.rec_type
            _fill(record, parsed, file)
            following = _next_start(file)
        except (ArchiveLoadFailed, EOFError, ValueError, IndexError):
            record.damage = f"the record at byte {start:,} is damaged"
            following = _find(file, _VERSION + b"1.", start + 1)
        start = following
        if kind == "request" and record.damage:
            continue
        is_web = record.url.startswith(("http://", "https://"))
        if kind in ("request", "response", "revisit", "resource") and is_web:
            yield kind, record
        elif record.damage and kind not in ("warcinfo", "metadata"):
            yield "damage", Record(damage=record.damage)


def _fill(record: Record, parsed: Any, file: IO[bytes]) -> None:
    field, kind, checker = parsed.rec_headers.get_header, parsed.rec_type, DigestChecker()
    # Writers disagree on what the digest of a payload covers, but not on that of a block.
    block = DigestVerifyingReader(file, parsed.length or 0, checker, block_digest=field("WARC-Block-Digest"))
    end = file.tell() + int(field("Content-Length", ""))
    record.time = seconds_of(field("WARC-Date", ""))
    record.url = field("WARC-Target-URI", "")
    http = _LOADER.load_http_headers(kind, record.url, block, parsed.length)
    if http:
        record.headers = [[name.lower(), value] for name, value in http.headers]
        record.status = 0 if kind == "request" else int(http.get_statuscode())
    elif kind == "resource":
        record.status, record.headers = 200, [["content-type", parsed.content_type or ""]]
    record.start, record.length = file.tell(), end - file.tell()
    digest = blake2b(first := block.read(16 * _CHUNK), digest_size=16)
    while chunk := block.read(_CHUNK):
        digest.update(chunk)
    record.digest = digest.hexdigest()
    if file.tell() != end or any(fault.startswith("block") for fault in checker.problems):
        raise ValueError

    payload = field("WARC-Payload-Digest", "").rpartition(":")[2]  # one writer has sha256 and sha-256
    if kind == "request" and http:
        record.request = request_key(http.protocol, first)
        is_page = record.header("sec-fetch-dest") in ("", "document")
        record.is_part = not is_page or record.header("x-requested-with") == "xmlhttprequest"
    elif kind == "revisit" or record.status == 304:
        names = [field("WARC-Refers-To"), payload if kind == "revisit" else None]
        if date := field("WARC-Refers-To-Date"):
            names.append(f"{field('WARC-Refers-To-Target-URI', record.url).strip('<>')} {seconds_of(date)}")
        record.original = [name for name in names if name]
    else:
        names = [field("WARC-Record-ID"), payload, f"{record.url} {record.time}"]
        record.names = [name for name in names if name]
        promised = record.header("content-length")
        is_short = promised.isdecimal() and int(promised) > record.length and record.status == 200
        is_encoded = record.header("transfer-encoding") or record.header("content-encoding")
        if field("WARC-Truncated") or field("WARC-Segment-Number") or (is_short and not is_encoded):
            record.damage = CUT_SHORT


def _next_start(file: IO[bytes]) -> int | None:
    """Blank lines end a record. Anything else there means that its length was wrong."""
    end, ahead = file.tell(), file.read(64)
    rest = ahead.lstrip(b"\r\n")
    if rest and not rest.startswith(_VERSION) and not ahead.startswith(b"\r\n\r\n"):
        raise ValueError
    return end + len(ahead) - len(rest) if rest else None


def _find(file: IO[bytes], sought: bytes, start: int) -> int | None:
    while file.seek(start) == start and len(chunk := file.read(_CHUNK)) >= len(sought):
        if (found := chunk.find(sought)) >= 0:
            return start + found
        start += len(chunk) - len(sought) + 1
    return None
