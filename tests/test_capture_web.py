"""Pages from a local server: waiting for them, acting on them, and each way they fail."""

import base64
import socket
import struct
import threading
import time
from collections import Counter
from itertools import count

import pytest
from web_server import by_name, element, hang, reply, serve, text_of

from raq2sql.capture import tab
from raq2sql.model.errors import InputError


def script(code):
    return f"<!doctype html><p id=p>loading</p><script>{code}</script>"


def fetch(path):
    return f"fetch('{path}').then(answer => answer.text())"


def urls(site, *names):
    return [f"{site.url}/{name}" for name in names]


def stream(request):
    reply("data: a\n\n", Content_Type="text/event-stream", Content_Length=999)(request)
    hang(request)


SETTLED = {
    "/timer": script("setTimeout(() => p.textContent = 'ready', 1200)"),
    "/fetches": script(
        f"{fetch('/next')}.then(to => fetch(to)).then(a => a.text()).then(t => p.textContent = t)"
    ),
    "/debounced": script(
        f"setTimeout(() => {fetch('/data')}.then(t => setTimeout(() => p.textContent = t, 200)), 200)"
    ),
    "/polls-late": script(
        "setTimeout(() => fetch('/data').then(() => {"
        " p.textContent = 'ready'; setInterval(Date, 50) }), 2500)"
    ),
    "/streams": script("new EventSource('/stream'); p.textContent = 'ready'"),
    "/moves": script("onload = () => location = '/data'"),
    "/refreshes": "<meta http-equiv=refresh content='1;url=/data'>wait",
    "/refreshed": reply("wait", Refresh="1;url=/data"),
    "/redirects": reply("", 302, Location="/data"),
    "/framed": "<iframe src=/timer></iframe>",
    "/strict": reply("<p>ready", Content_Security_Policy="default-src 'none'; sandbox"),
}


@pytest.fixture(scope="module")
def settled():
    parts = {"/next": reply("/data", delay=0.3), "/data": reply("ready", delay=0.3), "/stream": stream}
    with serve(SETTLED | parts) as site:
        return by_name([site.url + path for path in SETTLED], per_host=4)


@pytest.mark.parametrize("path", SETTLED)
def test_a_page_is_read_once_it_has_settled(settled, path):
    snapshot = settled[path[1:]]
    assert (text_of(snapshot), snapshot.http_status, snapshot.warnings) == ("ready", 200, [])
    assert snapshot.redirected == snapshot.final_url.endswith("/data")
    assert snapshot.redirected == (path in ("/moves", "/refreshes", "/refreshed", "/redirects"))


def test_failures_are_recorded_and_stop_nothing_else():
    attempts = count()
    routes = {
        "/broken": reply("Sorry", 500),
        "/bare": reply("", 403),
        "/download": reply("a,b", Content_Disposition="attachment"),
        "/picture": reply("GIF89a", Content_Type="image/gif"),
        "/dropped": lambda request: None,
        "/cut": reply("<p>Price: 12", Content_Length=999),
        "/nowhere": reply("Moved", 302),
        "/circle": reply("", 302, Location="/circle"),
        "/no-content": reply("", 204),
        "/not-modified": reply("", 304),
        "/leads-on": script("location = '/gone'"),
        "/flaky": lambda request: (reply("fine") if next(attempts) else reply("Busy", 503))(request),
    }
    with serve(routes) as site, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refused = f"http://127.0.0.1:{closed.getsockname()[1]}/refused"
        seen = by_name([*(site.url + path for path in routes), f"{site.url}/missing", refused], per_host=4)
    assert text_of(seen.pop("flaky")) == "fine"
    assert all(snapshot.seen is None for snapshot in seen.values())
    assert {name: snapshot.error.split(" (")[0] for name, snapshot in seen.items()} == {
        "broken": "HTTP 500 Internal Server Error",
        "bare": "HTTP 403 Forbidden",
        "missing": "HTTP 404 Not Found",
        "leads-on": "HTTP 404 Not Found",
        "download": "the address is a download, not a page",
        "picture": "the address holds image/gif, not a page",
        "dropped": "the server sent nothing",
        "cut": "the page broke off while loading",
        "no-content": "HTTP 204 No Content",
        "not-modified": "the server sent no page",
        "nowhere": "HTTP 302 Found",
        "circle": "too many redirects",
        "refused": "the connection was refused",
    }
    assert seen["broken"].http_status == 500
    asked = Counter(path for path, _ in site.requests)
    assert [asked[path] for path in ("/broken", "/missing", "/no-content", "/not-modified")] == [2, 1, 1, 1]
    assert asked["/circle"] <= 21  # Chromium follows 20 redirects


