"""Lists that go on: each way of paging gives one page, with each row once."""

from urllib.parse import parse_qs, urlsplit

import pytest
from web_server import by_name, reply, serve

import raq2sql
from raq2sql import store
from raq2sql.engine.targets import macros
from raq2sql.reading import read_page

NAMES = ["Anvil", "Bellows", "Chisel", "Drill", "Easel", "File", "Gouge", "Hammer", "Iron", "Jigsaw"]
ROWS = [(name, f"${place + 3}.50") for place, name in enumerate(NAMES)]
PARTS = [ROWS[:4], ROWS[4:8], ROWS[8:]]
FRAME = """<!doctype html><meta charset=utf-8><title>Tools</title>{head}
<nav><a href=/>Home</a> <a href=/about>About</a> <a href=/help>Help</a></nav>
<main><h1>Tools, page {page}</h1><p>Department: Workshop</p><p>Page {page} of 3</p>{body}</main>
<footer><p>Delivery: $9.00</p></footer>"""


def items(rows):
    return (
        "<ul id=list>" + "".join(f"<li><a href=/tool/{a}>{a}</a> <b>{b}</b></li>" for a, b in rows) + "</ul>"
    )


def table(rows):
    cells = "".join(f"<tr><td>{name}<td>{price}" for name, price in rows)
    return f"<table><tr><th>Tool<th>Price{cells}</table>"


def cards(rows):
    boxes = "".join(
        f"<div style='border:1px solid'><h3>{a}</h3><p>{b}</p><p>In stock</p></div>" for a, b in rows
    )
    return f"<div style='display:grid;grid-template-columns:repeat(3,1fr);gap:9px'>{boxes}</div>"


def flat(rows):
    return "".join(f"<h3>{name}</h3><p>{price}</p><p>In stock</p>" for name, price in rows)


def pinned(rows):
    columns = ("".join(f"<div>{cell}</div>" for cell in column) for column in zip(*rows, strict=True))
    return "<div style='display:flex;gap:40px'><section>{}</section><div><div>{}</div></div></div>".format(
        *columns
    )


def link(label, extra=""):
    return lambda page, last: f"<p><a href='?page={page + 1}' {extra}>{label}</a></p>" * (page < last)


def numbers(page, last):
    places = (f"<b>{n}</b>" if n == page else f"<a href='?page={n}'>{n}</a>" for n in range(1, last + 1))
    return f"<div>{' '.join(places)}</div>"


def paged(way=None, draw=items, parts=PARTS, head=lambda page: "", instead=None):
    def answer(request):
        page = int(parse_qs(urlsplit(request.path).query).get("page", ["1"])[0])
        body = draw(parts[min(page, len(parts)) - 1]) + (way or link("Next"))(page, len(parts))
        (instead or {}).get(page, reply(FRAME.format(page=page, body=body, head=head(page))))(request)

    return answer


def scripted(control, act, start=""):
    """`show(n)` draws a part, and `add(n)` appends it. Both fetch it."""
    script = f"""<script>let page = 1;
        const get = (n) => fetch({start!r} + '/part' + n).then((r) => r.ok ? r.text() : Promise.reject());
        const end = (n) => {{ page = n; if (n == 3) on.disabled = true }};
        const show = (n) => get(n).then((html) => {{ list.outerHTML = html; end(n) }});
        const add = (n) => get(n).then((html) => {{ list.innerHTML += html.slice(12, -5); end(n) }});
        on.onclick = () => {act}(page + 1)</script>"""
    return FRAME.format(page=1, head="", body=items(PARTS[0]) + control + script)


CAROUSEL = """<section><div style='overflow:hidden;width:300px;white-space:nowrap'>
    <span style='display:inline-block;width:300px'>Spring sale</span>
    <span style='display:inline-block;width:300px'>New in</span>
    </div><button onclick="fetch('/wrong')" aria-label=Next>›</button></section>"""
