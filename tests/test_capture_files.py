"""Saved pages: their encodings, what they may reach, and how they fail."""

import socket

import pytest
from web_server import by_name, serve, text_of

from raq2sql.capture import files, gate, reader, tab

ARCHIVE = """From: <Saved by Blink>
Snapshot-Content-Location: https://shop.example/
MIME-Version: 1.0
Content-Type: multipart/related;
\ttype="text/html";
\tboundary="cut"

--cut
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://shop.example/

<meta charset=3Dutf-8><link rel=3Dstylesheet href=3D"a.css"><p>Caf=C3=A9 ket=
tle<i>x</i></p>
--cut
Content-Type: text/css
Content-Location: https://shop.example/a.css

i { display: none } p::after { content: "!" }
--cut--
"""
SINGLE_PART = """From: <Saved by Windows Internet Explorer 8>
Subject: Kettle
MIME-Version: 1.0
Content-Type: text/html;
\tcharset="Windows-1252"
Content-Transfer-Encoding: quoted-printable
Content-Location: https://shop.example/

<p>Caf=E9 ket=
tle</p>
"""
XHTML = "<html xmlns='http://www.w3.org/1999/xhtml'><head><title/></head><body><p>é</p></body></html>"
JAPANESE = "これは日本語のページです。価格は千円で、送料は無料です。"
RUSSIAN = "Это старая страница на русском языке, и кодировка у неё не указана."
PADDING = "<!--" + "-x" * 100_000 + "-->"
READABLE = {
    "crlf.mhtml": (ARCHIVE.replace("\n", "\r\n").encode(), "Café kettle!"),
    "lf.mht": (ARCHIVE.encode(), "Café kettle!"),
    "bom.mhtml": (ARCHIVE.encode("utf-8-sig"), "Café kettle!"),
    "misnamed.html": (ARCHIVE.encode(), "Café kettle!"),
    "late-utf8.html": (f"{PADDING}<p>Café €".encode(), "Café €"),
    "utf8-bom.html": ("<p>Café".encode("utf-8-sig"), "Café"),
    "utf16.html": ("<p>Café".encode("utf-16"), "Café"),
    "latin.html": (
        "<p>Le café coûte très cher à Genève".encode("cp1252"),
        "Le café coûte très cher à Genève",
    ),
    "shift-jis.html": (f"<p>{JAPANESE}".encode("shift_jis"), JAPANESE),
    "cyrillic.html": (f"<p>{RUSSIAN}".encode("cp1251"), RUSSIAN),
    "declared.html": ("<meta charset=koi8-r><p>Да".encode("koi8-r"), "Да"),
    "single-part.mht": (SINGLE_PART.encode(), "Café kettle"),
    "no-suffix": (b"<p>a<b>b", "ab"),
    "odd #name? 100% é.HTM": (b"<p>a", "a"),
    "strict.xhtml": (b"<html xmlns='http://www.w3.org/1999/xhtml'><body><p>a</p></body></html>", "a"),
    "xhtml.xml": (XHTML.encode(), "é"),
    "wide-xhtml.html": (XHTML.encode("utf-16"), "é"),
    "leaves.html": (b"<p>a<script>location = 'https://shop.example/'</script><p>b", "a b"),
    "refreshes.html": (b"<meta http-equiv=refresh content='0;url=https://shop.example/'><p>a", "a"),
    "stops.html": (b"<p>a<script>stop()</script><p>x", "a"),
    "rewrites.html": (b"<script>onload = () => { document.write('a'); document.close() }</script>x", "a"),
    "never-closes.html": (b"<script>onload = () => document.write('a')</script>x", "a"),
    "reloads.html": (b"<p>a<script>onload = () => location.reload()</script>", "a"),
    "opens.html": (b"<p>a<script>open('about:blank'); onbeforeunload = () => 'stay'</script>", "a"),
}
BROKEN = {
    "empty.html": (b"", "empty"),
    "short.mhtml": (ARCHIVE[:-60].encode(), "cut short"),
    "garbled.mhtml": (ARCHIVE.replace("Content-Type: text/html", "Content-Type: x/y").encode(), "archive"),
    "plain.mhtml": (b"<p>a", "not an MHTML"),
    "paper.html": (b"%PDF-1.7", "not HTML"),
    "invalid.xhtml": (b"<html xmlns='http://www.w3.org/1999/xhtml'><p>a</html>", "well-formed"),
}


