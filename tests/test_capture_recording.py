"""What the walker records beside the text, and what it must not. All pages are captured in one batch."""

import json

import pytest
from conftest import write_pages
from web_server import by_name

from raq2sql.model.seen import Seen, Side

BAR = "*{margin:0}p{position:relative;width:100px;height:20px}p::after{content:'';position:absolute;"
STRIPED = "<body style='margin:0'><p style='margin:0;width:100px;height:20px;background:"

# The rectangle of each page's one red line, or None if it has no line.
LINES = {
    "bar": (f"<style>{BAR}left:0;right:0;top:50%;height:2px;background:red}}</style><p>a", (0, 10, 100, 12)),
    "bordered-bar": (
        f"<style>{BAR}left:0;width:50%;top:50%;border-top:2px solid red;translate:0 -50%}}</style><p>a",
        (0, 9, 50, 11),
    ),
    "slanted-bar": (
        f"<style>{BAR}left:0;right:0;top:10px;height:1px;background:red;transform:rotate(-8deg)}}"
        "</style><p>a",
        (0, 3, 100, 18),
    ),
    "half-a-box": (f"<style>{BAR}inset:0 0 50%;border-bottom:1px solid red}}</style><p>a", (0, 9, 100, 10)),
    "bar-for-hovering": (
        f"<style>{BAR}inset:50% 0 auto;height:2px;background:red;transform:scaleX(0)}}</style><p>a",
        None,
    ),
    "thick-bar": (f"<style>{BAR}inset:0;background:red}}</style><p>a", None),
    "thin-box": ("<body style='margin:0'><div style='width:50px;height:1px;background:red'>", (0, 0, 50, 1)),
    "band": (f"{STRIPED}linear-gradient(#0000 45%,red 0 55%,#0000 0)'>a", (0, 9, 100, 11)),
    "sized-gradient": (f"{STRIPED}linear-gradient(red,red) 0 50%/100% 2px no-repeat'>a", (0, 9, 100, 11)),
    "diagonal": (
        f"{STRIPED}linear-gradient(to top right,#0000 calc(50% - 1px),red,#0000 calc(50% + 1px))'>a",
        (0, 0, 100, 20),
    ),
    "wash": (f"{STRIPED}linear-gradient(#0000,red)'>a", None),
    "svg-line": ("<body style='margin:0'><svg><line x2=50 y1=5 y2=5 stroke=red /></svg>", (0, 5, 50, 6)),
    "svg-path": ("<body style='margin:0'><svg><path d='m0 9l50-9' stroke=red /></svg>", (0, 0, 50, 9)),
    "line-in-a-frame": (
        "<body style='margin:0'><iframe style='border:0;margin-top:100px' srcdoc=\"<body style='margin:0'>"
        "<div style='width:50px;height:1px;background:red'>\"></iframe>",
        (0, 100, 50, 101),
    ),
}

# Each run follows "^" if it is raised and "_" if it is lowered.
SHIFTS = {
    "tags": ("249<sup>99</sup> H<sub>2</sub>O", "249 ^99 H _2 O"),
    "raised-first": ("<sup>$</sup>5", "^$ 5"),
    "offset": ("5<span style='position:relative;top:-5px'>99</span>", "5 ^99"),
    "aligned-to-the-top": (
        "<p style='font-size:40px'>5<i style='font-size:14px;vertical-align:top'>99",
        "5 ^99",
    ),
    "sup-that-is-level": ("5<sup style='vertical-align:baseline'>99</sup><small>c</small>", "5 99 c"),
    "wrapped": (
        "<p style='width:60px;line-height:1'>one two three<sup>4</sup> <b>fiveish</b>",
        "one two three ^4 fiveish",
    ),
}

