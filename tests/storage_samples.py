"""Made-up snapshots for the tests of storage, which need no browser."""

from datetime import datetime, timedelta

from raq2sql import Store
from raq2sql.model.seen import Elements, Gap, Runs, Seen
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import Writer, opened, schema

START = datetime(2024, 1, 1)


def seen(*words):
    """A page with one word on each line, and each line an element under the root."""
    count = len(words)
    tops = [20 * line for line in range(count)]
    bottoms = [top + 18 for top in tops]
    alike = {"tag": "div", "display": "block", "x1": 0, "x2": 800, "font_size": 16.0, "color": "#000000"}
    alike |= dict.fromkeys(("bold", "struck", "rtl", "scrolled_out"), False)
    alike |= dict.fromkeys(("lang", "href", "src")) | {"layer": 0, "pane": 0}
    elements = Elements(
        parent=[-1] + [0] * count,
        y1=[0, *tops],
        y2=[20 * count + 1, *bottoms],
        attrs=[{}, *({"title": word} for word in words)],
        **{name: [value] * (count + 1) for name, value in alike.items()},
    )
    edges = {"x1": [0] * count, "x2": [100] * count, "y1": tops, "y2": bottoms}
    lines = ("first_x1", "first_x2", "first_y2", "last_x1", "last_x2", "last_y1")
    edges |= {name: edges[name[-2:]] for name in lines}
    return Seen(elements, Runs([*range(1, count + 1)], [*words], [int(Gap.BLOCK)] * count, **edges))


def snapshot(page, *words, day=0, **fields):
    return Snapshot(page, START + timedelta(days=day), seen(*(words or [page])), **fields)


def numbered(number, size=50):
    """A page whose name tells what it must hold."""
    return snapshot(f"{number}/{size}", *(f"word {index} of {number}" for index in range(size)))


def write(path, snapshots):
    with Writer(path) as writer:
        for each in snapshots:
            writer.add(each)
    return writer


def stored(path, numbers, size=50):
    write(path, (numbered(number, size) for number in numbers))
    return path


def rows(path, sql):
    with opened(path) as database:
        return database.rows(sql)


def whole_pages(path):
    """The numbers of the `numbered` pages in a store, after checking that none lacks or repeats a row."""
    with opened(path) as database:
        pages = sorted(page for (page,) in database.rows("SELECT page FROM snapshots"))
        for view in ("phrases", "(FROM boxes WHERE box_id > 0)"):
            counts = f"SELECT page, count(*) FROM {view} GROUP BY page, snapshot_id ORDER BY 1"
            assert database.rows(counts) == [(page, int(page.split("/")[1])) for page in pages]
            astray = f"FROM {view} WHERE text != 'word ' || box_id - 1 || ' of ' || split_part(page, '/', 1)"
            assert database.rows(astray) == []
    return sorted(int(page.split("/")[0]) for page in pages)


def contents(database):
    """Everything about each snapshot but the id of its layout."""
    joined = "SELECT snapshot_id, t.* EXCLUDE (layout_id) FROM snapshots JOIN {} t USING (layout_id)"
    found = {table: database.rows(f"{joined.format(table)} ORDER BY ALL") for table in schema.LAYOUT_TABLES}
    return found | {
        "snapshots": database.rows("SELECT * EXCLUDE (layout_id) FROM snapshots ORDER BY ALL"),
        "screenshots": database.rows("FROM screenshots ORDER BY ALL"),
    }


def prune(path, **chosen):
    return Store(path).prune(**chosen)
