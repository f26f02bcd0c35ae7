"""The studio's command, its guards, and its edits of a query's text."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from studios import serving

from raq2sql.jobs.studio import editing
from raq2sql.language.checker import check

KETTLE = Path(__file__).parents[1] / "examples/kettle.html"
PRICE = 'return {price: field("Net price")}'


def ask(address, name="", question=None, token=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=120)
    method, body = ("POST", json.dumps(question)) if name else ("GET", None)
    path = f"/{name}?{parts.query if token is None else token}"
    connection.request(method, path, body, {"Content-Type": "application/json", **headers})
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def opening(address):
    return json.loads(re.search('id="opening">(.*?)</script>', ask(address)[1])[1])


@pytest.fixture(scope="module")
def store(store_of):
    return store_of({"many": "".join(f"<p>Line {number}" for number in range(2000))})


@pytest.fixture
def address(store, tmp_path):
    with serving(store, tmp_path / "mine.raq") as address:
        yield address


def test_it_answers_only_its_own_address(address, tmp_path):
    port, saving = urlsplit(address).port, ("save", {"query": PRICE, "was": None})
    for request in ((), saving):
        for wrong in (
            {"token": ""},
            {"token": "token=%C3%A9"},
            {"Host": f"shop.example:{port}"},
            {"Origin": "http://shop.example"},
            {"Origin": f"http://127.0.0.1:{port + 1}"},
            {"Origin": "null"},
        ):
            assert ask(address, *request, **wrong)[0] == 403
    assert [*tmp_path.iterdir()] == []
    assert ask(address, "save", {**saving[1], "path": "other.raq"})[0] == 400
    assert ask(address, "opening", {})[0] == 404
    assert ask(address, *saving, Origin=f"http://127.0.0.1:{port}") == (200, "true")
    assert [each.name for each in tmp_path.iterdir()] == ["mine.raq"]
    assert "default-src 'none'" in ask(address)[1]


def test_a_query_is_never_taken_for_a_file(address, tmp_path):
    (tmp_path / "other.raq").write_text(PRICE)
    assert ask(address, "sql", {"query": str(tmp_path / "other.raq")})[0] == 422


def test_a_slow_query_gives_way_to_the_next(address):
    snapshot = opening(address)["snapshots"][0]["id"]
    endless = "for a in Text(*), b in Text(*), c in Text(*) return {a: a, b: b, c: c}"
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(ask, address, "rows", {"query": endless, "snapshot": snapshot})
        while not slow.done():
            with pytest.raises(TimeoutError):
                slow.result(0.5)
            ask(address, "rows", {"query": PRICE, "snapshot": snapshot})
            threads.submit(slow.result, 5).exception()
    assert json.loads(slow.result()[1])["isSuperseded"]


def test_the_command_prints_its_address_and_ends_at_ctrl_c(tmp_path):
    (tmp_path / "query.raq").write_text("# Another's")
    arguments = ["studio", str(KETTLE), "--no-open", "--viewport", "900x600", "--param", "a=b c"]
    with subprocess.Popen(
        [sys.executable, "-m", "raq2sql", *arguments],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)
            opened = opening(address)
            assert opened["command"] == f"raq2sql run query-2.raq {KETTLE} --param 'a=b c' --viewport 900x600"
            assert "screenshot" in json.loads(
                ask(address, "page", {"snapshot": opened["snapshots"][0]["id"]})[1]
            )
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read().count("\n")) == (0, 1)


def test_bad_usage_is_explained(raq2sql, store, address):
    for arguments, reason in (
        (["a.raq", "b.raq", "--db", store.path], "one query at a time"),
        (["missing/a.raq", "--db", store.path], "no folder"),
        (["--db", store.path, "--page", "absent"], "no snapshot matches"),
        (["--db", store.path, "--port", urlsplit(address).port], "can't listen on port"),
    ):
        ran = raq2sql("studio", "--no-open", *arguments)
        assert (ran.returncode, ran.stdout, reason in ran.stderr) == (2, "", True)


def test_edits_keep_comments_and_parameters_and_drop_what_only_the_field_needed():
    query = """# Mine
let label := first Text($label)
let price := next Text(*) right_of label
let title := largest Text(*)  # The name
return price, title.href
otherwise return {price: field("Cost"), href: field("More").href}"""
    checked = partial(check, parameters={"label": "Price"})
    assert editing.renamed(query, "price", "cost", checked).count("cost") == 4
    assert "let price :=" in editing.renamed(query, "price", "label", checked)
    renamed = editing.renamed(query, "href", "its link", checked)
    assert (
        'return {price: price, "its link": title.href}' in renamed and '"its link": field("More")' in renamed
    )
    assert editing.without_field(checked(query), "price") == (
        "# Mine\nlet title := largest Text(*)  # The name\nreturn {href: title.href}\n"
        'otherwise return {href: field("More").href}'
    )


def test_a_learned_rule_is_applied_to_the_querys_own_records():
    ours = check("for card in Record(main)\nlet v := largest Text(*) inside card\nreturn {name: v}")
    learned = check(
        'for r in Record(*) let v := first Text(bold) inside r return {price: coalesce(r["P"], v)}'
    )
    assert editing.with_field(ours, "price", learned).splitlines()[2:] == [
        "let v_2 := first Text(bold) inside card",
        'return {name: v, price: coalesce(card["P"], v_2)}',
    ]