WAYS = {
    "next": paged(),
    "german": paged(link("Weiter »"), table),
    "japanese": paged(link("次へ"), cards),
    "arrow": paged(link("→"), flat),
    "icon": paged(link("<svg width=9 height=9></svg>", "aria-label='Page suivante'")),
    "rel": paged(link("Onwards and upwards", "rel=next")),
    "head": paged(lambda *_: "", head=lambda page: f"<link rel=next href='?page={page + 1}'>" * (page < 3)),
    "numbers": paged(numbers, table),
    "last": paged(
        lambda page, last: "<a href='?page=3'>»</a> <a href=/wrong>Last page</a>" + link("›")(page, last)
    ),
    "decoys": paged(lambda *at: CAROUSEL + "<a rel=next href=/wrong>Next article</a>" + link("Next")(*at)),
    "disabled": paged(
        lambda page, last: link("Next")(page, last) or "<a href=/wrong aria-disabled=true>Next</a>"
    ),
    "clamped": paged(lambda page, _: link("Next")(page, 99)),
    "circle": paged(lambda page, _: link("Next")(page % 3, 99)),
    "slid": paged(parts=[ROWS[:4], ROWS[3:7], ROWS[5:9], ROWS[9:]], draw=table),
    "slid-cards": paged(parts=[ROWS[:4], ROWS[3:9], ROWS[9:]], draw=cards),
    "replaced": scripted("<button id=on>Next</button>", "show"),
    "more": scripted("<button id=on>Load more</button>", "add"),
}
TWINS = [[ROWS[0], ROWS[1], ROWS[1], ROWS[2]], [ROWS[3], ROWS[0], ROWS[4]]]
STOCK = [(name, "Yes" if place % 5 != 1 else "No") for place, name in enumerate(NAMES)]
OTHERS = {
    "single": paged(parts=[[row] for row in ROWS[:3]]),
    "pinned": paged(parts=[STOCK[:5], STOCK[5:]], draw=pinned),
    "twins": paged(parts=TWINS, draw=table),
    "empty": paged(lambda page, _: link("Next")(page, 99), parts=[*PARTS, []]),
    "alone": FRAME.format(
        page=1, head="", body=items(ROWS) + CAROUSEL + "<a rel=next href=/wrong>How to sharpen a saw</a>"
    ),
}
BROKEN = {
    "gone": (paged(instead={3: reply("Gone", 404)}), "page 3: HTTP 404"),
    "challenge": (paged(instead={2: reply("<h1>Are you human?</h1>")}), "page 2: what came in its place"),
    "excuse": (
        paged(instead={2: reply(FRAME.format(page=2, head="", body="<div>Try again later</div>"))}),
        "none of the list",
    ),
    "no-data": (scripted("<button id=on>Next</button>", "show", "/no"), "page 2: a script or request"),
    "abroad": (paged(lambda *_: "<a href='http://localhost:1/wrong'>Next page</a>"), "another site"),
    "robots": (paged(lambda *_: "<a href=/wrong/secret>Next page</a>"), "robots.txt disallows it"),
    "hop": (paged(instead={2: reply("", 302, Location="/wrong/secret")}), "robots.txt disallows it"),
}


@pytest.fixture(scope="module")
def site():
    routes = WAYS | OTHERS | {name: route for name, (route, _) in BROKEN.items()}
    routes |= {f"part{n}": items(rows) for n, rows in enumerate(PARTS, 1)}
    routes["robots.txt"] = "User-agent: *\nDisallow: /wrong/secret"
    with serve({f"/{name}": route for name, route in routes.items()}) as site:
        yield site


@pytest.fixture(scope="module")
def seen(site):
    return by_name(
        [f"{site.url}/{name}" for name in [*WAYS, *OTHERS, *BROKEN]], paginate=True, retries=0, per_host=6
    )


@pytest.fixture(scope="module")
def shop(seen, tmp_path_factory):
    path = tmp_path_factory.mktemp("paging") / "shop.db"
    with store.Writer(path, macros) as writer:
        for snapshot in seen.values():
            writer.add(snapshot)
    return raq2sql.Store(path, warn=False)


