"""What the pages of a run share, and what they must not."""

import gzip
import threading
import time
from collections import Counter
from email.utils import formatdate
from itertools import count

from web_server import by_name, reply, serve, text_of

HOUR = {"Cache_Control": "max-age=3600"}


def script(body="", **headers):
    return reply(body, Content_Type="text/javascript", **headers)


def test_parts_are_shared_as_http_allows():
    def revalidated(request):
        is_same = request.headers["If-None-Match"] == '"1"'
        answer = (
            reply("", 304)
            if is_same
            else script("p.append(' checked')", ETag='"1"', Cache_Control="no-cache")
        )
        answer(request)

    kept = {
        "/fresh": script(gzip.compress("p.append('£')".encode()), Content_Encoding="gzip", **HOUR),
        "/expires": script(Expires=formatdate(time.time() + 3600, usegmt=True)),
        "/old": script(Last_Modified=formatdate(0, usegmt=True)),
        "/moved": reply("", 301, Location="/expires"),
    }
    asked_again = {
        "/plain": script(),
        "/no-store": script(Cache_Control="no-store, max-age=3600"),
        "/private": script(Cache_Control="private, max-age=3600"),
        "/aged": script(Age="4000", **HOUR),
        "/expired": script(Expires="0", Last_Modified=formatdate(0, usegmt=True)),
        "/by-cookie": script(Vary="Cookie", **HOUR),
        "/revalidated": revalidated,
    }
    page = "<p id=p>" + "".join(f"<script src={path}></script>" for path in kept | asked_again)
    with serve(kept | asked_again | {f"/{n}": reply(page, Set_Cookie=f"n={n}") for n in range(5)}) as site:
        seen = by_name([f"{site.url}/{n}" for n in range(5)])
    assert [text_of(each) for each in seen.values()] == ["£ checked"] * 5
    asked = Counter(path for path, _ in site.requests)
    assert {path: asked[path] for path in kept | asked_again} == {
        **dict.fromkeys(kept, 1),
        **dict.fromkeys(asked_again, 5),
    }
    assert site.headers_sent_to("/revalidated")[-1]["If-None-Match"] == '"1"'


def test_no_page_is_given_another_pages_data_frame_or_cookie():
    numbers = count()
    page = """<p id=p><script src=/visitor.js></script><iframe src=/frame></iframe><script>
        fetch("/data").then((r) => r.text()).then((text) => p.append(document.cookie, " ", text))</script>"""
    routes = {
        "/data": lambda request: reply(str(next(numbers)), **HOUR)(request),
        "/frame": reply("", **HOUR),
        "/visitor.js": script(Set_Cookie="id=1", Cache_Control="private, max-age=3600"),
    }
    with serve(routes | {f"/{n}": page for n in range(3)}) as site:
        seen = by_name([f"{site.url}/{n}" for n in range(3)], tabs=1)
    assert [text_of(each) for each in seen.values()] == ["id=1 0", "id=1 1", "id=1 2"]
    assert len(site.headers_sent_to("/frame")) == 3


def test_a_tab_keeps_nothing_of_the_page_before():
    page = """<p id=p></p><script>
        const found = [localStorage.a, sessionStorage.a, name];
        if (self === top) found.push(document.cookie, history.length);
        const write = () => { document.cookie = localStorage.a = sessionStorage.a = name = "a=1" };
        Promise.all([indexedDB.databases(), caches.keys()]).then(async (kept) => {
            p.textContent = `[${found.join("")}${kept.flat().length}]`;
            indexedDB.open("a"), caches.open("a"), write(), history.pushState(0, "");
            onpagehide = write;
        });
    </script>"""
    with serve({}) as site, serve({"/frame": page}) as other:
        framed = reply(f"{page}<iframe src={other.url}/frame></iframe>", Set_Cookie="b=1; HttpOnly")
        site.routes |= dict.fromkeys(("/0", "/1", "/3"), framed)
        site.routes["/2"] = f"<script>sessionStorage.a = 1; location = '{other.url}/frame'</script>"
        seen = by_name([f"{site.url}/{n}" for n in range(4)], tabs=1)
    assert [text_of(seen[name]) for name in "013"] == ["[20] [0]"] * 3
    assert [site.headers_sent_to(f"/{n}")[0]["Cookie"] for n in range(4)] == [None] * 4


def test_what_a_login_fetched_is_not_shared_and_a_broken_part_is_not_kept():
    def cut_once(request):
        is_first = len(site.headers_sent_to("/app.js")) == 1
        script("p.append('a');" + "p.append('b')" * (not is_first), Content_Length=27, **HOUR)(request)

    def guarded(request):
        is_in = request.headers["Authorization"]
        (script("p.append('in')", **HOUR) if is_in else reply("", 401, WWW_Authenticate="Basic"))(request)

    page = "<p id=p><script src=/app.js></script><script src=/own.js></script>"
    with serve({"/app.js": cut_once, "/own.js": guarded, "/0": page, "/1": page}) as site:
        seen = by_name([f"{site.url}/0".replace("//", "//ann:pw@"), f"{site.url}/1"], tabs=1)
    assert [text_of(each) for each in seen.values()] == ["abin", "ab"]


def test_a_page_that_waits_for_a_timer_holds_up_no_other():
    waits = """<p id=p>Loading<script>
        setTimeout(async () => p.textContent = await (await fetch("/others")).text(), 2900)</script>"""
    has_begun = threading.Event()
    routes = {
        "/a": waits,
        "/b": lambda request: (has_begun.set(), reply("b")(request)),
        "/others": lambda request: reply(str(int(has_begun.wait(8))))(request),
    }
    with serve(routes) as site:
        assert text_of(by_name([f"{site.url}/a", f"{site.url}/b"], per_host=1)["a"]) == "1"


def test_a_mended_page_reaches_the_private_addresses_that_it_would_have():
    with serve({"/app.js": script("p.append('12')")}) as other:
        page = f"<p id=p>£<script src={other.other_url}/app.js></script>"
        with serve({"/page": reply(page, Content_Type="text/html")}) as site:
            assert text_of(by_name(f"{site.url}/page")["page"]) == "£12"