def save(folder, contents):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return [folder / name for name in contents]


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    contents = {name: data for name, (data, _) in (READABLE | BROKEN).items()}
    return by_name(save(tmp_path_factory.mktemp("files"), contents))


@pytest.mark.parametrize("name", READABLE)
def test_a_file_reads_as_it_was_meant(seen, name):
    assert text_of(seen[name.split(".")[0]]) == READABLE[name][1]


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_fails_alone(seen, name):
    snapshot = seen[name.split(".")[0]]
    assert snapshot.seen is None
    assert BROKEN[name][1] in snapshot.error


def test_a_large_file_reads_as_a_small_one_does(tmp_path, monkeypatch):
    names = ("crlf.mhtml", "lf.mht", "misnamed.html", "late-utf8.html", "declared.html", "no-suffix")
    pages = save(tmp_path, {name: READABLE[name][0] for name in names})
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setattr(gate, "_LONGEST_BODY", 0)
    seen = by_name(pages, tabs=2)
    for page in pages:
        assert (text_of(seen[page.stem]), seen[page.stem].final_url) == (
            READABLE[page.name][1],
            page.as_uri(),
        )
    assert not any(scratch.iterdir())


def test_line_ends_do_not_change_an_archive(seen):
    assert seen["lf"].seen == seen["crlf"].seen
    assert seen["lf"].warnings == []


def test_a_saved_page_reaches_no_network_unless_online(tmp_path):
    with serve({"/a.js": "document.write('fetched')"}) as site, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        url = site.url
        body = f"""<script src="{url}/a.js"></script><img src="{url}/b"/><iframe src="{url}/c"></iframe>
            <link rel="stylesheet" href="{url}/d"/><link rel="prefetch" href="{url}/e"/>
            <link rel="preconnect" href="{site.other_url}"/><script>
            fetch("{url}/f"); navigator.sendBeacon("{url}/g"); new WebSocket("{url.replace("http", "ws")}");
            new Worker(URL.createObjectURL(new Blob(['fetch("{url}/h")']))); open("{url}/i");
            </script>"""
        call = f"""<script>const peer = new RTCPeerConnection(
            {{iceServers: [{{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}}]}});
            peer.createDataChannel("a"); peer.setLocalDescription();
            (function wait(n) {{
                document.body.append("a"); if (n) requestAnimationFrame(() => wait(n - 1)) }})(30)
            </script>"""
        xhtml = f"<html xmlns='http://www.w3.org/1999/xhtml'><body>{body}{call}</body></html>"
        page, *_ = save(tmp_path, {"page.html": body, "call.html": f"<body>{call}", "strict.xhtml": xhtml})
        offline = by_name(tmp_path)
        assert [each.error for each in offline.values()] == [None] * 3
        assert site.connections == 0
        with pytest.raises(BlockingIOError):
            udp.recv(1)
        assert "stylesheets and scripts or data were not saved" in offline["page"].warnings[1]
        assert text_of(by_name(page, online=True)["page"]).startswith("fetched")


def test_a_saved_page_shows_only_its_own_files(tmp_path):
    targets = ("page_files/part.html", "notes.txt", "../private.html", "link.html", ".hidden/a.html", "..")
    frames = "".join(f"<iframe src='{to}'></iframe><object data='{to}'></object>" for to in targets)
    pages = save(
        tmp_path / "saved",
        {
            "page.html": frames + "<embed src=notes.txt type=text/plain>",
            "goes.html": "a<script>onload = () => location = '../private.html'</script>",
            "late.html": "<script>onload = () => setTimeout(() => document.body.append("
            "Object.assign(document.createElement('script'), {src: 'late.js'})), 500)</script><body>",
        },
    )
    others = {"page_files/part.html": "part", "late.js": "document.body.append('late')"}
    save(
        tmp_path / "saved",
        others | dict.fromkeys(("notes.txt", "../private.html", ".hidden/a.html"), "secret"),
    )
    (tmp_path / "saved/link.html").symlink_to(tmp_path / "private.html")
    texts = {name: text_of(snapshot) for name, snapshot in by_name(pages).items()}
    assert texts == {"page": "part part", "goes": "a", "late": "late"}


