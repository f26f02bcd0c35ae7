"""Pages with what the browser saw of them, and the reading that is expected, so that rules need no browser.

Beside each fixtures/structure/NAME.html are NAME.json, its recording, and NAME.txt, its reading.
The readings are model-labelled.

    python tests/recordings.py    records new and changed pages, and writes every reading anew

The effect of a changed rule then shows in `git diff`.
"""

from hashlib import blake2b
from pathlib import Path

import orjson

from raq2sql.model.seen import Seen
from raq2sql.reading import read_page
from raq2sql.reading.structure import Position

FOLDER = Path(__file__).parent.parent / "fixtures/structure"
PAGES = sorted(FOLDER.glob("*.html"))
_SITE = "https://example.test/"


def _digest(page):
    return blake2b(page.read_text("utf-8").encode(), digest_size=8).hexdigest()


def is_recorded(page):
    recording = page.with_suffix(".json")
    return recording.exists() and orjson.loads(recording.read_bytes())["source"] == _digest(page)


def recording_of(page):
    return Seen.from_json(page.with_suffix(".json").read_bytes())


def record(pages):
    from raq2sql.capture import CaptureOptions, capture

    for snapshot in capture(pages, CaptureOptions()):
        page = Path(snapshot.page)
        # A relative link would keep the path of this checkout.
        seen = snapshot.seen.to_json().replace(f"{FOLDER.as_uri()}/".encode(), b"file:///")
        document = orjson.loads(seen.replace(b"file:///", _SITE.encode())) | {"source": _digest(page)}
        page.with_suffix(".json").write_bytes(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE))


def described(seen):
    reading = read_page(seen)
    parts = (_tables, _lists, _sections, _fields)
    return "".join(f"{line}\n" for part in parts for line in part(reading, reading.page.join))


def _tables(reading, join):
    for table in reading.tables:
        title, notes = (
            f", {name} {join(each)!r}" * bool(each)
            for name, each in (("title", table.title), ("notes", table.notes))
        )
        yield f"table, {table.heading_columns} heading columns{title}{notes}"
        for number, (kind, cells) in enumerate(zip(table.rows, table.places(), strict=True)):
            texts = (
                "^" if cell.row < number else "<" if cell.column < column else join(cell.phrases)
                for column, cell in enumerate(cells)
            )
            yield f"  {kind.name.lower():8}| {' | '.join(texts)} |"


def _lists(reading, join):
    for each in reading.lists:
        labels = f", labels {list(each.labels)}" if each.labels else ""
        yield f"{'main ' * each.main}list of {len(each.records)}{' rows' * bool(each.table)}{labels}"
        for record in each.records:
            if record.parts or not record.table:
                parts = (f"{part.column + 1}: {join(part.phrases) or '(no text)'}" for part in record.parts)
                link = f" -> {record.href.removeprefix(_SITE)}" if record.href else ""
                yield f"  {' | '.join(parts) or join(record.phrases)}{link}"


def _sections(reading, join):
    for section in reading.sections:
        yield f"section {section.heading.text!r}, rank {section.rank}: {join(section.phrases)}".rstrip()


def _fields(reading, join):
    for field in reading.fields:
        if field.own or field.position is not Position.COLUMN:
            yield f"{'own ' * field.own}field {field.labels[0]!r} = {join(field.phrases)!r}"


if __name__ == "__main__":
    if stale := [page for page in PAGES if not is_recorded(page)]:
        record(stale)
    for page in PAGES:
        page.with_suffix(".txt").write_text(described(recording_of(page)), "utf-8")
