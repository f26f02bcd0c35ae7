"""The cases in fixtures/: small pages, a query and the right rows."""

import tomllib
from datetime import date
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "fixtures"


def _load():
    for file in sorted(FOLDER.glob("*.toml")):
        for number, case in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["case"]):
            yield f"{file.stem}-{number}", case


CASES = dict(_load())
# Every page, by a name that starts with its case's.
PAGES = {f"{key}--{name}": html for key, case in CASES.items() for name, html in case["pages"].items()}


def rows_by_page(key, rows):
    """Like a case's own rows, they have no nulls."""
    found = {name: [] for name in CASES[key]["pages"]}
    for row in rows:
        kept = {name: value for name, value in row.items() if not name.startswith("_") and value is not None}
        kept = {name: value.isoformat() if isinstance(value, date) else value for name, value in kept.items()}
        found[Path(row["_page"]).stem.split("--", 1)[1]].append(kept)
    return found