def test_hangs_and_endless_scripts_time_out():
    routes = {
        "/hang": hang,
        "/loop": script("for (;;);"),
        "/later": script("setTimeout(() => { for (;;); }, 50)"),
    }
    with serve(routes) as site:
        seen = by_name([site.url + path for path in routes], timeout=1, retries=0, per_host=3)
    assert [snapshot.error for snapshot in seen.values()] == ["timed out after 1 s"] * 3


@pytest.mark.parametrize(
    ("command", "error"), [("Page.crash", "the tab crashed"), (None, "the browser closed")]
)
def test_a_crash_fails_only_its_page(monkeypatch, command, error):
    settle = tab.Tab._settle

    async def crash_first(self, snapshot):
        if snapshot.page.endswith("crash"):
            await (self.session.send(command) if command else self.page.context.browser.close())
        await settle(self, snapshot)

    monkeypatch.setattr(tab.Tab, "_settle", crash_first)
    with serve({"/crash": "a", "/next": "b"}) as site:
        seen = by_name(urls(site, "crash", "next"), tabs=1, per_host=1, retries=0)
    assert (seen["crash"].error, text_of(seen["next"])) == (error, "b")


def test_an_error_in_a_frame_is_not_content():
    with serve({"/page": "<iframe src=/broken></iframe>", "/broken": reply("Sorry", 500)}) as site:
        snapshot = by_name(urls(site, "page"))["page"]
    assert text_of(snapshot) == ""
    assert snapshot.warnings == ["the page shows no text", f"a frame was not loaded: {site.url}/broken"]


def test_a_page_that_keeps_changing_is_read_with_a_warning(monkeypatch):
    monkeypatch.setattr(tab, "_LONGEST_CHANGE", 0.5)
    with serve({"/page": script("setInterval(() => p.append('.'), 5)")}) as site:
        snapshot = by_name(urls(site, "page"))["page"]
    assert snapshot.warnings == ["the page was still changing when it was read"]


def test_a_page_with_nothing_pending_is_read_at_first_sight(monkeypatch):
    states, state = [], tab.Tab._state

    async def note(self):
        await self.has_loaded.wait()
        states.append(await state(self))
        return states[-1]

    monkeypatch.setattr(tab.Tab, "_state", note)
    with serve({"/page": "<p>a"}) as site:
        by_name(urls(site, "page"))
    assert set(states) == {"idle"}


def test_a_request_that_never_ends_is_named():
    with serve({"/page": script("fetch('/poll?token=1')"), "/poll": hang}) as site:
        snapshot = by_name(urls(site, "page"), wait_for="#p")["page"]
    assert snapshot.warnings == [f"the page was still waiting for {site.url}/poll"]
    assert snapshot.lost_requests == [f"{site.url}/poll"]


def test_no_page_sees_another_pages_cookies_or_storage():
    page = script(
        "p.textContent = `[${document.cookie}${localStorage.a ?? ''}]`; document.cookie = localStorage.a = 1"
    )
    with serve({"/a": page, "/b": page}) as site:
        assert [text_of(each) for each in by_name(urls(site, "a", "b"), tabs=1).values()] == ["[]", "[]"]


def test_a_host_gets_no_more_than_its_limit():
    lock, loads, peaks = threading.Lock(), [], []

    def slow(request):
        with lock:
            loads.append(request)
            peaks.append(len(loads))
        time.sleep(0.2)
        loads.remove(request)
        reply("a")(request)

    with serve({f"/{n}": slow for n in range(3)}) as site:
        by_name(urls(site, 0, 1, 2), tabs=3, per_host=1)
    assert peaks == [1, 1, 1]


def test_credentials_go_to_their_own_host_only():
    def guarded(request):
        if request.headers["Authorization"] != "Basic " + base64.b64encode(b"ann:s3cret/").decode():
            return reply("", 401, WWW_Authenticate="Basic")(request)
        return reply(f"<a href=next>in</a><img src={other.url}/ask><img src=/away>")(request)

    with serve({"/ask": reply("", 401, WWW_Authenticate="Basic"), "/landed": "a"}) as other:
        away = reply("", 302, Location=f"{other.url}/landed")
        with serve({"/page": guarded, "/away": away}) as site:
            pages = [url.replace("//", "//ann:s3cret%2F@") for url in urls(site, "page", "away", "missing")]
            headers = {"X-Key": "s3cret", "Cookie": "id=s3cret", "Referer": "http://shop.example/"}
            seen = by_name(pages, headers=headers)
    assert (text_of(seen["page"]), text_of(seen["away"])) == ("in", "a")
    assert "s3cret" not in repr(seen)
    assert {name: site.headers_sent_to("/page")[-1][name] for name in headers} == headers
    assert {path for path, _ in other.requests} >= {"/ask", "/landed"}
    assert not any("s3cret" in str(sent) or sent["Authorization"] for _, sent in other.requests)


