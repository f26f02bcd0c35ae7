"""What a box hides beyond its edge: text that is cut short, scripted panels, and what stays unseen."""

from itertools import combinations

import pytest
from conftest import write_pages
from web_server import by_name

STYLE = "<style>body{font:16px/20px monospace}p,ul,h3{margin:0}.box{width:200px;overflow:hidden}</style>"
LONG = "We sell rope, twine and netting to crews along the coast, and we mend sails to order."
CLAMP = "display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:"
FADE = "linear-gradient(#0000,#fff)"
THUMB = "position:absolute;background:#888;"

# Each shows all of its text, with none lying over another.
CUT_SHORT = {
    "height": (f"<div class=box style='height:40px'>{LONG}</div>", LONG),
    "through-a-line": (f"<div class=box style='max-height:50px;transition:1s'><p>{LONG}</div>", LONG),
    "one-line": (f"<div class=box style='height:20px'>{LONG}</div>", LONG),
    "line-clamp": (f"<p class=box style='{CLAMP}2'>{LONG} <a href=#>Ask</a></p>", f"{LONG} Ask"),
    "clip": (f"<p style='width:200px;max-height:40px;overflow:clip'>{LONG}</p>", LONG),
    "contained": (f"<p style='width:200px;height:40px;contain:paint'>{LONG}</p>", LONG),
    "only-a-mask": (f"<p style='width:200px;height:40px;mask:{FADE}'>{LONG}</p>", LONG),
    "grid-row": (f"<div class=box style='display:grid;grid-template-rows:40px'><p>{LONG}</div>", LONG),
    "with-its-own-control": (
        "<div id=d class=box style='height:20px'><p>a<p>b</div>"
        "<button aria-expanded=false aria-controls=d>c</button>",
        "a b c",
    ),
    "between-items": ("<ul class=box style='height:40px'><li>a<li>b<li>c<li>d</ul>", "a b c d"),
    "table-rows": (
        "<div class=box style='height:50px'><table><tr><td>a<tr><td>b<tr><td>c<td>d</table></div>",
        "a b c d",
    ),
    "with-a-button": (
        "<div class=box style='height:20px'><h3>a</h3><p>b</div><button>Mehr anzeigen</button>",
        "a b Mehr anzeigen",
    ),
    "with-a-mask": (f"<div class=box style='height:20px;mask:{FADE}'><h3>a</h3><p>b</div>", "a b"),
    "with-a-fade": (
        f"<style>.box::after{{content:'';position:absolute;inset:0;background:{FADE}}}</style>"
        "<div class=box style='height:20px;position:relative'><h3>a</h3><p>b</div>",
        "a b",
    ),
    "in-a-component": (
        "<div><template shadowrootmode=open><div style='width:200px;height:40px;overflow:hidden'>"
        "<slot></slot></div>"
        f"</template>{LONG}</div>",
        LONG,
    ),
    "in-a-low-card": (
        "<div class=box style='height:60px;display:flex;flex-flow:column'>"
        f"<p class=box style='{CLAMP}2'>{LONG}<p>$5</div>",
        f"{LONG} $5",
    ),
    "in-placed-cards": (
        "<div style='position:relative;height:140px'>"
        + "".join(
            f"<div style='position:absolute;top:{top}px'><p class=box style='{CLAMP}2'>{LONG}<p>$5</div>"
            for top in (0, 70)
        )
        + "</div>",
        f"{LONG} $5 {LONG} $5",
    ),
    "in-grid-rows": (
        f"<div style='display:grid;grid-auto-rows:60px'><p class=box>{LONG}<p class=box>{LONG}</div>",
        f"{LONG} {LONG}",
    ),
}

