"""A page reads the same from a file and from a server that names no charset."""

import base64
import hashlib
import time

import pytest
from web_server import by_name, hang, reply, serve, text_of

SHOW = "p.textContent = '£12.50'"
XHTML = "<html xmlns='http://www.w3.org/1999/xhtml'><head><title/><script src='data:,'/></head><body>"


def script(code):
    return f"<!doctype html><p id=p>Loading</p><script>const start = Date.now(); {code}</script>"


PAGES = {
    "debounce": script(f"(function f() {{ Date.now() - start < 400 ? setTimeout(f, 400) : {SHOW} }})()"),
    "poll": script(f"let n = 0; const id = setInterval(() => ++n == 20 && (clearInterval(id), {SHOW}), 50)"),
    "endless-poll": script(
        "(async () => { for (let n = 0; ; n++) { await new Promise(go => setTimeout(go, 50));"
        f" if (n == 20) {SHOW} }} }})()"
    ),
    "frame-poll": script(
        f"(function f() {{ Date.now() - start < 900 ? requestAnimationFrame(f) : {SHOW} }})()"
    ),
    "task": script(f"scheduler.postTask(() => {SHOW}, {{delay: 700}})"),
    "idle": script(f"requestIdleCallback(() => setTimeout(() => {SHOW}, 300))"),
    "worker": script(
        f"new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 700, 1)'])))"
        f".onmessage = () => {SHOW}"
    ),
    "silent-worker": script(f"new Worker(URL.createObjectURL(new Blob(['']))); {SHOW}"),
    "slide-show": script(f"{SHOW}; setTimeout(() => p.remove(), 60000)"),
    "undeclared": "<p>£12.50",
    "late": f"<!--{'-x' * 100_000}--><p>£12.50",
    "charset-in-a-comment": "<!-- <meta charset=utf-8> --><p>£12.50",
    "charset-in-a-script": "<script>'<meta charset=koi8-r>'</script><p>£12.50",
    "saved-again": "<meta charset=iso-8859-1><p>£12.50",
    "declared": "<meta charset=iso-8859-1><p>£12.50".encode("latin-1"),
    "xhtml": f"{XHTML}<script>'<script/>'</script><p>£12.50<br/></p></body></html>",
    "xml": f"<?xml version='1.0'?>{XHTML}<div hidden='a/>'/><p>£12.50</p></body></html>",
}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alike")
    for name, html in PAGES.items():
        (folder / f"{name}.html").write_bytes(html.encode() if isinstance(html, str) else html)
    with serve({f"/{name}": reply(html, Content_Type="text/html") for name, html in PAGES.items()}) as site:
        return by_name(folder), by_name([f"{site.url}/{name}" for name in PAGES], per_host=6)


@pytest.mark.parametrize("name", PAGES)
def test_a_file_and_a_url_read_alike(both, name):
    saved, served = (snapshots[name] for snapshots in both)
    assert (text_of(saved), saved.warnings) == (text_of(served), served.warnings) == ("£12.50", [])
    assert saved.seen.runs == served.seen.runs


def test_the_first_message_of_a_web_socket_is_awaited(tmp_path):
    def socket(request):
        key = request.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"  # RFC 6455
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        request.protocol_version = "HTTP/1.1"
        reply("", 101, Upgrade="websocket", Connection="Upgrade", Sec_WebSocket_Accept=accept)(request)
        time.sleep(0.7)
        request.wfile.write(b"\x81\x02hi")
        hang(request)

    with serve({"/socket": socket}) as site:
        site.routes["/url"] = html = script(
            f"new WebSocket('ws{site.url[4:]}/socket').onmessage = () => {SHOW}"
        )
        (tmp_path / "file.html").write_text(html, encoding="utf-8")
        seen = by_name([tmp_path, f"{site.url}/url"], online=True)
    assert [text_of(each) for each in seen.values()] == ["£12.50"] * 2


def test_a_charset_in_the_header_counts_and_a_blank_page_is_reported(tmp_path):
    routes = {
        "/named": reply("<p>Â£".encode("latin-1"), Content_Type="text/html; charset=iso-8859-1"),
        "/plain": reply("£", Content_Type="text/plain"),
    }
    (tmp_path / "blank.html").write_text("<p hidden>a")
    with serve(routes) as site:
        seen = by_name([tmp_path, *(site.url + path for path in routes)])
    assert (text_of(seen["named"]), text_of(seen["plain"])) == ("Â£", "£")
    assert seen["blank"].warnings == ["the page shows no text"]
