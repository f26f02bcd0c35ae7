"""WARC, WACZ and HAR files as pages."""

import base64
import gzip
import json
import shutil
import subprocess
import tracemalloc
import zipfile
import zlib
from datetime import datetime
from io import BytesIO

import pyarrow
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter
from web_server import reply, serve, text_of

import raq2sql
from raq2sql.capture import capture, sources
from raq2sql.model.errors import InputError, PageError

SHOP = "https://shop.example"
PAGE = """<link rel=stylesheet href=/style.css><p class=old>Old</p><p class=new>New</p><p id=p>£0
<script src=/moved.js></script>"""
SCRIPT = """fetch("/price?_=" + Date.now()).then((r) => r.text())
    .then((price) => p.textContent = `£${price} in ${new Date().getFullYear()}`)"""


def response(path, body="", year=2015, status=200, kind="response", warc=(), **headers):
    """One record, uncompressed."""
    body, written = body.encode() if isinstance(body, str) else body, BytesIO()
    named = [
        (name.replace("_", "-"), value) for name, value in ({"Content_Type": "text/html"} | headers).items()
    ]
    writer = WARCWriter(written, gzip=False)
    record = writer.create_warc_record(
        SHOP + path,
        kind,
        BytesIO(body),
        len(body),
        warc_headers_dict={"WARC-Date": f"{year}-03-01T12:00:00Z", **dict(warc)},
        http_headers=StatusAndHeaders(f"{status} Reason", named, "HTTP/1.1"),
    )
    writer.write_record(record)
    return written.getvalue()


def revisit(path, year, digest):
    return response(path, year=year, kind="revisit", warc={"WARC-Payload-Digest": digest})


def request(path, method="GET", body="", **headers):
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    block = f"{method} {path} HTTP/1.1\r\n{lines}\r\n{body}"
    head = f"WARC-Type: request\r\nWARC-Target-URI: <{SHOP}{path}>\r\nWARC-Date: 2015-03-01T12:00:00Z"
    return f"WARC/1.0\r\n{head}\r\nContent-Length: {len(block)}\r\n\r\n{block}\r\n\r\n".encode()


def chunked(body):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)


def two_years():
    css = {"Content_Type": "text/css", "Cache_Control": "max-age=99999999"}
    return [
        response("/kettle", PAGE, warc={"WARC-Payload-Digest": "sha256:AB"}),
        response("/style.css", ".new {display: none}", **css),
        response("/moved.js", status=301, Location="/app.js"),
        response(
            "/app.js",
            chunked(gzip.compress(SCRIPT.encode())),
            Content_Type="text/javascript",
            Content_Encoding="gzip",
            Transfer_Encoding="chunked",
        ),
        response("/price?_=1425211200000", "12", Content_Type="text/plain"),
        response("/gone", "Not here", status=404),
        revisit("/kettle", 2020, "sha-256:AB"),
        response(
            "/style.css",
            pyarrow.compress(b".old {display: none}", "brotli", asbytes=True),
            2020,
            Content_Encoding="br",
            **css,
        ),
        response("/price", zlib.compress(b"15"), 2020, Content_Type="text/plain", Content_Encoding="deflate"),
    ]


def packed(records):
    return b"".join(map(gzip.compress, records))


def zipped(records):
    written = BytesIO()
    with zipfile.ZipFile(written, "w") as wacz:
        wacz.writestr("archive/a.warc.gz", packed(records[:2]))
        wacz.writestr("archive/b.warc", b"".join(records[2:]), zipfile.ZIP_DEFLATED)
    return written.getvalue()


FORMS = {
    "plain": b"".join,
    "by record": packed,
    "whole": lambda each: gzip.compress(b"".join(each)),
    "wacz": zipped,
}


def saved(folder, data, name="crawl.warc"):
    (folder / name).write_bytes(data)
    return folder / name


def bodies(path):
    """What each page's own record gives, with no browser."""
    found = {}
    for page in sources(path):
        try:
            found[page.page] = page.archived.archive.response(page.archived.place)[1].decode()
        except PageError as error:
            found[page.page] = error.reason
    return {name.removeprefix(SHOP): body for name, body in found.items()}


