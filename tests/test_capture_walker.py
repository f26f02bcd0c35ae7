"""What the walker sees in a page. All pages are captured in one batch."""

import pytest
from web_server import by_name, element, rows_of, text_of

ABSOLUTE = "position:absolute;"
HIDDEN = "overflow:hidden;"
TALL = "<p>a<p style='margin-top:2000px'>b"
BACK = "backface-visibility:hidden;"
TURNED = "transform:rotateY(180deg);"

TEXTS = {
    "closed-root": (
        "<div><template shadowrootmode=closed>a <slot></slot> c</template><b>b</b></div>",
        "a b c",
    ),
    "closed-root-in-frame": (
        "<iframe srcdoc='<div><template shadowrootmode=closed>in</template>out</div>'></iframe>",
        "in",
    ),
    "closed-roots-far-down": (
        "<div>" * 64 + "<div><template shadowrootmode=closed>" * 70 + "a" + "</template>" * 70,
        "a",
    ),
    "slots-reorder": (
        "<p><template shadowrootmode=open><slot name=z></slot> <slot name=y></slot> <slot name=x>c</slot>"
        "</template><i slot=y>b</i><i slot=z>a</i>unslotted</p>",
        "a b c",
    ),
    "clobbered": (
        "<form>a <input type=hidden name=firstChild><input type=hidden name=nodeType>"
        "<input type=hidden name=getAttribute><input type=hidden name=nextSibling>"
        "<input type=hidden name=localName></form>b<img name=documentElement><img name=body>"
        "<i id=raq2sql></i><i id=innerWidth></i><i id=arrival></i>",
        "a b",
    ),
    "patched-prototypes": (
        "<script>Element.prototype.getBoundingClientRect = Range.prototype.getClientRects = getComputedStyle"
        " = setTimeout = Array.prototype.push = () => { throw 1 }</script>a",
        "a",
    ),
    "counters": (
        "<style>p{counter-increment:n}p::before{content:counter(n,upper-roman) '. '}</style><p>a<p>b",
        "I. a II. b",
    ),
    "quotes": ("<q>a</q>", "“a”"),
    "generated-twins": (
        "<style>i::after{content:attr(title)}</style><p><i title=a></i> <i title=b></i>",
        "a b",
    ),
    "generated-hidden": (
        f"<style>p::after{{content:'x';opacity:0}}p::before{{content:'y';{ABSOLUTE}left:-999px}}</style><p>a",
        "a",
    ),
    "generated-in-frame": ("<iframe srcdoc=\"<style>p::before{content:'$'}</style><p>5\"></iframe>", "$5"),
    "icons": (
        "<style>b::before{content:'\\f101'}</style><b></b>"
        "\ue001<i style='font-family:Material Icons'>home</i>a",
        "a",
    ),
    "markers": ("<ol><li>a</ol><input placeholder=b><img alt=c src=none.png>", "a"),
    "svg": (
        "<svg><title>x</title><defs><text>y</text></defs><text y=20>a<tspan>b</tspan></text></svg>",
        "ab",
    ),
    "controls": (
        "<input id=i value=old><textarea>b\nc</textarea><select size=2><option>d<option>e</select>"
        "<input type=checkbox value=x><input type=submit><script>i.value='a'</script>",
        "a b c d e Submit",
    ),
    "masked-fields": (
        "<input value=x style='-webkit-text-security:disc'><input autocomplete=current-password value=y>a",
        "a",
    ),
    "transforms": (
        "<p style='text-transform:uppercase'>straße<p style='text-transform:capitalize'>it's <b>o</b>ne"
        "<p lang=tr style='text-transform:uppercase'>i",
        "STRASSE It's One İ",
    ),
    "joiners": ("a\u200db\u2060c می\u200cروم", "abc می\u200cروم"),
    "lone-surrogate": ("<p id=p><script>p.textContent = p.title = 'a\\ud800'</script>", "a\ufffd"),
    "transparent": (
        "<p style='color:transparent'>x<p style='font-size:0'>y<p style='transform:scale(0)'>z"
        "<p style='color:transparent;background:red;background-clip:text'>a",
        "a",
    ),
    "filtered-away": (
        "<p style='filter:blur(1px) opacity(0)'>x<p style='opacity:.1'><b style='filter:opacity(5%)'>y</b>"
        "<style>i::after{content:'z';filter:opacity(0)}</style><p style='filter:opacity(.5)'><i>a</i>",
        "a",
    ),
    "masked-away": (
        "<p style='mask:linear-gradient(#0000,#0000)'>x<p style='mask:linear-gradient(red,red) 0 0/0 0'>y"
        "<p style='mask:linear-gradient(red,#0000)'>a",
        "a",
    ),
    "inkless": (
        "<p style='color:#0000;-webkit-text-stroke:1px #0000;text-shadow:0 0 #0000'>x"
        "<svg><text y=20 fill=none stroke=red stroke-opacity=0>y</text>"
        "<text y=40 fill=none stroke=red>a</text></svg>",
        "a",
    ),
    "clipped-to-nothing": (
        "<p style='clip-path:xywh(0 0 0 0)'>x<p style='clip-path:ellipse(50% 0)'>y"
        "<p style='clip-path:path(\"M0 0\")'>z"
        "<p style='clip-path:polygon(0 0,calc(100% - 9px) 0,100% 100%,0 100%)'>a"
        "<p style='clip-path:circle(at 0 0)'>b",
        "a b",
    ),
    "svg-use": (
        "<svg hidden style='display:none'><symbol id=s viewBox='0 0 50 50'><text y=20>a</text></symbol></svg>"
        "<svg><defs><text id=t y=20>b</text><g id=g><use href=#t /></g><g id=loop><use href=#loop />"
        "</g></defs>"
        "<use href=#s width=50 height=50 /><use href=#g x=60 /><use href=#t fill=none /><use href=#t x=900 />"
        "<use href=#loop /></svg>",
        "a b",
    ),
    "deep": (
        "<p id=p><script>let e = p; for (let n = 0; n "
        "< 1500; n++) e = e.appendChild(document.createElement('div'));"
        "e.append('a')</script>",
        "a",
    ),
    "shown-in-hidden": ("<p style='visibility:hidden'>x<b style='visibility:visible'>a</b>", "a"),
    "clip-path": ("<p style='clip-path:inset(50%)'>x<p style='clip-path:inset(0 round 4px)'>a", "a"),
    "indented-away": (f"<p style='text-indent:-999px;{HIDDEN}'>x<p>a", "a"),
    "escapes-overflow": (f"<div style='height:0;{HIDDEN}'>x<p style='{ABSOLUTE}top:50px'>a</div>", "a"),
    "held-by-overflow": (
        f"<div style='height:0;position:relative;{HIDDEN}'><p style='{ABSOLUTE}'>x</div>a",
        "a",
    ),
    "carousel": (
        f"<div style='display:flex;width:99px;{HIDDEN}'>"
        "<p style='flex:0 0 99px'>a<p style='flex:0 0 99px'>x</div>",
        "a",
    ),
    "cut-figure-stays-whole": (f"<p style='width:30px;{HIDDEN}'>1234567890", "1234567890"),
    "drawer": ("<p style='position:fixed;left:100%'>x<p>a", "a"),
    "scroll-lock": (f"<body style='height:100vh;{HIDDEN}'><p style='margin-top:2000px'>a", "a"),
    "wide-right-to-left": ("<html dir=rtl><p style='margin-right:3000px'>a", "a"),
    "reversed-panel": (
        "<div style='display:flex;flex-flow:column-reverse;height:30px;overflow:auto'><p>a<p>b<p>c</div>",
        "a b c",
    ),
    "skipped-content": ("<div hidden=until-found>x</div><canvas>y</canvas><noscript>z</noscript>a", "a"),
    "hidden-frame": ("<iframe srcdoc=x style='visibility:hidden'></iframe>a", "a"),
    "frames-in-order": (
        'a<iframe srcdoc="b<iframe srcdoc=c></iframe>d"></iframe>e<iframe srcdoc=f></iframe>g',
        "a b c d e f g",
    ),
    "late-timer": ("<p id=p>x<script>setTimeout(() => p.textContent = 'a', 2500)</script>", "a"),
    "far-timer": ("<p id=p>a<script>setTimeout(() => p.textContent = 'x', 60000)</script>", "a"),
    "counts-up": (
        "<p id=p><script>n = 0, t = setInterval(() => (p.textContent = ++n) == 40 && clearInterval(t), 50)"
        "</script>",
        "40",
    ),
    "polls": (
        "a<script>setInterval(() => {}, 5); (function f() { requestAnimationFrame(f) })()</script>",
        "a",
    ),
    "long-listing": ("<pre>" + "a b\n" * 5000 + "</pre>c", "a b " * 5000 + "c"),
    "blinks": ("<style>@keyframes b{0%,99%{opacity:0}}p{animation:b 9s infinite}</style><p>a", "a"),
    "fonts-named-like-icons": (
        "<p style='font-family:Lexicon'>a<p style='font-family:FontAwesome,Arial'>b"
        "<p style='font-family:shop-icons,Arial'>Buy now",
        "a b Buy now",
    ),
    "drawn-by-its-shadow": (
        "<body style='color:transparent'><p style='text-shadow:0 0 red'>a"
        "<p style='text-shadow:0 0 9px red'>x",
        "a",
    ),
    "card": (f"<p style='{BACK}'>a<p style='{BACK}{TURNED}'>x", "a"),
    "turned-card": (
        f"<div style='transform-style:preserve-3d;{TURNED}'><p style='{BACK}'>x<p style='{BACK}{TURNED}'>a",
        "a",
    ),
    "written-backwards": ("<bdo dir=rtl>99.21$</bdo> <bdo dir=rtl>שלום</bdo>", "$12.99 שלום"),
    "svg-lines": (
        "<svg><text y=20>12<tspan x=0 dy=20>34</tspan><tspan x=99>56</tspan></text></svg>",
        "12 34 56",
    ),
    "fixed-body": (f"<body style='position:fixed;top:-500px;width:100%'>{TALL}", "a b"),
    "both-locked": (f"<style>html,body{{{HIDDEN}height:100%}}</style>{TALL}", "a b"),
    "smooth-scroller": (
        f"<body style='height:2100px'><div style='position:fixed;inset:0;{HIDDEN}'>{TALL}",
        "a b",
    ),
    "shown-when-scrolled-to": (
        "<p id=p style='margin-top:2000px;visibility:hidden'>a<script>new IntersectionObserver(([seen]) =>"
        " seen.isIntersecting && (p.style.visibility = 'visible')).observe(p)</script>",
        "a",
    ),
    "fades-in-when-scrolled-to": (
        "<style>i{display:block;margin-top:2000px;opacity:0;transition:1s}</style>"
        "<i>a</i><i id=p>x</i><i>b</i>"
        "<script>for (const i of document.querySelectorAll('i:not(#p)'))"
        " new IntersectionObserver(([seen]) => i.style.opacity = +seen.isIntersecting).observe(i)</script>",
        "a b",
    ),
    "after-a-transition": (
        "<p id=p style='transition:1s' ontransitionend='this.remove(); c.hidden = false'>x<p id=c hidden>a"
        "<script>onload = () => { p.offsetTop; p.style.opacity = 0 }</script>",
        "a",
    ),
    "after-an-animation": (
        "<p id=p>x<script>p.animate({}, 800).onfinish = () => p.innerText = 'a'</script>",
        "a",
    ),
    "after-a-frame": ("<p id=p>x<script>requestAnimationFrame(() => p.innerText = 'a')</script>", "a"),
    "after-a-resize": (
        "<p id=p>x<script>new ResizeObserver(() => p.innerText = 'a').observe(p)</script>",
        "a",
    ),
    "autofocus": ("<style>input:not(:focus)+p{display:none}</style><input autofocus><p>a", "a"),
    "lazy-picture": (
        "<p style='margin-top:9000px'><img loading=lazy src=a.png onerror='this.after(`a`)'>",
        "a",
    ),
    "rendered-in-slices": (
        "<p id=p>x<script>let n = 0; const {port1, port2} = new MessageChannel();"
        "port1.onmessage = () => ++n < 500 ? port2.postMessage(0) : p.innerText = 'a';"
        "port2.postMessage(0)</script>",
        "a",
    ),
    "counts-in-a-shadow": (
        "<p id=p><script>const root = p.attachShadow({mode: 'open'}); let n = 0;"
        "(function f() { if ((root.textContent = ++n) < 40) setTimeout(f, 10) })()</script>",
        "40",
    ),
    "shown-step-by-step": (
        "<p id=p>a<script>let n = 0; (function f() { p.title = ++n;"
        " if (p.hidden = n < 40) setTimeout(f, 10) })()</script>",
        "a",
    ),
    "timer-in-a-rewritten-page": (
        "<script>onload = () => { document.write('<p id=p>x'); document.close();"
        " setTimeout(() => p.innerText = 'a', 300) }</script>",
        "a",
    ),
    "timer-in-a-sandbox": (
        "<iframe sandbox=allow-scripts srcdoc='<p id=p>x"
        "<script>setTimeout(() => p.innerText = `a`, 500)</script>'>",
        "a",
    ),
}

