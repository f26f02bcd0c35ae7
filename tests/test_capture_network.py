"""What goes to a server and what comes back: secrets, lost requests, pauses, proxies and certificates."""

import base64
import shutil
import ssl
import subprocess
import time
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest
from web_server import by_name, element, reply, serve, text_of

from raq2sql.capture import CaptureOptions, capture, sources
from raq2sql.capture.proxies import proxy_for
from raq2sql.model.addresses import masked

KEY, SESSION = "Zx81kQpL0aa7TTb3m9Yw", "s3ss10nOfTheDay"


def in_turn(*answers):
    """The last answer is given from then on."""
    turns = count()
    return lambda request: answers[min(next(turns), len(answers) - 1)](request)


def price_from(path):
    show = "answer.ok && answer.text().then(text => p.textContent = text)"
    return f"<p id=p>$0.00</p><script>fetch('{path}').then(answer => {show})</script>"


def test_a_pages_own_secrets_reach_the_server_and_nothing_else():
    page = f"""<meta property=og:url content="/landed?session={SESSION}"><a id=top href="#top">top</a>
        <a href="/share?k={KEY}">share</a><a id=other href="/other?token=theirs">other</a><p id=p></p>
        <script>p.append(document.title = location); fetch("/data?api_key={KEY}")</script>"""
    routes = {"/moved": reply("", 302, Location=f"/landed?session={SESSION}"), "/landed": page}
    routes["/guarded"] = lambda request: reply(str(request.path.endswith(KEY)))(request)
    routes["/dropped"] = lambda request: None
    with serve(routes) as site:
        ends = ("moved?api_key=", "guarded?token=", "guarded?token=2", "gone#access_token=", "dropped?auth=")
        pages = [f"{site.url}/{end}{KEY}" for end in ends]
        seen = {each.page: each for each in capture(pages, CaptureOptions(retries=0, per_host=5))}
    assert set(seen) == set(map(masked, pages)) and len(seen) == 5
    assert KEY not in repr(seen) and SESSION not in repr(seen)
    moved = seen[masked(pages[0])]
    assert moved.final_url == masked(f"{site.url}/landed?session={SESSION}")
    assert element(moved, "top")["href"] == moved.final_url + "#top"
    assert element(moved, "other")["href"] == f"{site.url}/other?token=theirs"
    assert text_of(seen[masked(pages[1])]) == "True"


def test_a_page_that_lost_a_script_or_data_is_tried_again():
    routes = {
        "/data": price_from("/flaky"),
        "/flaky": in_turn(reply("", 500), reply("$12.50")),
        "/script": "<p id=p>$0.00</p><script src=/app.js></script>",
        "/app.js": in_turn(reply("", 503), reply("p.textContent = '$12.50'", Content_Type="text/javascript")),
        "/down": price_from("/price/4f9a01c7d2?id=5"),
        "/price/4f9a01c7d2": lambda request: None,
        "/missing": price_from("/gone"),
        "/picture": "<img src=/broken>$12.50",
        "/broken": reply("", 500),
    }
    names = ("data", "script", "down", "missing", "picture")
    with serve(routes) as site:
        seen = by_name([f"{site.url}/{name}" for name in names], per_host=5)
    asked = Counter(path[1:] for path, _ in site.requests)
    assert [(text_of(seen[name]), seen[name].lost_requests, asked[name]) for name in names] == [
        ("$12.50", [], 2),
        ("$12.50", [], 2),
        ("$0.00", [f"{site.url}/price/*"], 2),
        ("$0.00", [f"{site.url}/gone"], 1),
        ("$12.50", [], 1),
    ]
    assert seen["down"].warnings == [f"a script or request for data failed: {site.url}/price/*"]


def test_a_tracker_that_always_fails_costs_one_retry():
    with serve({"/track.js": reply("", 500)}) as site:
        site.routes |= {
            f"/{n}": f"a<script src={site.other_url}/track.js?page={n}></script>" for n in range(3)
        }
        seen = by_name([f"{site.url}/{n}" for n in range(3)], per_host=1)
    assert [len(site.headers_sent_to(f"/{n}")) for n in range(3)] == [2, 1, 1]
    assert [each.lost_requests for each in seen.values()] == [[f"{site.other_url}/track.js"]] * 3


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_pauses_the_whole_host(form):
    times = []

    def busy(request):
        times.append(time.time())
        wait = "2" if form == "seconds" else request.date_time_string(time.time() + 3)
        reply("Busy", 429, Retry_After=wait)(request)

    def fine(request):
        times.append(time.time())
        reply("a")(request)

    with serve({"/a": busy, "/b": fine}) as site:
        seen = by_name([f"{site.url}/a", f"{site.url}/b"], tabs=1, retries=0)
    assert (seen["a"].http_status, text_of(seen["b"])) == (429, "a")
    assert times[1] - times[0] >= 2


