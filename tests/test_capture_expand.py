"""The `expand` option opens what is closed, and does nothing else."""

import pytest
from conftest import write_pages
from web_server import by_name, serve, text_of

ONE_AT_A_TIME = """<script>onclick = ({target}) => {
    for (const button of document.querySelectorAll("button")) {
        button.ariaExpanded = button === target;
        %s
    }
}</script>"""
TWO = "<h3><button aria-expanded=false>a</button></h3><div {0}>{1}</div>"
TWO += "<h3><button aria-expanded=false>c</button></h3><div {0}>{2}</div>"
PANEL = "button.parentNode.nextSibling"
MORE = "<button onclick='this.outerHTML = `{}`'>{}</button>"

# Each page's text with the option.
WITHOUT_SCRIPTS = {
    "details": (
        "<details name=n><summary>a</summary>b</details>"
        "<details name=n><summary>c</summary><details><summary>d</summary>e</details></details>",
        "a b c d e",
    ),
    "in-a-frame": ("<iframe srcdoc='<details><summary>a</summary>b</details>'></iframe>", "a b"),
    "named-panel": ("<p><button aria-expanded=false aria-controls=p>a</button> b<p id=p hidden>c", "a b c"),
    "no-roles": (
        "<style>dt{cursor:pointer}dd{max-height:0;overflow:hidden}</style><dl><dt>a<dd>b<dt>c<dd>d</dl>",
        "a b c d",
    ),
    "notices": (
        "<div><h3>a</h3><button>Buy</button><p hidden>x</div><p><label for=i>b</label><i hidden>y"
        "</i><input id=i>",
        "a Buy b",
    ),
    "menus": (
        "<nav><button aria-expanded=false>a</button><p hidden>x</nav>"
        "<div><button aria-expanded=false aria-haspopup=menu>b</button><p hidden>y</div>",
        "a b",
    ),
}
WITH_SCRIPTS = {
    "one-shown-at-a-time": (
        TWO.format("hidden", "b", "d") + ONE_AT_A_TIME % f"{PANEL}.hidden = button !== target",
        "a b c d",
    ),
    "one-made-at-a-time": (
        TWO.format("", "", "")
        + ONE_AT_A_TIME % f"{PANEL}.textContent = button === target ? button.textContent.repeat(2) : ''",
        "a aa c cc",
    ),
    "show-more": ("<p>a " + MORE.format("b <button>Show less</button>", "Show more…"), "a b Show less"),
    "in-german": ("<p>a " + MORE.format("b", "Mehr anzeigen"), "a b"),
    "toggle": (
        "<p>a <i id=i hidden>b</i> <a href=# onclick='i.hidden = !i.hidden'>Read more</a>",
        "a b Read more",
    ),
    "fetched": (
        "<p>a "
        "<button onclick='fetch(`/rest`).then(r => r.text()).then(t => this.outerHTML = t)'>More</button>",
        "a b",
    ),
    "other-buttons": ("<div><button onclick='fetch(`/away`)'>Delete</button></div><p>a", "Delete a"),
    "link": ("<a href=/away>Read more</a>", "Read more"),
    "leaves": ("<button onclick='location = `/away`'>Show more</button>", "Show more"),
    "submit-button": ("<form action=/away><button>Show more</button></form>", "Show more"),
    "submits": (
        "<form action=/away><button type=button onclick='form.submit()'>Show more</button> "
        "<button type=button onclick='form.requestSubmit()'>Show all</button></form>",
        "Show more Show all",
    ),
}
CASES = WITHOUT_SCRIPTS | WITH_SCRIPTS


@pytest.fixture(scope="module")
def site():
    with serve(
        {f"/{name}": html for name, (html, _) in CASES.items()} | {"/rest": "b", "/away": "x"}
    ) as site:
        yield site


@pytest.fixture(scope="module")
def expanded(site):
    return by_name([f"{site.url}/{name}" for name in CASES], expand=True)


@pytest.mark.parametrize("name", CASES)
def test_what_is_closed_is_opened(expanded, name):
    assert text_of(expanded[name]) == CASES[name][1]
    assert expanded[name].warnings == []


def test_nothing_is_followed_or_submitted(site, expanded):
    assert site.headers_sent_to("/away") == []


def test_panels_open_without_the_scripts_of_the_page(tmp_path):
    folder = write_pages(tmp_path, {name: html for name, (html, _) in WITHOUT_SCRIPTS.items()})
    texts = {name: text_of(page) for name, page in by_name(folder, expand=True, js=False).items()}
    assert texts == {name: text for name, (_, text) in WITHOUT_SCRIPTS.items()}