# Each run follows the mark of its gap.
MARKS = ("+", "_", "/", "//", "¶")
RUNS = {
    "gaps": ("a<b>b</b> c<br>d<br> <br>e<p>f", "¶a+b_c/d//e¶f"),
    "inline-blocks": (
        "<i style='display:inline-block'> a </i><i style='display:inline-block'> b</i> c",
        "¶a+b_c",
    ),
    "flex-items": ("<p style='display:flex'><i>a</i><i>b</i>", "¶a¶b"),
    "unseen-box-in-line": (f"a <i style='{ABSOLUTE}left:-999px'>x</i>b", "¶a_b"),
    "pre": ("<pre>a b  c\nd\n\ne</pre>", "¶a b_c/d//e"),
    "colons": ("At: 10:30 on http://x.example 名前：太郎", "¶At:_10:30_on_http://x.example_名前：+太郎"),
    "separators": ("a | b • c·d", "¶a_|_b_•_c·d"),
    "wide-spaces": ("a&nbsp;b&nbsp;&nbsp;&nbsp;c\n      d", "¶a b_c d"),
    "pairs": ("A: 1,200, B: 2; C: 3<p>D: x, y", "¶A:_1,200,_B:_2;_C:_3¶D:_x, y"),
}

PAGES = {
    "frame": f"""<iframe id=f style='{ABSOLUTE}left:100px;top:200px;border:5px solid;padding:5px' srcdoc="
        <p id=near style='{ABSOLUTE}margin:0;left:10px;top:20px;width:30px;height:40px'>a</p>
        <p id=far style='{ABSOLUTE}top:900px'>b"></iframe><p id=after>c""",
    "edges": f"""<div id=thin style='{ABSOLUTE}left:10.4px;top:10.6px;width:20.2px;height:0'></div>
        <div id=contents style='display:contents'><p id=inner>a</div>
        <div style='width:50px;{HIDDEN}'><p id=cut style='width:500px'>b</div>
        <div style='content-visibility:auto;margin-top:9000px'>
        <p id=lazy style='height:300px'>c</div><p id=end>d""",
    "used": """<svg style='font-size:20px'><g transform='translate(10 5)'><text id=t y=20>a</text>
        <use href=#t x=30 transform='translate(0 40)' fill=red /></g></svg>""",
    "ink": "<pre style='font:20px monospace'>ab: cd</pre><p style='width:0'>longer word",
    "styles": """<html lang=DE><s><b id=a style='color:oklch(1 0 0);font-size:20px'>a</b></s>
        <p id=b lang=he dir=rtl style='font-weight:500;color:#123456'>b""",
    "attributes": """<base href='https://shop.example/a/'><a id=a href=b onclick=f() style='top:0' nonce=n
        data-x=1 online=yes>a</a><img id=b src='data:image/png;base64,AA' width=9 height=9>
        <a id=c href='https://ann:secret@shop.example/'>c</a><input type=password value=secret>""",
    "overlays": f"""<p id=page>a<p id=sticky style='position:sticky;top:0'>b<p id=placed style='{ABSOLUTE}'>c
        <div id=banner style='position:fixed;bottom:0'><p id=words>d</div>
        <dialog id=modal>e</dialog><script>modal.showModal()</script>""",
    "popups": f"""<table width=600><tr><td width=400>Net price<td>$12.50</table><p>Some words
        <div id=in-cell style='{ABSOLUTE}top:4px;left:150px;padding:8px;background:#eee'>
        <b id=offer>a</b></div>
        <div id=on-text style='{ABSOLUTE}top:45px;left:20px;padding:8px;background:#eee'>b</div>
        <div id=clear style='{ABSOLUTE}top:45px;left:20px'>c</div>
        <div id=beside style='{ABSOLUTE}top:45px;left:700px;background:#eee'>d</div>
        <div id=on-placed style='{ABSOLUTE}top:45px;left:700px;background:#eee'>e</div>""",
    "shell": """<nav id=side style='position:fixed;inset:0 80% 0 0'>a</nav>
        <main id=main style='position:fixed;inset:0 0 0 20%;overflow:auto'>b c<p>d
        <p id=low style='margin-top:2000px'>e
        </main><p id=banner style='position:fixed;bottom:0;left:50%'>f""",
}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walker")
    for name, html in ({name: case[0] for name, case in (TEXTS | RUNS).items()} | PAGES).items():
        (folder / f"{name}.html").write_text(f"<!doctype html>{html}", encoding="utf-8")
    return by_name(folder)


