"""WARC, WACZ and HAR files: the pages in one, and its answers to their requests.

An archive is read once, as a stream, into an index on disk.
"""

import re
import shutil
import struct
import weakref
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from tempfile import mkdtemp
from typing import IO
from urllib.parse import unquote_to_bytes, urlsplit
from zipfile import BadZipFile, ZipFile

import orjson

from raq2sql.capture.archives.har import read_har
from raq2sql.capture.archives.records import LARGEST_BODY, Record, decoded, too_large
from raq2sql.capture.archives.warc import GZIP, gunzip, read_warc
from raq2sql.model.errors import InputError, PageError

_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_ENTRY = struct.Struct("8sdq")  # of the index: a key's digest, a record's time, and its place in `records`
# A script makes these up anew on each visit, to get past caches.
_CACHE_BUSTER = re.compile(r"(_|cb|nocache|cachebuster|rnd|rand)=[\d.]{8,}")


@dataclass(frozen=True, slots=True)
class ArchivedPage:
    """Equal for the same response at the same time, whichever file holds it."""

    url: str  # empty for damage that hides which page it was
    time: float
    digest: str
    archive: "Archive" = field(compare=False)
    place: int = field(compare=False)

    @property
    def captured_at(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC).replace(tzinfo=None)

    def check(self) -> None:
        """Raises PageError if its own record can't be read."""
        self.archive.response(self.place)

    def snapshot_id(self, page: str, at: datetime, has_failed: bool = False) -> str:
        """The same in every capture, so that a store keeps it once. A failure comes before a success."""
        digest = blake2b(repr((page, self.url, self.time, self.digest)).encode(), digest_size=6).hexdigest()
        return f"{max(round(at.replace(tzinfo=UTC).timestamp() * 1000), 0):011x}{not has_failed:d}{digest}"