HEADINGS = "<div style='display:flex;width:600px;justify-content:space-between;{}'><b>a</b><b>b</b></div>"
BODY = "<div style='width:200px;overflow:auto'><p style='width:600px'>c</div>"
OTHERS = {
    "closed-accordion": (
        "<h3>a</h3><div class=box style='max-height:0;padding:2px'>x</div><h3>b</h3>",
        "a b",
    ),
    "accordion-showing-its-heading": (f"<div class=box style='height:24px'><h3>a</h3><p>{LONG}</div>", "a"),
    "accordion-with-a-subtitle": (
        f"<div class=box style='height:40px'><h3>a<br>b</h3><p>{LONG}</div>",
        "a b",
    ),
    "slides": ("<div class=box style='height:40px'><p>a<br>b<p>x<br>y<p>x<br>y</div>", "a b"),
    "rotating-word": ("<div class=box style='height:20px'>a<br>x<br>y</div>", "a"),
    "rolling-digit": ("<div class=box style='height:20px;width:1ch'>0 1 2 3</div>", "0"),
    "rolled-on": ("<div class=box style='height:20px'><pre style='margin:-20px 0'>0\n1\n2</pre></div>", "1"),
    "caption-for-hovering": (
        "<div class=box style='height:40px;position:relative'>a<br>b"
        "<p style='position:absolute;top:100%'>x</div>",
        "a b",
    ),
    "heading-strip": (f"<div class=box>{HEADINGS.format('')}</div>{BODY}", "a b c"),
    "total-strip": (f"{BODY}<div class=box>{HEADINGS.format('')}</div>", "c a b"),
    "strip-with-spare-room": (
        f"<div class=box>{HEADINGS.format('padding-right:999px')}</div>{BODY}",
        "a b c",
    ),
    "strip-far-from-a-panel": (
        f"<div class=box style='margin-bottom:200px'>{HEADINGS.format('')}</div>{BODY}",
        "a c",
    ),
    "one-bar-for-two-strips": (
        f"<div class=box>{HEADINGS.format('')}</div><div class=box>{HEADINGS.format('height:99px')}</div>"
        "<div style='width:200px;overflow:auto'><div style='width:600px;height:1px'></div></div>",
        "a b a b",
    ),
    "pinned-column": (
        "<div style='display:flex;height:20px'><div class=box><h3>a</h3><p>b</div>"
        "<div style='overflow:auto'><p>c<p>d</div></div>",
        "a b c d",
    ),
    "drawn-scroll-bar": (
        "<div style='position:relative;width:200px'><div class=box style='height:100px'><p>a"
        "<h3 style='margin-top:360px'>b</h3>"
        f"</div><div style='{THUMB}right:0;top:0;width:7px;height:25px'></div></div>",
        "a b",
    ),
    "drawn-sideways-bar": (
        f"<div class=box style='position:relative'>{HEADINGS.format('')}"
        "<div style='position:absolute;inset:auto 0 0;"
        f"height:9px;opacity:0'><div style='{THUMB}width:66px;height:6px'></div></div></div>",
        "a b",
    ),
    "class-of-a-scroll-library": (f"<div class='box ps'>{HEADINGS.format('')}</div>", "a"),
}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    pages = {name: f"{STYLE}{html}<p>end" for name, (html, _) in (CUT_SHORT | OTHERS).items()}
    snapshots = by_name(write_pages(tmp_path_factory.mktemp("overflow"), pages))
    return {name: snapshot.seen for name, snapshot in snapshots.items()}


@pytest.mark.parametrize("name", CUT_SHORT | OTHERS)
def test_text_is_what_a_reader_can_get_to(seen, name):
    assert " ".join(seen[name].runs.text) == (CUT_SHORT | OTHERS)[name][1] + " end"


@pytest.mark.parametrize("name", CUT_SHORT)
def test_the_rest_of_a_text_lies_over_nothing(seen, name):
    runs = seen[name].runs
    words = [word for run in range(len(runs.text)) for word in runs.words(run)]
    for a, b in combinations(words, 2):
        assert a.y2 <= b.y1 + 1 or (a.x2 <= b.x1 and a.y1 < b.y2)
    assert not any(seen[name].elements.scrolled_out)


def test_a_heading_beyond_the_edge_is_scrolled_out_of_its_strip(seen):
    elements, (a, b, _, _) = seen["heading-strip"].elements, seen["heading-strip"].runs.box_id
    assert elements.pane[a] == elements.pane[b] != 0
    assert (elements.scrolled_out[a], elements.scrolled_out[b]) == (False, True)
