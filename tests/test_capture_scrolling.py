"""What loads as it is scrolled to, and lists that drop the rows that are out of view."""

import re

import pytest
from web_server import by_name, reply, serve, text_of

from raq2sql.reading import read_page

COUNT = 120
TEXTS = [f"Row {n // 2 * 2 if n in (60, 61) else n}" for n in range(COUNT)]  # two rows are equal
SETUP = f"""<script>const N = {COUNT}, H = 30, texts = {TEXTS};
    const row = (n, style = '') =>
        `<div style="height:30px;${{style}}"><span>${{texts[n]}}</span> <b>$5</b></div>`;
    function virtual(scroller, draw, size = 24) {{
        const top = () =>
            scroller === window ? Math.max(0, scrollY - list.parentNode.offsetTop) : scroller.scrollTop;
        const update = () => {{
            const first = Math.min(Math.floor(top() / H), N - size);
            draw(Array.from({{length: size}}, (_, n) => first + n), first);
        }};
        scroller.addEventListener('scroll', update);
        update();
    }}</script><h1>Stock</h1>"""
PANEL = "<div id=panel style='height:600px;overflow:auto'>{}</div><p>The end</p>"
TALL = "<div id=list style='height:3600px;position:relative'></div>"
BY_TOP = "list.innerHTML = rows.map((n) => row(n, `position:absolute;top:${n * H}px`)).join('')"


def virtual(body, draw, scroller="panel", size=24):
    return f"{SETUP}{body}<script>virtual({scroller}, (rows, first) => {{ {draw} }}, {size})</script>"


VIRTUAL = {
    "top": virtual(PANEL.format(TALL), BY_TOP),
    "window": virtual(f"<div>{TALL}</div><p>The end</p>", BY_TOP, "window", 30),
    "transform": virtual(
        PANEL.format("<div style='height:3600px;overflow:hidden'><div id=list></div></div>"),
        "list.style.transform = `translateY(${first * H}px)`;"
        "list.innerHTML = rows.map((n) => row(n)).join('')",
    ),
    "recycled": virtual(
        PANEL.format(TALL),
        """list.innerHTML ||= rows.map((n) => row(n, 'position:absolute')).join('');
        for (const n of rows) {
            list.children[n % 24].style.transform = `translateY(${n * H}px)`;
            list.children[n % 24].firstChild.firstChild.data = texts[n];
        }""",
    ),
    "spacers": virtual(
        PANEL.format("<table cellspacing=0><thead><tr><th>Name<th>Price<tbody id=list></table>"),
        """const gap = (n) => `<tr style="height:${n * H}px"></tr>`;
        list.innerHTML = gap(first) +
            rows.map((n) => `<tr style="height:30px"><td>${texts[n]}<td>$5`).join('') +
            gap(N - first - 24)""",
    ),
    "late": virtual(
        PANEL.format(TALL),
        f"""list.innerHTML = rows.map((n) =>
            `<div style="position:absolute;top:${{n * H}}px">Wait</div>`).join('');
        clearTimeout(window.timer); window.timer = setTimeout(() => {BY_TOP}, 80)""",
    ),
    "shadow": virtual(
        PANEL.format(TALL)
        + """<script>customElements.define('x-row', class extends HTMLElement {
            show(n) { this.attachShadow({mode: 'open'}).innerHTML = row(n); return this } })</script>""",
        """list.replaceChildren(...rows.map((n) => Object.assign(document.createElement('x-row').show(n),
            {style: `position:absolute;top:${n * H}px`})))""",
    ),
    "emptied": virtual(
        PANEL.format(TALL), f"for (const each of list.children) each.replaceChildren(); {BY_TOP}"
    ),
    "frame": "<iframe src=/top width=600 height=760></iframe>",
}
PROSE = "<p>Some words that fill the page.</p>" * 90
LAZY = {
    "observed": f"""{PROSE}<div id=late></div>{PROSE}<script>new IntersectionObserver(([each]) =>
        each.isIntersecting && fetch('/data').then((r) => r.text())
            .then((t) => late.textContent = t)).observe(late)</script>""",
    "listening": f"""{PROSE}<div id=late>Loading…</div>{PROSE}<script>onscroll = () => {{
        const {{top}} = late.getBoundingClientRect();
        if (top > 0 && top < innerHeight) late.textContent = 'Arrived' }}</script>""",
}
FEED = """<div id=feed></div><script>let n = 0;
    const more = () => {
        for (let i = 0; i < 10 && n < 50; i++) feed.innerHTML += `<p style="height:200px">Row ${n++}</p>` };
    addEventListener('scroll', () =>
        scrollY + innerHeight > document.body.scrollHeight - 50 && more()); more()</script>"""
OTHERS = {
    "feed": FEED,
    "holed": virtual(PANEL.format(TALL), f"rows = rows.filter((n) => n < 50 || n > 70); {BY_TOP}"),
    "wide": virtual(PANEL.format(TALL.replace("height", "width:4000px;height")), BY_TOP),
    "claims": "<table aria-rowcount=500><tr><td>a<tr><td>b<tr><td>c</table>",
}


@pytest.fixture(scope="module")
def site():
    routes = {f"/{name}": "<!doctype html>" + page for name, page in (VIRTUAL | LAZY | OTHERS).items()}
    with serve(routes | {"/data": reply("Arrived", delay=0.1)}) as site:
        yield site


@pytest.fixture(scope="module")
def seen(site):
    return by_name([f"{site.url}/{name}" for name in VIRTUAL | LAZY | OTHERS], per_host=6)


def rows(snapshot):
    return re.findall(r"Row \d+", text_of(snapshot))


@pytest.mark.parametrize("name", VIRTUAL)
def test_every_row_of_a_virtual_list_is_read(seen, name):
    assert (rows(seen[name]), seen[name].warnings) == (TEXTS, [])
    [main] = [each for each in read_page(seen[name].seen).lists if each.main]
    tops = [record.phrases[0].ink[1] for record in main.records]
    assert [top - tops[0] for top in tops] == [*range(0, 30 * COUNT, 30)]


@pytest.mark.parametrize("name", LAZY)
def test_what_loads_as_it_is_scrolled_to_is_read(seen, name):
    assert "Arrived" in text_of(seen[name]) and seen[name].warnings == []


def test_rows_that_were_not_read_are_reported(seen):
    assert len(rows(seen["feed"])) == 20
    assert [seen[name].warnings for name in ("feed", "holed", "wide", "claims")] == [
        ["a list grew as the page was scrolled, and may go on: --scroll reads it to its end"],
        ["some rows of a list that drops those out of view could not be read"],
        ["some columns of a list that drops those out of view could not be read"],
        ["a list holds 3 of the 500 rows that it claims"],
    ]


def test_paginating_reads_a_feed_to_its_end(site):
    feed = by_name(f"{site.url}/feed", paginate=True)["feed"]
    assert (rows(feed), feed.warnings) == ([f"Row {n}" for n in range(50)], [])
