"""The entries of a HAR file, which is JSON with each body already decoded."""

import codecs
import json
from base64 import b64decode
from collections.abc import Iterator
from hashlib import blake2b
from types import SimpleNamespace
from typing import IO, Any

import ijson

from raq2sql.capture.archives.records import Record, request_key, seconds_of

_OF_THE_WIRE = ("content-encoding", "transfer-encoding", "content-length")


def read_har(file: IO[bytes], bodies: IO[bytes]) -> Iterator[Record]:
    """Each body is copied to the end of `bodies`."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    count = 0
    try:
        # Given the whole recoder, ijson would go past it, by the `readinto` of the file.
        recoded = SimpleNamespace(read=codecs.EncodedFile(file, "utf-8", encoding).read)
        entries = ijson.items(recoded, "log.entries.item")
        for count, entry in enumerate(entries, 1):
            record = Record()
            try:
                _fill(record, entry, bodies)
            except (LookupError, TypeError, ValueError, AttributeError):
                record.damage = f"entry {count:,} is damaged"
            if record.url.startswith(("http://", "https://")) or not record.url:
                yield record
    except (ijson.JSONError, UnicodeError) as error:
        cause = f"not {error.encoding}" if isinstance(error, UnicodeDecodeError) else "not valid JSON"
        yield Record(damage=f"the HAR file is {cause} after {count:,} entries")


def _fill(record: Record, entry: Any, bodies: IO[bytes]) -> None:
    request, response = entry["request"], entry["response"]
    record.time = seconds_of(entry["startedDateTime"])
    record.url = request["url"].strip()
    sent = (request.get("postData") or {}).get("text") or ""
    record.request = request_key(request["method"], sent.encode())
    asked = {each["name"].lower(): each["value"] for each in request.get("headers") or ()}
    kind = asked.get("sec-fetch-dest") or entry.get("_resourceType") or "document"
    record.is_part = kind != "document" or asked.get("x-requested-with") == "XMLHttpRequest"

    record.status, content = int(response["status"]), response.get("content") or {}
    # Chromium joins the values of a repeated header with line ends.
    given = [(each["name"].lower(), str(each["value"])) for each in response.get("headers") or ()]
    record.headers = [
        [name, line] for name, value in given if name not in _OF_THE_WIRE for line in value.split("\n")
    ]
    if response.get("redirectURL") and not record.header("location"):
        record.headers.append(["location", response["redirectURL"]])
    content_type = record.header("content-type") or content.get("mimeType") or ""
    text, is_binary = content.get("text") or "", content.get("encoding") == "base64"
    if text and not is_binary:
        content_type = content_type.partition(";")[0] + "; charset=utf-8"
    record.headers = [each for each in record.headers if each[0] != "content-type"]
    record.headers.append(["content-type", content_type])

    body = b64decode(text) if is_binary else text.encode(errors="replace")
    record.start, record.length = bodies.tell(), bodies.write(body)
    record.digest = blake2b(body, digest_size=16).hexdigest()
    if record.status == 304 and body:
        record.status = 200  # the browser wrote what it had in its cache
    elif record.status == 304:
        record.original = []
    elif record.status == 200 and not body and content.get("size") != 0:
        record.damage = "the HAR file was saved without this response's content"