def entry(path, text=None, kind="text/html; charset=iso-8859-1", status=200, sent=None, **content):
    return {
        "startedDateTime": "2019-05-01T14:00:00.250+02:00",
        "request": {"method": "POST" if sent else "GET", "url": SHOP + path, "postData": {"text": sent}},
        "response": {
            "status": status,
            "headers": [{"name": ":status", "value": "200"}, {"name": "Content-Encoding", "value": "gzip"}],
            "content": {"mimeType": kind, "size": 9, "text": text, **content},
        },
    }


def har(*entries):
    return json.dumps({"log": {"entries": entries}}, ensure_ascii=False)


def test_each_version_has_the_styles_data_and_clock_of_its_time_and_is_stored_once(tmp_path):
    store = raq2sql.Store(tmp_path / "shop.db")
    store.capture(saved(tmp_path, packed(two_years())), tabs=1)
    again = store.capture([saved(tmp_path, zipped(two_years()), "copy.wacz"), tmp_path / "crawl.warc"])
    assert (len(again), [*map(str, again.notices)]) == (0, ["the store already had 2 archived pages"])
    assert [(row["page"], row["captured_at"].year, row["warnings"]) for row in store.snapshots()] == [
        (f"{SHOP}/kettle", 2015, []),
        (f"{SHOP}/kettle", 2020, []),
    ]
    rows = store.run("for t in Text(*) return {text: t}", all=True)
    assert [row["text"] for row in rows] == ["Old", "£12 in 2015", "New", "£15 in 2020"]


@pytest.mark.parametrize("form", FORMS)
def test_an_archive_is_known_by_what_it_holds(tmp_path, form):
    pages = sources(saved(tmp_path, FORMS[form](two_years()), "download"))
    assert [(page.page, page.archived.captured_at.year) for page in pages] == [
        (f"{SHOP}/kettle", 2015),
        (f"{SHOP}/kettle", 2020),
    ]
    assert bodies(tmp_path / "download") == {"/kettle": PAGE}


def test_frames_fragments_and_answers_to_forms_are_no_pages(tmp_path):
    records = [
        *(request("/frame", Sec_Fetch_Dest="iframe"), response("/frame", "a")),
        *(response("/rows", "b"), request("/rows", X_Requested_With="XMLHttpRequest")),
        *(request("/form", "POST", "a=1"), response("/form", "c")),
        *(request("/page"), response("/page", "d", Content_Encoding="br")),
        response("/page", year=2016, status=304),
        response("/key?api_key=Zx81kQpL0aa7TTb3m9Yw", "e"),
    ]
    pages = sources(saved(tmp_path, b"".join(records)))
    assert [page.page.removeprefix(SHOP)[:20] for page in pages] == ["/page", "/page", "/key?api_key=masked-"]
    assert bodies(tmp_path / "crawl.warc")["/page"] == "d"


LONG = base64.b64encode(b"".join(zlib.crc32(b"%d" % n).to_bytes(4) for n in range(3000))).decode()


@pytest.mark.parametrize(
    ("form", "harm"),
    [
        (bytes, lambda data: data[:-2000]),
        (bytes, lambda data: data[:-50] + b"!" + data[-49:]),
        (bytes, lambda data: data.replace(b"Content-Length: 1", b"Content-Length: ")),
        (bytes, lambda data: data.replace(b"Content-Length: 1", b"Content-Length: 991")),
        (gzip.compress, lambda data: data[:-2000]),
        (gzip.compress, lambda data: data[:-50] + b"!!" + data[-48:]),
    ],
)
def test_a_damaged_record_costs_only_its_page(tmp_path, form, harm):
    before, record, after = (form(response(f"/{n}", LONG if n == 1 else "whole")) for n in range(3))
    found = bodies(saved(tmp_path, before + harm(record) + after))
    assert found.pop("/1").endswith("is damaged")
    assert found == {"/0": "whole", "/2": "whole"}