def test_frames_of_other_sites_are_read_in_page_coordinates():
    place = "style='position:absolute;margin:0;border:0;left:50px;top:40px'"
    with serve({"/inner": f"<p id=deep {place}><template shadowrootmode=closed>deep</template>"}) as site:
        site.routes["/middle"] = f"middle<iframe {place} src={site.url}/inner></iframe>"
        site.routes["/top"] = f"top<iframe {place} src={site.other_url}/middle></iframe>"
        snapshot = by_name(urls(site, "top"))["top"]
    assert text_of(snapshot) == "top middle deep"
    assert (element(snapshot, "deep")["x1"], element(snapshot, "deep")["y1"]) == (150, 120)


def test_the_browser_is_set_up_as_asked():
    facts = (
        "navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, innerWidth, document.cookie"
    )
    page = f"<html lang=de><title> Der  Titel</title>{script(f'p.textContent = [{facts}]')}"
    page += "<p style=height:900px>"
    with serve({"/a": page}) as site:
        usual = by_name(urls(site, "a"))["a"]
        state = {"cookies": [{"name": "id", "value": "7", "url": site.url}]}
        options = {"locale": "de-DE", "timezone": "Asia/Tokyo", "viewport": (400, 300), "user_agent": "Mine"}
        chosen = by_name(urls(site, "a"), storage_state=state, screenshot=True, **options)["a"]
    assert (text_of(usual), text_of(chosen)) == ("en-US,UTC,1280,", "de-DE,Asia/Tokyo,400,id=7")
    assert site.headers_sent_to("/a")[-1]["User-Agent"] == "Mine"
    assert (chosen.title, chosen.lang, chosen.viewport_width, chosen.locale) == (
        "Der Titel",
        "de",
        400,
        "de-DE",
    )
    width, height = struct.unpack(">II", chosen.screenshot[16:24])
    assert (width, height > 900, usual.screenshot) == (400, True, None)


def test_click_wait_and_hide():
    page = f"""<div class=ad>ad</div>
        <button onclick="{fetch("/data")}.then(t => this.outerHTML = t)">more</button>"""
    with serve({"/a": page, "/data": reply("<p id=more>shown", delay=0.2)}) as site:
        snapshot = by_name(
            urls(site, "a"), click=("#consent", "text=more"), wait_for="#more", hide=".ad, nav"
        )["a"]
    assert (text_of(snapshot), snapshot.warnings) == ("shown", ["nothing to click matched #consent"])


def test_waiting_for_what_never_comes_fails():
    with serve({"/a": "a"}) as site:
        snapshot = by_name(urls(site, "a"), wait_for="#never", timeout=3, retries=0)["a"]
    assert snapshot.error in ("nothing matched #never within 3 s", "timed out after 3 s")


def test_scrolling_goes_on_until_nothing_more_loads(monkeypatch):
    def feed(last):
        return f"""<!doctype html><div id=list></div><div id=end style=height:9px></div><script>let n = 0;
            new IntersectionObserver(([seen]) => seen.isIntersecting && n < {last} && {fetch("/item")}
                .then(item => list.insertAdjacentHTML("beforeend", item + ++n))).observe(end)</script>"""

    monkeypatch.setattr(tab, "_MOST_STEPS", 10)
    with serve({"/short": feed(4), "/endless": feed(999), "/item": "<p style=height:900px>"}) as site:
        seen = by_name(urls(site, "short", "endless"), scroll=True)
    assert (text_of(seen["short"]), seen["short"].warnings) == ("1 2 3 4", [])
    assert seen["endless"].warnings == ["scrolling stopped with more to come"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"timezone": "Mars/Olympus"}, "not a time zone"),
        ({"hide": "p["}, "not a valid CSS selector"),
        ({"wait_for": "p[["}, "not a valid selector"),
        ({"storage_state": {"cookies": [{"name": "a"}]}}, "storage state"),
    ],
)
def test_options_that_only_the_browser_can_judge(options, reason):
    with serve({"/a": "a"}) as site, pytest.raises(InputError, match=reason):
        by_name(urls(site, "a"), **options)