class Archive:
    def __init__(self, path: Path, kind: str) -> None:
        self._folder = Path(mkdtemp(prefix="raq2sql-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._bodies = path if kind == "warc" else self._folder / "bodies"
        self._records = self._folder / "records"
        try:
            self._modified = path.stat().st_mtime
            with path.open("rb") as file, self._records.open("wb") as records:
                for record in self._read(file, kind):
                    for key in (_address_key(record.url, record.request), *record.names):
                        bucket, digest = self._bucket(key)
                        with bucket.open("ab") as entries:
                            entries.write(_ENTRY.pack(digest, record.time, records.tell()))
                    records.write(orjson.dumps(record) + b"\n")
        except (OSError, BadZipFile) as error:
            raise InputError(f"can't read {path}: {getattr(error, 'strerror', None) or error}") from None

    def pages(self) -> Iterator[ArchivedPage]:
        """Each HTML page that was served, and each damaged record that may have been one."""
        place = 0
        with self._records.open("rb") as records:
            for line in records:
                record = Record(**orjson.loads(line))
                if self._is_page(record, place):
                    digest = record.damage or record.digest
                    yield ArchivedPage(record.url, record.time or self._modified, digest, self, place)
                place += len(line)

    def nearest(self, url: str, request: str, page: ArchivedPage) -> list[int]:
        """The places of the answers to a request, from the nearest in time to the page."""
        found = self._look_up(_address_key(url, request))
        # Dates are often whole seconds, and what a page asked for was written after it.
        found.sort(
            key=lambda each: (abs(each[0] - page.time), each[1] < page.place, abs(each[1] - page.place))
        )
        return [place for _, place in found]

    def response(self, place: int) -> tuple[Record, bytes]:
        record = self._resolved(self._record(place), place)
        if record.damage:
            raise PageError(record.damage)
        if record.length > LARGEST_BODY:
            raise too_large()
        with self._bodies.open("rb") as bodies:
            bodies.seek(record.start)
            return record, decoded(record, bodies.read(record.length))

    def _read(self, file: IO[bytes], kind: str) -> Iterator[Record]:
        if kind == "warc":
            yield from read_warc(file)
            return
        with self._bodies.open("w+b") as bodies:
            if kind == "har":
                yield from read_har(file, bodies)
                return
            if kind == "wacz":
                self._unzip(file, bodies)
            else:
                gunzip(file, bodies)
            yield from read_warc(bodies)

    def _unzip(self, file: IO[bytes], bodies: IO[bytes]) -> None:
        with ZipFile(file) as wacz:
            for name in filter(re.compile(r"archive/.*\.warc(\.gz)?$").match, wacz.namelist()):
                # Seeking back in a zip file's member would read it again from its start.
                with wacz.open(name) as member, (self._folder / "member").open("w+b") as copy:
                    try:
                        while chunk := member.read1(2**12):  # type: ignore[attr-defined]
                            copy.write(chunk)
                    except (BadZipFile, zlib.error, EOFError):
                        copy.write(b"\0damaged\r\n")
                    copy.seek(0)
                    is_packed = copy.read(len(GZIP)) == GZIP
                    copy.seek(0)
                    (gunzip if is_packed else shutil.copyfileobj)(copy, bodies)

    def _is_page(self, record: Record, place: int) -> bool:
        if record.is_part or record.request != "GET":
            return False
        record = self._resolved(record, place)
        content_type = record.header("content-type")
        if record.damage and not content_type:
            return record.status in (0, 200)
        return record.status == 200 and content_type.startswith(_PAGE_TYPES)

    def _resolved(self, record: Record, place: int) -> Record:
        """A revisit has its own date and may have its own headers, but the body of an earlier record."""
        if record.original is None:
            return record
        places = [each for name in record.original for _, each in self._look_up(name)[:1]]
        if not record.original:  # "not modified" since the last response from that address
            earlier = [
                each for each in self._look_up(_address_key(record.url)) if each < (record.time, place)
            ]
            places = [each for _, each in sorted(earlier, reverse=True)]
        original = next((each for each in map(self._record, places) if each.original is None), None)
        if original is None:
            is_empty = record.status not in (0, 200, 304)  # of a redirect, the headers are enough
            return replace(record, damage=None if is_empty else "it repeats a record of another archive")
        if record.status in (0, 304):
            return replace(original, time=record.time)
        headers = [each for each in record.headers if not each[0].endswith("-encoding")]
        headers += [each for each in original.headers if each[0].endswith("-encoding")]
        return replace(original, time=record.time, status=record.status, headers=headers)

    def _record(self, place: int) -> Record:
        with self._records.open("rb") as records:
            records.seek(place)
            return Record(**orjson.loads(records.readline()))

    def _look_up(self, key: str) -> list[tuple[float, int]]:
        bucket, digest = self._bucket(key)
        entries = _ENTRY.iter_unpack(bucket.read_bytes() if bucket.exists() else b"")
        return [(time, place) for each, time, place in entries if each == digest]

    def _bucket(self, key: str) -> tuple[Path, bytes]:
        digest = blake2b(key.encode(errors="replace"), digest_size=8).digest()
        return self._folder / digest.hex()[:3], digest


_in_use: weakref.WeakValueDictionary[tuple[Path, int, int], Archive] = weakref.WeakValueDictionary()


def open_archive(path: Path, kind: str) -> Archive:
    """An archive is indexed once for as long as any of its pages is in use."""
    status = path.stat()
    key = path, status.st_size, status.st_mtime_ns
    return _in_use.get(key) or _in_use.setdefault(key, Archive(path, kind))


def _address_key(url: str, request: str = "GET") -> str:
    """The same however a crawler and the browser spell an address."""
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return url
    query = [
        unquote_to_bytes(each)
        for each in parts.query.split("&")
        if each and not _CACHE_BUSTER.fullmatch(each)
    ]
    return repr((request, parts.scheme, parts.hostname, port, unquote_to_bytes(parts.path or "/"), query))