def test_a_saved_page_shows_its_neighbours_only_when_they_are_named(tmp_path):
    parts = ("page-Dateien/a.html", "page.files/deep/b.html")
    neighbours = ("statement.html", "page-2.html", "pager/c.html", "other_files/d.html")
    frames = "".join(f"<iframe src='{to}'></iframe>" for to in (*parts, *neighbours, "page_files/e.html"))
    save(tmp_path, dict.fromkeys(parts, "part") | {name: name for name in neighbours})
    (tmp_path / "page_files").mkdir()
    (tmp_path / "page_files/e.html").symlink_to(tmp_path / "other_files/d.html")
    [page] = save(tmp_path, {"page.html": frames})

    alone = by_name(page)["page"]
    assert text_of(alone) == "part part"
    assert "name it or its folder in the same capture" in alone.warnings[0]
    with_some = by_name([page, tmp_path / "statement.html", tmp_path / "pager"])["page"]
    assert text_of(with_some) == "part part statement.html pager/c.html"


def test_files_in_one_tab_share_no_storage(tmp_path):
    page = """<body><script>
        const found = [localStorage.a, sessionStorage.a, name];
        const store = () => localStorage.a = sessionStorage.a = name = "stale";
        store(); onpagehide = store;
        document.body.append("found:" + found.join(""));
        </script>"""
    database = """<body><script>
        const request = indexedDB.open("a"); let done, state = "stale";
        request.onupgradeneeded = () => state = "new";
        request.onsuccess = () => document.body.innerHTML = `<p id=done>${state}`;
        </script>"""
    plain = by_name(save(tmp_path, dict.fromkeys(("a.html", "b.html"), page)), tabs=1)
    assert [text_of(each) for each in plain.values()] == ["found:"] * 2
    kept = by_name(save(tmp_path, dict.fromkeys(("a.html", "b.html"), database)), tabs=1, wait_for="#done")
    assert [text_of(each) for each in kept.values()] == ["new"] * 2


def test_missing_stylesheets_are_reported_without_scripts_too(tmp_path):
    html = "<link rel=stylesheet href=gone.css><noscript>plain</noscript><script>document.write('x')</script>"
    snapshot = by_name(save(tmp_path, {"a.html": html}), js=False)["a"]
    assert text_of(snapshot) == "plain"
    assert snapshot.warnings == ["1 stylesheet was not loaded, so the layout may differ"]


@pytest.mark.parametrize("error", ["the tab crashed", "the browser closed", "timed out after 4 s"])
def test_a_file_that_ends_its_tab_fails_alone(tmp_path, monkeypatch, error):
    settle = tab.Tab._settle

    async def end_first(self, snapshot):
        if snapshot.page.endswith("a.html") and "crashed" in error:
            await self.session.send("Page.crash")
        elif snapshot.page.endswith("a.html"):
            await (
                self.page.context.browser.close() if "closed" in error else self.page.evaluate("for (;;);")
            )
        await settle(self, snapshot)

    monkeypatch.setattr(tab.Tab, "_settle", end_first)
    seen = by_name(save(tmp_path, {"a.html": "a", "b.html": "b"}), tabs=1, retries=0, timeout=4)
    assert (seen["a"].error, text_of(seen["b"])) == (error, "b")


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.html", "wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    assert by_name(tmp_path)["huge"].error == "the file is larger than 64 MB, which is the limit"


def test_what_a_saved_page_lost_is_recorded_and_not_tried_again(tmp_path, monkeypatch):
    html = """<script src=page_files/app.js></script><script src=https://cdn.example/app.7.js></script>
        <img src=gone.png><script>fetch("price.json"); fetch("https://api.example/price?key=1");
        new WebSocket("wss://live.example/prices")</script>$0.00"""
    loads, load = [], tab.Tab.load
    monkeypatch.setattr(tab.Tab, "load", lambda *arguments: loads.append(1) or load(*arguments))
    seen = by_name(save(tmp_path, {"page.html": html, "whole.html": "a"}))
    hosts = ["https://api.example/", "https://cdn.example/"]
    assert seen["page"].lost_requests == ["app.js", *hosts, "price.json", "wss://live.example/"]
    assert "scripts or data were not saved with the page (--online" in seen["page"].warnings[0]
    assert (seen["whole"].lost_requests, len(loads)) == ([], 2)


def test_a_page_past_the_limit_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BOXES", 50)
    frame = f"<iframe srcdoc='{'<p>a' * 30}'></iframe>"
    seen = by_name(
        save(tmp_path, {"big.html": "<p>a" * 49, "framed.html": frame * 2, "fits.html": "<p>a" * 48})
    )
    assert seen["big"].error == seen["framed"].error == "the page has more than 50 boxes, which is the limit"
    assert seen["fits"].error is None
