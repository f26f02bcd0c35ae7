"""Reading stored layouts with no browser: after the rules have changed, or as they come from elsewhere."""

import os
import signal
import threading
import time
from functools import partial
from itertools import groupby

from raq2sql.model.progress import ProgressBar
from raq2sql.store import schema
from raq2sql.store.connections import Connection, literal, value

LAYOUTS_A_CORE = 48  # in one transaction, which is all that a kill can lose
_MOST_LAYOUTS = 512  # their rows are all in memory at once


def read_some(connection: Connection, bar: ProgressBar) -> None:
    """Read the next few layouts. Only when none is left do the snapshots point to their rows."""
    import loky

    from raq2sql.store import building

    cores = loky.cpu_count()
    layouts = "(FROM layout_seen WHERE part = 0)"
    unread = connection.execute(
        f"SELECT layout_id, count(*) OVER () FROM {layouts} ANTI JOIN layout_outcomes USING (layout_id)"
        f" ORDER BY layout_id LIMIT {min(LAYOUTS_A_CORE * cores, _MOST_LAYOUTS)}"
    ).fetchall()
    if not unread:
        _point_to_layouts(connection)
        return
    total = value(connection, f"SELECT count(*) FROM {layouts}")
    bar.show("Reading stored pages under new rules", total - unread[0][1], total)

    parts = connection.execute(
        "SELECT layout_id, digest, bytes FROM layout_seen ANTI JOIN layout_outcomes USING (layout_id)"
        f" WHERE layout_id BETWEEN {unread[0][0]} AND {unread[-1][0]} ORDER BY layout_id, part"
    ).fetchall()
    work = [
        (layout_id, digest, b"".join(row[2] for row in rows))
        for (layout_id, digest), rows in groupby(parts, lambda row: row[:2])
    ]
    read_one = partial(building.derived_rows, building.arrow_schemas())
    if cores > 1 and len(work) > LAYOUTS_A_CORE:
        # Unlike the standard library's pool, loky's does not run the user's script again in each process.
        pool = loky.get_reusable_executor(cores, initializer=_follow, initargs=(os.getpid(),))
        read = [*pool.map(read_one, *zip(*work, strict=True))]
    else:
        read = [read_one(*each) for each in work]
    tables = building.arrow_tables(read)
    connection.begin()
    for table in schema.DERIVED_TABLES:
        connection.register("raq2sql_read", tables[table])
        connection.execute(f"INSERT INTO {table} {schema.in_order(table, 'FROM raq2sql_read')}")
    connection.unregister("raq2sql_read")
    connection.commit()


def _follow(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it. Left to loky, it would linger for 40 s."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere, a process keeps the id of a parent that has died
        threading.Thread(target=end_with_parent, daemon=True).start()


def _point_to_layouts(connection: Connection) -> None:
    connection.execute(f"""
        UPDATE snapshots SET layout_id = if(o.error IS NULL, o.layout_id, NULL), error = o.error
        FROM layout_outcomes AS o
        WHERE o.digest = snapshots.digest AND snapshots.error = {literal(schema.UNREAD)};
        UPDATE snapshots SET error = 'what the page showed was removed from the store'
        WHERE error = {literal(schema.UNREAD)}
    """)
