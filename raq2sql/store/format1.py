"""Upgrading the stores and batches of raq2sql 0.1.0.

They kept no `Seen`, but their tables `elements`, `runs` and `layouts` hold all that it had then. One thing
stays as a rule left it: raised digits were rewritten as superscripts, and can't be told from real ones.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any

from raq2sql.model.addresses import masked, masked_message, secret_hider
from raq2sql.model.progress import ProgressBar
from raq2sql.store import connections, schema
from raq2sql.store.batches import FORMAT1_TABLES, ParquetBatch, scan
from raq2sql.store.connections import Connection, literal, value

_LAYOUTS_A_STEP = 100
_OLD_VIEWS = ("boxes", "phrases", "screenshots", "elements", "runs", "readings")
_OLD_TABLES = (
    "packed_elements",
    "packed_runs",
    "packed_readings",
    "layouts",
    "label_values",
    "cached_layouts",
)
# These were null for a run of one line.
_LINE_EDGES = ("first_x1", "first_x2", "first_y2", "last_x1", "last_x2", "last_y1")


def upgrade_some(connection: Connection, bar: ProgressBar) -> None:
    """Take one step with the store in use. Until the last, it is a whole store of format 1."""
    if _rebuild_some(connection, bar):
        return
    connection.begin()
    _upgrade_snapshots(connection)
    for kind, names in (("VIEW", _OLD_VIEWS), ("TABLE", _OLD_TABLES)):
        for name in names:
            connection.execute(f"DROP {kind} IF EXISTS {name}")
    schema.create_raw_tables(connection)
    connection.execute("UPDATE raq2sql_state SET has_remnants = true")  # of the secrets in addresses
    connection.commit()


def upgraded(batches: Sequence[ParquetBatch], scratch: Path) -> list[ParquetBatch]:
    """The batches, with those of format 1 as one new batch in `scratch`."""
    old = [batch for batch in batches if batch.format == 1]
    if not old:
        return list(batches)
    files = {table: scratch / f"{table}.parquet" for table in schema.RAW_TABLES}
    with connections.connect() as connection, closing(ProgressBar()) as bar:
        for table in FORMAT1_TABLES:
            kind = "TABLE" if table == "snapshots" else "VIEW"
            connection.execute(f"CREATE {kind} {table} AS FROM {scan(old, table)}")
        while _rebuild_some(connection, bar):
            pass
        _upgrade_snapshots(connection)
        connection.execute(schema.table_definition("pruned_labels"))
        for table, file in files.items():
            connection.execute(f"COPY {table} TO {literal(file)}")
    return [ParquetBatch(schema.FORMAT, files), *(batch for batch in batches if batch.format > 1)]


def _rebuild_some(connection: Connection, bar: ProgressBar) -> bool:
    """Fill `layout_seen` for a few more layouts. False if it has them all."""
    from raq2sql.store import building

    connection.execute(f"""
        {schema.table_definition("layout_seen")};
        -- The old raq2sql may have pruned since an upgrade was killed.
        DELETE FROM layout_seen AS s
        WHERE NOT EXISTS (FROM layouts WHERE layout_id = s.layout_id AND digest = s.digest)
    """)
    left = connection.execute(
        "SELECT layout_id, count(*) OVER () FROM layouts ANTI JOIN layout_seen USING (layout_id)"
        f" ORDER BY layout_id LIMIT {_LAYOUTS_A_STEP}"
    ).fetchall()
    if not left:
        return False
    total = value(connection, "SELECT count(*) FROM layouts")
    bar.show("Upgrading stored pages", total - left[0][1], total)

    def rows_by_layout(table: str, columns: str) -> dict[int, list[dict[str, Any]]]:
        found: dict[int, list[dict[str, Any]]] = {layout_id: [] for layout_id, _ in left}
        in_step = f"layout_id BETWEEN {left[0][0]} AND {left[-1][0]} AND layout_id IN {[*found]}"
        rows = connection.execute(f"SELECT layout_id, {columns} FROM {table} WHERE {in_step}").fetchall()
        names = [column[0] for column in connection.description]
        for row in rows:
            found[row[0]].append(dict(zip(names, row, strict=True)))
        return found

    elements, runs = (rows_by_layout(table, "* EXCLUDE (layout_id)") for table in ("elements", "runs"))
    snapshots = rows_by_layout("snapshots", "url, final_url")
    parts = []
    for layout_id, [layout] in rows_by_layout("layouts", "digest, text").items():
        urls = {row[name] for row in snapshots[layout_id] for name in ("url", "final_url") if row[name]}
        document = _seen_json(
            elements[layout_id], runs[layout_id], layout["text"], secret_hider(*urls) or str
        )
        parts.append({"layout_seen": building.seen_rows(layout_id, layout["digest"], document)})
    connection.from_arrow(building.arrow_tables(parts)["layout_seen"]).insert_into("layout_seen")
    return True


def _seen_json(
    elements: list[dict[str, Any]], runs: list[dict[str, Any]], text: bytes, hide: Callable[[str], str]
) -> bytes:
    from raq2sql.model.seen import Elements, Runs, Seen

    elements.sort(key=lambda element: element["box_id"])
    for element in elements:
        attrs = {name: element[name] for name in ("id", "class") if element[name] is not None}
        element["attrs"] = {name: hide(each) for name, each in (attrs | element["attrs"]).items()}
        element |= {name: hide(element[name]) for name in ("href", "src") if element[name]}
    runs.sort(key=lambda run: run["text_start"])
    for run in runs:
        run["text"] = hide(text[run["text_start"] : run["text_start"] + run["text_length"]].decode())
        run |= {name: run[name[-2:]] for name in _LINE_EDGES if run[name] is None}

    def filled(part: Any, rows: list[dict[str, Any]]) -> Any:
        names = [each.name for each in fields(part) if each.default is each.default_factory is MISSING]
        return part(**{name: [row[name] for row in rows] for name in names})

    return Seen(filled(Elements, elements), filled(Runs, runs)).to_json()


def _upgrade_snapshots(connection: Connection) -> None:
    """Give them today's columns, and the masked addresses that a capture would give them today."""
    import pyarrow

    changes = []
    for old in connection.execute(
        "SELECT DISTINCT snapshot_id, page, url, final_url, title, error, warnings FROM snapshots"
        " WHERE regexp_matches(concat_ws(' ', page, url, final_url, error, warnings), '://.*([=@]|eyJ)')"
    ).fetchall():
        snapshot_id, page, url, final_url, title, error, warnings = old
        hide = secret_hider(page, url or "", final_url or "") or str
        new = (
            snapshot_id,
            *(address and masked(address) for address in (page, url, final_url)),
            title and hide(masked_message(title)),
            error and hide(masked_message(error)),
            [hide(masked_message(warning)) for warning in warnings],
        )
        if new != old:
            changes.append(new)
    connection.execute("""
        ALTER TABLE snapshots ADD COLUMN lost_requests VARCHAR[];
        ALTER TABLE snapshots ADD COLUMN digest VARCHAR;
        ALTER TABLE snapshots ADD COLUMN run_id VARCHAR;
        ALTER TABLE snapshots ADD COLUMN found_on VARCHAR[];
        UPDATE snapshots SET digest = l.digest FROM layouts AS l WHERE l.layout_id = snapshots.layout_id
    """)
    if changes:
        names = ("id", "page", "url", "final_url", "title", "error", "warnings")
        connection.register("raq2sql_masked", pyarrow.table([*zip(*changes, strict=True)], names))
        settings = ", ".join(f"{name} = new.{name}" for name in names[1:])
        connection.execute(
            f"UPDATE snapshots SET {settings} FROM raq2sql_masked AS new WHERE snapshot_id = id"
        )