def test_what_can_not_be_shown_whole_is_a_failure(tmp_path):
    records = [
        response("/cut", "half", warc={"WARC-Truncated": "length"}),
        response("/short", "half", Content_Length="900"),
        response("/chunks", chunked(b"half")[:-5], Transfer_Encoding="chunked"),
        response("/packed", gzip.compress(LONG.encode())[:-99], Content_Encoding="gzip"),
        revisit("/elsewhere", 2016, "sha1:NONE"),
        b"no record\r\n",
        response("/leaves", "<script>location = '/absent'</script>"),
        response("/lacks", "Kettle<script src=/absent.js></script>"),
    ]
    path = saved(tmp_path, b"".join(records))
    seen = {each.page.removeprefix(SHOP): each for each in capture(path)}
    assert seen["/lacks"].lost_requests == [f"{SHOP}/absent.js"]
    assert "is damaged" in seen.pop(str(path)).error
    assert {name: each.error for name, each in seen.items()} == {
        **dict.fromkeys(("/cut", "/short", "/chunks"), "the archive has only the start of the response"),
        "/packed": "the record's gzip encoding is damaged",
        "/elsewhere": "it repeats a record of another archive",
        "/leaves": f"the page led on to {SHOP}/absent, which the archive lacks",
        "/lacks": None,
    }


def test_a_failure_is_stored_once_too(tmp_path):
    store, path = raq2sql.Store(tmp_path / "shop.db", warn=False), saved(tmp_path, response("/a", "a")[:-9])
    assert [len(store.capture(path)), len(store.capture(path)), len(store.snapshots())] == [1, 1, 1]


def test_a_har_file_answers_by_what_was_sent(tmp_path):
    script = "fetch('/api', {method: 'POST', body: 'b'}).then((r) => r.text()).then((t) => p.append(t))"
    text = har(
        entry("/kettle", "<meta charset=iso-8859-1><p id=p>£<script src=/app.js></script>"),
        entry("/app.js", base64.b64encode(script.encode()).decode(), "text/javascript", encoding="base64"),
        entry("/api", "1", "text/plain", sent="a"),
        entry("/api", "2", "text/plain", sent="b"),
    )
    (snapshot,) = capture(saved(tmp_path, text.encode("utf-8-sig"), "visit.har"))
    assert (text_of(snapshot), snapshot.captured_at) == ("£2", datetime(2019, 5, 1, 12, 0, 0, 250_000))


def test_a_har_file_keeps_what_is_whole(tmp_path):
    text = har(
        entry("/a", "a"), entry("/b"), entry("/c", "c", status="?"), entry("/d", "d", status=304), entry("/e")
    )
    path = saved(tmp_path, text[:-40].encode("utf-16"), "visit.har")
    assert bodies(path) == {
        "/a": "a",
        "/b": "the HAR file was saved without this response's content",
        "/c": "entry 3 is damaged",
        "/d": "d",
        str(path): "the HAR file is not valid JSON after 4 entries",
    }


def test_an_archive_without_pages_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no HTML pages"):
        sources(saved(tmp_path, har().encode(), "empty.har"))
    with pytest.raises(InputError, match="not a zip file"):
        sources(saved(tmp_path, b"text", "broken.wacz"))


@pytest.mark.parametrize("name", ["big.warc", "big.har"])
def test_memory_does_not_grow_with_the_archive(tmp_path, name):
    body, count = "x" * 100_000, 200
    if name.endswith("har"):
        data = har(entry("/", "a"), *(entry(f"/{n}", body, "text/css") for n in range(count))).encode()
    else:
        data = packed(
            [response("/", "a"), *(response(f"/{n}", body, Content_Type="a/b") for n in range(count))]
        )
    sources(saved(tmp_path, response("/", "a")))  # for its imports
    path = saved(tmp_path, data, name)
    tracemalloc.start()
    try:
        assert len(sources(path)) == 1
        assert tracemalloc.get_traced_memory()[1] < len(body) * count / 5
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget")
def test_what_wget_writes_is_read_with_no_request(tmp_path):
    routes = {
        "/": "<link rel=stylesheet href='é 1.css'><a href=old>Kettle</a><b>Hidden</b>",
        "/%C3%A9%201.css": reply("b {display: none}", Content_Type="text/css"),
        "/old": reply("", 301, Location="/new"),
        "/new": reply("<p>£12".encode(), Content_Type="text/html"),
    }
    with serve(routes) as site:
        command = ["wget", "-qrp", "--no-proxy", "--local-encoding=utf-8", "--warc-file=crawl", site.url]
        subprocess.run(command, cwd=tmp_path, check=False)
        site.requests.clear()
        seen = {each.page: text_of(each) for each in capture(tmp_path / "crawl.warc.gz")}
    assert (seen, site.requests) == ({f"{site.url}/": "Kettle", f"{site.url}/new": "£12"}, [])
