"""What users install has everything that the checkout has."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "raq2sql", folder / "raq2sql", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "Source"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


def test_a_wheel_built_from_a_git_url_is_whole_and_runs_elsewhere(source, tmp_path):
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, f"git+{source.as_uri()}"], check=True)
    [wheel] = tmp_path.glob("*.whl")
    files = {f"raq2sql/{file.relative_to(source / 'raq2sql')}" for file in source.glob("raq2sql/**/*.*")}
    assert files - set(zipfile.ZipFile(wheel).namelist()) == set()

    site = tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--target", site, wheel], check=True)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
    where = "import raq2sql; print(raq2sql.__file__)"
    assert subprocess.check_output([sys.executable, "-c", where], **outside).startswith(str(site))
    job = ["run", ROOT / "examples/product.raq", ROOT / "examples/kettle.html", "--format", "json"]
    assert json.loads(subprocess.check_output([site / "bin/raq2sql", *job], **outside))[0]["price"] == 12.5