PAGES = {
    "paint": """
        <p id=top style='border-top:1px solid;border-left:1px solid #0000;border-right:1px solid #fff'>a
        <p id=shadow style='box-shadow:0 1px 2px #888'>a
        <p id=reset style='box-shadow:0 0 #000;border:0 solid'>a
        <p id=outline style='outline:1px solid'>a<p id=tint style='background:rgb(0 0 0 / 20%)'>a
        <p id=inset style='box-shadow:inset 0 0 0 9999px #123456'>a<p id=image style='background:url(a.png)'>a
        <table><tr id=row style='border:1px solid'><td>a</table>
        <table style='border-collapse:collapse'><tr id=ruled style='border-bottom:1px solid'><td>a</table>""",
    "type": """<u><i id=a style='font-family:"Odd, Sans",serif'>a</i></u>
        <b id=b style='font-family:serif'>b</b>""",
    "markers": """<style>#own::marker{content:'→ '}</style><ul><li>a<li id=own>b
        <li style='list-style:none'>c</ul>
        <ol start=9><li>a<li hidden>b<li>c</ol><ol reversed type=I><li>a<li>b</ol><ol>
        <li value=7>a<li>b</ol>""",
    "states": """<input id=box type=checkbox><input id=radio type=radio>
        <fieldset disabled><input id=off></fieldset>
        <select size=2><option id=one>a</select><details id=more><summary>b</summary></details>
        <script>box.checked = one.selected = more.open = true; off.ariaLabel = 'c'</script>""",
    "words": """<p style='width:130px;font:20px monospace;word-spacing:9px;text-transform:uppercase'>i&shy;i
        <!---->wide \u200b one two</p><p style='font:20px monospace'><b>wide</b>""",
    "metadata": """<meta property=OG:image content=https://a.example/0123456789abcdef01234567.png>
        <meta property=og:image content=b.png><meta name=author content='Ann Lee'>
        <script type=application/ld+json> {"price": 1,} </script>
        <div itemscope itemtype=https://schema.org/Product itemref=far hidden><h1 itemprop=name> Blue
        kettle</h1><a itemprop=url href=https://a.example/k>x</a>
        <p itemprop=offers itemscope><meta itemprop=price content=12.50>
        <time itemprop=until datetime=2030>x</time>
        <p itemprop=offers itemscope><data itemprop=price value=9>x</data></div>
        <i id=far itemprop=sku>K1</i>""",
    "secrets": """<meta name=csrf-token content=SECRET><meta name=google-site-verification content=SECRET>
        <meta name=_token content=SECRET><meta name=x content=SECRET0123456789abcdef>
        <meta name=config content='{"apiKey":"SECRET"}'><meta name=env content='%7B%22key%22:%22SECRET%22%7D'>
        <script type=application/ld+json>{"name": "Kettle", "accessToken": "SECRET"}</script>
        <body data-csrf=SECRET hx-headers='{"X-CSRFToken": "SECRET"}' data-token=SECRET0123456789abcdef>
        <a id=link href='https://a.example/out?_wpnonce=SECRET&annonce=2' data-token=ETH data-key=k>a</a>
        <form itemscope><input type=hidden name=t value=SECRET itemprop=t content=SECRET>
        <div data-model='{"typed":"SECRET"}'>
        <input id=password type=password name=pw value=SECRET title=SECRET
        data-reversed=TERCES placeholder=SECRET></div>
        <input autocomplete='billing cc-number' value=SECRET><input autocomplete=one-time-code value=SECRET>
        <input name=cardNumber value=SECRET><label>Security code <input value=SECRET></label>
        <input name=user[password] value=SECRET><input name=api_key value=SECRET>
        <input value='4111 1111 1111 1111'><input name=ean value=4006381333931>
        <input type=submit name=reset-password value=Reset></form>""",
}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    pages = {name: case[0] for name, case in (LINES | SHIFTS).items()} | PAGES
    snapshots = by_name(write_pages(tmp_path_factory.mktemp("recording"), pages))
    return {name: snapshot.seen for name, snapshot in snapshots.items()}


def by_id(page, column):
    values = zip(page.elements.attrs, getattr(page.elements, column), strict=True)
    return {attrs["id"]: value for attrs, value in values if "id" in attrs}


@pytest.mark.parametrize("name", LINES)
def test_a_drawn_line_has_its_rectangle(seen, name):
    lines, expected = seen[name].lines, LINES[name][1]
    found = list(zip(lines.x1, lines.y1, lines.x2, lines.y2, lines.color, strict=True))
    assert found == ([(*expected, "#ff0000")] if expected else [])
    assert {seen[name].elements.tag[box] for box in lines.box_id} <= {"p", "div", "line", "path"}


@pytest.mark.parametrize("name", SHIFTS)
def test_raised_and_lowered_text(seen, name):
    runs = seen[name].runs
    marks = ["^" if shift > 1 else "_" if shift < -1 else "" for shift in runs.shift]
    assert " ".join(map(str.__add__, marks, runs.text)) == SHIFTS[name][1]


