"""Tables that only repeat what the layouts hold, and can be filled whenever the store is free."""

import time
from collections.abc import Callable
from contextlib import suppress

from raq2sql.store import files
from raq2sql.store.compaction import compact_if_worthwhile
from raq2sql.store.engine import StrPath, explained, value
from raq2sql.store.schema import Setup

_LAYOUTS_A_TURN = 500


def fill_caches(path: StrPath, setup: Setup, filling: Callable[[int, int], str]) -> None:
    """Run the SQL for each range of new layouts, in turns short enough for readers to wait out."""
    path = files.locate(path)
    with (
        explained(f"the snapshots are stored, but the cache in {path} can't be written"),
        suppress(files.BusyError),
    ):
        added = 0
        while True:
            with files.open_to_write(path, setup, wait=0) as connection:
                [(low, high, count)] = connection.execute(
                    "SELECT min(layout_id), max(layout_id), count(*) FROM (SELECT layout_id FROM layouts"
                    f" ANTI JOIN cached_layouts USING (layout_id) ORDER BY layout_id LIMIT {_LAYOUTS_A_TURN})"
                ).fetchall()
                if count:
                    connection.execute(f"BEGIN; {filling(low, high)}; COMMIT; CHECKPOINT")
                added += count
                if count < _LAYOUTS_A_TURN:
                    has_doubled = 2 * added >= value(connection, "SELECT count(*) FROM layouts")
                    return compact_if_worthwhile(connection, path, has_doubled)
            time.sleep(2 * files.POLL_SECONDS)