def rows(snapshot):
    assert snapshot.error is None
    [main] = [each for each in read_page(snapshot.seen).lists if each.main]
    return [tuple(" ".join(phrase.text for phrase in record.phrases).split()[:2]) for record in main.records]


@pytest.mark.parametrize("name", WAYS)
def test_each_way_gives_each_row_once_and_in_order(seen, name):
    assert (rows(seen[name]), seen[name].warnings) == (ROWS, [])


def test_no_decoy_and_no_refused_address_is_asked_for(seen, site):
    assert [path for path, _ in site.requests if "wrong" in path] == []
    assert (rows(seen["alone"]), seen["alone"].seen.later_parts) == (ROWS, [])


def test_equal_rows_stay_two(seen):
    assert rows(seen["twins"]) == TWINS[0] + TWINS[1]


def test_columns_in_lists_of_their_own_stay_in_line(seen):
    lines = [tuple(phrase.text for phrase in line) for line in read_page(seen["pinned"].seen).page.lines]
    assert [line for line in lines if line[0] in NAMES] == STOCK


def test_pages_of_one_row_are_joined(seen):
    assert [text for text in read_page(seen["single"].seen).page.texts if text in NAMES] == NAMES[:3]


def test_an_empty_page_ends_the_list(seen):
    assert (rows(seen["empty"]), seen["empty"].warnings) == (
        ROWS,
        ["the list ended at a page that shows no rows"],
    )


@pytest.mark.parametrize("name", BROKEN)
def test_a_list_that_breaks_off_is_a_failure(seen, name):
    assert seen[name].seen is None
    assert seen[name].error.startswith("the list broke off") and BROKEN[name][1] in seen[name].error


@pytest.mark.parametrize("name", ["next", "german", "japanese", "arrow", "slid"])
def test_queries_read_the_parts_as_one_page(shop, site, name):
    query = """for price in Match(text ~ "^\\$\\d+.50$") let title := first Text(tag = "h1")
        return {price: price, title: title, department: field("Department")}"""
    found = [[*row.values()][:3] for row in shop.run(query, page=f"{site.url}/{name}")]
    assert found == [[price, "Tools, page 1", "Workshop"] for _, price in ROWS]


def test_the_tables_of_the_parts_are_one(shop, site):
    [found] = shop.tables(page=f"{site.url}/slid")
    assert [(row["Tool"], row["Price"]) for row in found] == ROWS


def test_a_selector_and_a_cap(site):
    site.routes["/odd"] = paged(link("Onwards", "id=on"))
    site.routes["/two"] = paged(link("Onwards", "id=on"), parts=PARTS[:2])
    seen = by_name(
        [f"{site.url}/{name}" for name in ("odd", "two", "next")], next="text=Onwards", max_pages=2
    )
    assert [(rows(seen[name]), seen[name].warnings) for name in ("odd", "two", "next")] == [
        (ROWS[:8], ["the list goes on, but --max-pages stopped it after 2"]),
        (ROWS[:8], []),
        (ROWS[:4], ["nothing matched text=Onwards, so only one page was read"]),
    ]


def test_links_are_followed_without_scripts(site):
    assert rows(by_name(f"{site.url}/numbers", paginate=True, js=False)["numbers"]) == ROWS


def test_a_row_that_moves_to_another_part_is_no_change(site, tmp_path):
    shop, url = raq2sql.Store(tmp_path / "shop.db"), f"{site.url}/moving"
    later = [("Adze", "$1.50"), *ROWS]
    for version in (ROWS, later):
        site.routes["/moving"] = paged(parts=[version[:4], version[4:8], version[8:]], draw=table)
        shop.capture(url, paginate=True)
    [outcome] = shop.diff('for r in Record("Tool") return {tool: r["Tool"], price: r["Price"]}', key="tool")
    assert [(change.kind, change.row["tool"]) for change in outcome.changes] == [("added", "Adze")]
