"""Following what a query gives, resuming a run, and the rules for an address found on a page."""

import asyncio
import subprocess
import sys

import pytest
from web_server import reply, serve

import raq2sql
from raq2sql.capture import CaptureOptions, links
from raq2sql.model.errors import InputError

LINKS = 'for link in Match(tag = "a") return {name: link, url: link.href}'
PRICE = 'return {price: field("Price")}'
JOIN = """SELECT l._page, l.name, d.price FROM list AS l
    JOIN snapshots AS s ON s.page = l.url AND l._snapshot IN s.found_on
    JOIN detail AS d ON d._snapshot = s.snapshot_id ORDER BY ALL"""


def page(*addresses):
    return "".join(f"<p><a href='{each}'>{each.rpartition('/')[2]}</a>" for each in addresses)


@pytest.fixture
def site():
    routes = {"/one": page("/anvil", "/saw"), "/two": page("/saw", "/one")}
    with serve(routes | {"/anvil": "<p>Price: $3", "/saw": "<p>Price: $4"}) as site:
        yield site


def asked(site):
    paths = sorted(path for path, _ in site.requests if path not in ("/robots.txt", "/favicon.ico"))
    site.requests.clear()
    return paths


def test_lists_join_their_details_after_a_run_was_resumed_and_exported(site, tmp_path):
    shop, lists = raq2sql.Store(tmp_path / "shop.db", warn=False), [f"{site.url}/one", f"{site.url}/two"]
    saw, site.routes["/saw"] = site.routes["/saw"], reply("Gone", 404)
    shop.capture(lists, follow=LINKS, resume=True)
    assert asked(site) == ["/anvil", "/one", "/saw", "/two"]
    site.routes["/saw"] = saw
    resumed = shop.capture(lists, follow=LINKS, resume=True)
    assert asked(site) == ["/saw"]
    assert "already had 3 pages" in str(resumed.notices[-1])
    shop.export(tmp_path / "export")
    copy = raq2sql.Store(tmp_path / "copy.db")
    copy.import_(tmp_path / "export")
    rows = [tuple(row.values()) for row in copy.sql(JOIN, with_={"list": LINKS, "detail": PRICE})]
    assert rows == [(lists[0], "anvil", "$3"), (lists[0], "saw", "$4"), (lists[1], "saw", "$4")]


def test_only_the_latest_run_is_resumed(site, tmp_path):
    shop, pages = raq2sql.Store(tmp_path / "shop.db"), [f"{site.url}/anvil", f"{site.url}/saw"]
    shop.capture(pages)
    shop.capture(pages[0])
    command = [sys.executable, "-m", "raq2sql", "capture", "--from", "-", "--resume", "--db", shop.path]
    asked(site)
    subprocess.run(command, input="\n".join(pages).encode(), check=True)
    assert asked(site) == ["/saw"]


def test_a_followed_address_and_its_redirects_are_checked(site, tmp_path):
    site.routes |= {
        "/robots.txt": "User-agent: raq2sql\nDisallow: /secret",
        "/list": page("/secret", "/hop", "/away", f"{site.other_url}/saw", "file:///page.html", "/anvil"),
        "/hop": reply("", 302, Location="/secret"),
        "/away": reply("", 302, Location=f"{site.other_url}/saw"),
    }
    result = raq2sql.Store(tmp_path / "shop.db", warn=False).capture(f"{site.url}/list", follow=LINKS)
    assert asked(site) == ["/anvil", "/away", "/hop", "/list"]
    reasons = {
        each.page.rpartition("/")[2]: each.message.rpartition("followed: ")[2] for each in result.notices
    }
    assert reasons == {
        **dict.fromkeys(["secret", "hop"], "robots.txt disallows it"),
        **dict.fromkeys(["away", "saw"], "it is on another site, which `--allow-site localhost` allows"),
        "page.html": "it is not an http or https address",
    }


def test_nothing_is_followed_while_robots_txt_is_out_of_reach(site, tmp_path):
    site.routes["/robots.txt"] = reply("Busy", 503)
    result = raq2sql.Store(tmp_path / "shop.db", warn=False).capture(f"{site.url}/one", follow=LINKS)
    assert asked(site) == ["/one"] and "robots.txt could not be fetched" in result.notices[0].message


def test_headers_and_secrets_stay_with_their_origin(site, tmp_path):
    token, tokens = "Zx81kQpL0aa7TTb3m9Yw", []
    site.routes |= {
        "/list": page(f"/own?token={token}", f"{site.other_url}/saw")
        + f"<a href={site.other_url}/end>Next page</a>",
        "/own": lambda request: (tokens.append(request.path), reply("<p>Own")(request)),
        "/end": page("/anvil"),
    }
    options = {"headers": {"X-Key": "k"}, "allow_sites": "localhost", "paginate": True}
    result = raq2sql.Store(tmp_path / "shop.db").capture(
        f"{site.url}/list?token={token}", follow=LINKS, **options
    )
    assert {path for path, headers in site.requests if "X-Key" in headers} == {"/list", "/own"}
    assert {"/saw", "/end", "/anvil"} <= {*asked(site)}
    assert tokens == [f"/own?token={token}"] and token not in str([*result])


def test_a_query_to_follow_needs_a_url(tmp_path):
    with pytest.raises(InputError, match="no field url"):
        raq2sql.Store(tmp_path / "shop.db").capture([], follow=PRICE)


@pytest.mark.parametrize(
    ("url", "found_on", "is_allowed"),
    [
        ("https://shop.example.co.uk/a", "http://www.example.co.uk:8080/", True),
        ("https://other.co.uk/", "https://example.co.uk/", False),
        ("https://one.github.io/", "https://two.github.io/", False),
        ("https://example.com.evil.example/", "https://example.com/", False),
        ("https://xn--bcher-kva.example/", "https://www.bücher.example/", True),
        ("http://192.0.2.1/", "http://198.51.2.1/", False),
        ("ftp://example.com/", "https://example.com/", False),
        ("http://example.com:port/", "https://example.com/", False),
        ("https://example.com/", "file:///saved.html", False),
    ],
)
def test_a_site_is_a_registered_name(url, found_on, is_allowed):
    assert (links.why_out_of_bounds(url, found_on, ()) is None) == is_allowed


PRIVATE = [
    "127.0.0.1",
    "10.1.2.3",
    "169.254.1.1",
    "100.64.0.1",
    "0.0.0.0",
    "::1",
    "fd00::1",
    "::ffff:10.0.0.1",
]


@pytest.mark.parametrize("address", [*PRIVATE, "64:ff9b::a00:1"])
def test_a_public_page_leads_to_no_private_address(monkeypatch, address):
    """Nothing is sent: the resolver is a stand-in, and there is no client."""
    hosts = {
        "www.example.com": ["1.2.3.4"],
        "lan.example.com": [address],
        "both.example.com": ["1.2.3.4", address],
    }

    async def resolve(host):
        return hosts[host]

    async def refusal(start, end, is_top):
        rules = links.LinkRules(None, CaptureOptions(allow_sites="*"))
        return await rules.refusal(f"http://{start}.example.com/", f"http://{end}.example.com/", is_top)

    monkeypatch.setattr(links, "resolve", resolve)
    for start, end, is_top in [("www", "lan", True), ("www", "both", True), ("both", "lan", False)]:
        assert "private address" in asyncio.run(refusal(start, end, is_top))
    assert asyncio.run(refusal("lan", "both", False)) is asyncio.run(refusal("www", "www", False)) is None