def rect(box):
    return box["x1"], box["y1"], box["x2"], box["y2"]


@pytest.mark.parametrize("name", TEXTS)
def test_text_is_what_a_reader_sees(seen, name):
    assert text_of(seen[name]) == TEXTS[name][1]


@pytest.mark.parametrize("name", RUNS)
def test_runs_are_cut_and_keep_their_gaps(seen, name):
    runs = rows_of(seen[name], "runs")
    assert "".join(MARKS[run["gap"]] + run["text"] for run in runs) == RUNS[name][1]


def test_a_frame_is_a_pane_in_page_coordinates(seen):
    frame, near, far, after = (element(seen["frame"], id) for id in ("f", "near", "far", "after"))
    root = rows_of(seen["frame"], "elements")[frame["box_id"] + 1]
    assert (root["tag"], root["parent"]) == ("html", frame["box_id"])
    assert rect(near) == (120, 230, 150, 270)
    assert (near["pane"], near["scrolled_out"], far["scrolled_out"]) == (frame["box_id"], False, True)
    assert (after["parent"], after["pane"], after["text"]) == (frame["parent"], 0, "c")


def test_rectangles(seen):
    page = seen["edges"]
    assert rect(element(page, "thin")) == (10, 11, 31, 12)
    assert rect(element(page, "contents")) == rect(element(page, "inner"))
    assert element(page, "cut")["x2"] == 58
    assert element(page, "end")["y1"] >= element(page, "lazy")["y2"]


