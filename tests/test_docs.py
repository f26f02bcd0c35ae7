"""The examples in the README, the tutorial and the language manual run, and show what they say."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import fields

from raq2sql import Store
from raq2sql.compiler.optimiser import RULES

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


@pytest.fixture(scope="module")
def kettle(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("docs") / "kettle.db")
    store.capture(ROOT / "examples/kettle.html")
    return store


@pytest.mark.parametrize(
    "query", blocks("docs/language.md", "raq") + blocks("docs/values.md", "raq"), ids=lambda query: query[:20]
)
def test_a_query_gives_the_rows_shown(kettle, query):
    assert fields(kettle.run(query)) == json.loads(query.split("# gives")[1].replace("\n#", ""))


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_a_page_runs_from_top_to_bottom(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def output(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    steps = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]
    assert len(steps) > 3
    for step in steps:
        command, *shown = step.splitlines()
        printed = output("bash", "-c", command)
        assert [line for line in shown if line.rstrip(" …") not in printed] == [], printed
    for program in blocks(page, "python"):
        assert re.findall(r"^# (.*)", program, re.M) == output("python", "-c", program).splitlines()


@pytest.mark.parametrize(
    "page", ["README.md", *sorted(f"docs/{file.name}" for file in ROOT.glob("docs/*.md"))]
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", (ROOT / page).read_text("utf-8"), flags=re.S)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []


def test_every_rule_is_described():
    table = (ROOT / "docs/architecture.md").read_text("utf-8").split("| Rule |")[1].split("\n\n")[0]
    described = re.findall(r"^\| `(\w+)` \|", table, re.M)
    assert described == [rule.__name__ for rule in RULES]