def test_a_cookie_header_adds_to_a_logins_cookies():
    with serve({"/a": "a"}) as site:
        state = {"cookies": [{"name": name, "value": "saved", "url": site.url} for name in ("login", "lang")]}
        by_name(f"{site.url}/a", storage_state=state, headers={"Cookie": "lang=de; consent=1"})
    assert site.headers_sent_to("/a")[0]["Cookie"] == "login=saved; lang=de; consent=1"


def test_a_proxy_gets_its_login_and_a_site_gets_only_its_own(monkeypatch):
    def basic(login):
        return "Basic " + base64.b64encode(login).decode()

    def through_proxy(answer):
        def check(request):
            is_known = request.headers["Proxy-Authorization"] == basic(b"ann:p@ss")
            (answer if is_known else reply("", 407, Proxy_Authenticate="Basic"))(request)

        return check

    def guarded(request):
        is_known = request.headers["Authorization"] == basic(b"bo:own")
        (reply("in") if is_known else reply("", 401, WWW_Authenticate="Basic"))(request)

    answers = {"page": reply(price_from("/price")), "price": reply("$12.50"), "own": guarded, "asks": guarded}
    # The proxy answers for this host itself, so its name is never looked up.
    with serve({f"http://shop.test/{name}": through_proxy(each) for name, each in answers.items()}) as proxy:
        address = proxy.url.replace("//", "//ann:p%40ss@")
        seen = by_name(
            ["http://shop.test/page", "http://bo:own@shop.test/own", "http://shop.test/asks"], proxy=address
        )
        wrong = by_name("http://shop.test/page", proxy=address.replace("ann", "eve"))["page"]
        monkeypatch.setenv("http_proxy", address)
        with serve({"/local": "direct"}) as site:
            by_variable = by_name(["http://shop.test/page", f"{site.url}/local"])
    assert (text_of(seen["page"]), text_of(seen["own"]), seen["asks"].http_status) == ("$12.50", "in", 401)
    assert not any(sent["Authorization"] for sent in proxy.headers_sent_to("http://shop.test/asks"))
    assert "HTTP 407" in wrong.error and "--proxy" in wrong.error
    assert (text_of(by_variable["page"]), text_of(by_variable["local"])) == ("$12.50", "direct")


def test_the_proxy_variables_are_read_as_other_programs_read_them(monkeypatch):
    monkeypatch.setattr("os.environ", {"HTTPS_PROXY": "ann:pw@proxy.test:3128", "no_proxy": ".corp.test"})
    proxy = proxy_for("http://shop.test/", None)
    assert (proxy.server, proxy.login) == ("http://proxy.test:3128", ("ann", "pw"))
    assert {"corp.test", "*.corp.test", "http://*", "localhost"} <= set(proxy.bypass.split(","))


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_an_unknown_authority_is_refused_with_the_way_to_trust_it(tmp_path):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out certificate"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with serve({"/a": "a"}, tls) as site:
        error = by_name(site.url.replace("http", "https") + "/a")["a"].error
    assert "unknown authority" in error and "certutil" in error


def test_a_guard_is_asked_about_each_request_and_redirect():
    async def guard(url, is_top):
        return "not there" if url.endswith("/closed") else None

    routes = {
        "/leaves": reply("", 302, Location="/closed"),
        "/asks": "Kettle<script src=/hop></script>",
        "/hop": reply("", 302, Location="/closed"),
        "/closed": "Secret",
    }
    with serve(routes) as site:
        pages = sources([f"{site.url}/leaves", f"{site.url}/asks"])
        seen = by_name([replace(page, guard=guard) for page in pages])
    assert seen["leaves"].error == "not there"
    assert text_of(seen["asks"]) == "Kettle"
    assert sorted(path for path, _ in site.requests) == ["/asks", "/hop", "/leaves"]