def test_each_piece_has_its_own_ink(seen):
    label, value, wrapped = rows_of(seen["ink"], "runs")
    assert value["x1"] - label["x2"] == pytest.approx((label["x2"] - label["x1"]) / 3, abs=1)
    assert wrapped["first_y2"] <= wrapped["last_y1"] + 1
    assert wrapped["last_x2"] < wrapped["first_x2"] == wrapped["x2"]


def test_used_text_is_where_it_is_drawn(seen):
    own, used = rows_of(seen["used"], "runs")
    assert (used["x1"] - own["x1"], used["y1"] - own["y1"]) == (30, 40)
    assert seen["used"].seen.elements.color[used["box_id"]] == "#ff0000"


def test_styles(seen):
    names = ("bold", "struck", "font_size", "color", "rtl", "lang")
    a, b = ([element(seen["styles"], id)[name] for name in names] for id in "ab")
    assert a == [True, True, 20, "#ffffff", False, "de"]
    assert b == [False, False, 16, "#123456", True, "he"]


def test_attributes_hold_no_code_and_no_secrets(seen):
    a, b, c = (element(seen["attributes"], id) for id in "abc")
    assert (a["href"], a["attrs"]) == (
        "https://shop.example/a/b",
        {"href": "b", "data-x": "1", "online": "yes"},
    )
    assert (b["src"], b["attrs"]) == (None, {"width": "9", "height": "9"})
    assert c["href"] == "https://shop.example/"
    assert "secret" not in repr(seen["attributes"])