def test_only_borders_and_backgrounds_that_show_are_recorded(seen):
    borders, backgrounds = (by_id(seen["paint"], column) for column in ("border", "background"))
    drawn = {"top": Side.TOP, "shadow": 15, "outline": 15, "ruled": Side.BOTTOM}
    assert {id: sides for id, sides in borders.items() if sides} == drawn
    filled = {"tint": "#cccccc", "inset": "#123456", "image": "image"}
    assert {id: color for id, color in backgrounds.items() if color} == filled


def test_type(seen):
    page = seen["type"]
    assert by_id(page, "italic") == by_id(page, "underlined") == {"a": True, "b": False}
    assert by_id(page, "font_family") == {"a": "Odd, Sans", "b": "serif"}


def test_markers_are_as_shown(seen):
    elements = seen["markers"].elements
    markers = [marker for tag, marker in zip(elements.tag, elements.marker, strict=True) if tag == "li"]
    assert markers == ["•", "→", None, "9.", "10.", "II.", "I.", "7.", "8."]


def test_states_are_those_of_now(seen):
    states = {"box": "checked", "radio": "", "off": "disabled", "one": "selected", "more": "open"}
    assert by_id(seen["states"], "states") == states
    assert by_id(seen["states"], "attrs")["off"]["aria-label"] == "c"


def test_each_word_has_its_rectangle(seen):
    runs = seen["words"].runs
    wide, one, two = runs.words(1)
    assert [runs.text[1][word.start : word.end] for word in (wide, one, two)] == ["WIDE", "ONE", "TWO"]
    assert wide.x2 - wide.x1 == pytest.approx(runs.x2[2] - runs.x1[2], abs=1)
    assert (wide.x1, wide.y1, two.x2, two.y2) == (runs.first_x1[1], runs.y1[1], runs.last_x2[1], runs.y2[1])
    assert (one.x1, one.y1) == (runs.last_x1[1], runs.last_y1[1])
    assert list(runs.words(2)) == [(0, 4, runs.x1[2], runs.y1[2], runs.x2[2], runs.y2[2])]


def test_metadata(seen):
    metadata = seen["metadata"].metadata
    pictures = ["https://a.example/0123456789abcdef01234567.png", "b.png"]
    assert metadata.meta == {"og:image": pictures, "author": ["Ann Lee"]}
    assert metadata.json_ld == [' {"price": 1,} ']
    offers = [{"price": "12.50", "until": "2030"}, {"price": "9"}]
    product = {"@type": "Product", "name": "Blue kettle", "url": "https://a.example/k", "sku": "K1"}
    assert metadata.microdata == [product | {"offers": offers}]


def test_no_secret_is_recorded(seen):
    page = seen["secrets"]
    assert not [secret for secret in (b"SECRET", b"TERCES", b"4111") if secret in page.to_json()]
    assert page.runs.text == ["a", "Security code", "4006381333931", "Reset"]
    assert json.loads(page.metadata.json_ld[0]) == {"name": "Kettle", "accessToken": ""}
    assert by_id(page, "attrs")["password"] == {"id": "password", "type": "password", "name": "pw"}
    link = {
        "id": "link",
        "href": "https://a.example/out?_wpnonce=&annonce=2",
        "data-token": "ETH",
        "data-key": "k",
    }
    assert by_id(page, "attrs")["link"] == link


def test_what_was_seen_comes_back_from_json(seen):
    assert all(Seen.from_json(page.to_json()) == page for page in seen.values())


def test_a_column_that_was_not_recorded_gets_its_default(seen):
    whole = json.loads(seen["words"].to_json())
    del whole["lines"], whole["metadata"], whole["elements"]["border"]
    del whole["runs"]["word_lines"], whole["runs"]["baseline"]
    page = Seen.from_json(json.dumps(whole))
    assert page.elements.border == [0] * len(page.elements.tag)
    assert (page.lines.box_id, page.metadata.meta) == ([], {})
    assert page.runs.baseline == pytest.approx(seen["words"].runs.baseline, abs=2)
    assert [word[:2] for word in page.runs.words(1)] == [(0, 4), (5, 8), (9, 12)]
