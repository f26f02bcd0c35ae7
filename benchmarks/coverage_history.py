"""Versions of coverage.py's sample report, a folder each, and what coverage.py recorded of them."""

import json
from pathlib import Path


def versions(folder: Path) -> list[Path]:
    """`folder` is the corpus, or holds it as `coverage-history`."""
    folder = folder / "coverage-history" if (folder / "coverage-history").is_dir() else folder
    return sorted(folder.absolute().glob("*/index.html"))


def statements(page: Path) -> dict[str, int]:
    """Each file's count, from the status.json beside the page. Early versions have none."""
    status = page.with_name("status.json")
    files = json.loads(status.read_bytes())["files"].values() if status.exists() else []
    # The list ends with statements, excluded, missing and three counts of branches.
    return {file["index"]["relative_filename"]: file["index"]["nums"][-6] for file in files}