def test_only_what_floats_is_an_overlay(seen):
    boxes = {row["id"]: row for row in rows_of(seen["overlays"], "elements")}
    assert [boxes[id]["layer"] for id in ("page", "sticky", "placed")] == [0, 0, 0]
    assert boxes["words"]["layer"] == boxes["banner"]["box_id"]
    assert boxes["modal"]["layer"] == boxes["modal"]["box_id"]


def test_a_placed_box_over_flowing_text_is_an_overlay(seen):
    boxes = {row["id"]: row for row in rows_of(seen["popups"], "elements")}
    assert boxes["offer"]["layer"] == boxes["in-cell"]["box_id"]
    assert boxes["on-text"]["layer"] == boxes["on-text"]["box_id"]
    assert [boxes[id]["layer"] for id in ("clear", "beside", "on-placed")] == [0, 0, 0]


@pytest.mark.parametrize("name", ["fixed-body", "both-locked", "smooth-scroller"])
def test_a_page_that_is_held_still_is_no_overlay(seen, name):
    assert {(row["layer"], row["pane"]) for row in rows_of(seen[name], "elements")} == {(0, 0)}


def test_a_fixed_shell_is_the_page(seen):
    boxes = {row["id"]: row for row in rows_of(seen["shell"], "elements")}
    assert [boxes[id]["layer"] for id in ("side", "main", "banner")] == [0, 0, boxes["banner"]["box_id"]]
    assert (boxes["low"]["pane"], boxes["low"]["scrolled_out"]) == (boxes["main"]["box_id"], True)
