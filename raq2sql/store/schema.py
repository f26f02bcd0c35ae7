"""A store's tables and views, and the versions that they were made with."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import duckdb

from raq2sql.model.errors import InputError
from raq2sql.store.connections import Connection, StrPath, identifier, literal, value
from raq2sql.store.versions import rules_version, source_version, views_version

FORMAT = 2
UNREAD = "the page was kept, but waits to be read; any raq2sql command on this store does that"


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


# Each layout that has been read has an outcome, with an error if a rule raised one.
_DERIVED = f"""{_script("derived.sql")}
CREATE TABLE layout_outcomes (layout_id BIGINT NOT NULL, digest VARCHAR NOT NULL, error VARCHAR);
"""
_STATE = f"""
    CREATE OR REPLACE TABLE raq2sql_version (version INTEGER NOT NULL);
    INSERT INTO raq2sql_version VALUES ({FORMAT});
    CREATE TABLE raq2sql_state (
        rules VARCHAR, views VARCHAR, macros VARCHAR, table_names VARCHAR[], view_names VARCHAR[],
        has_remnants BOOLEAN, pruned_names VARCHAR[]
    );
    INSERT INTO raq2sql_state VALUES (NULL, NULL, NULL, [], [], false, []);
"""

DERIVED_TABLES: tuple[str, ...] = (*re.findall(r"^CREATE TABLE (\w+)", _DERIVED, re.M),)
_ROW_ORDERS = {
    table: order for order, table in re.findall(r"^-- order: (.*)\nCREATE TABLE (\w+)", _DERIVED, re.M)
}
_LAYOUTS_SORTED_TOGETHER = 128
LAYOUT_TABLES = ("layout_seen", *DERIVED_TABLES)
RAW_TABLES = ("layout_seen", "pruned_labels", "screenshot_parts", "snapshots")
TABLES = (*DERIVED_TABLES, *RAW_TABLES)


@dataclass(frozen=True)
class Macros:
    """SQL macros to keep in a store. They come from the compiler, which the store does not import."""

    source: str  # the file of the package that makes them
    statements: Callable[[], Sequence[str]]


class State(NamedTuple):
    """The one row of `raq2sql_state`."""

    rules: str | None  # this and the next two are versions
    views: str | None
    macros: str | None
    table_names: list[str]  # those derived under its rules
    view_names: list[str]  # those that are not the user's
    has_remnants: bool  # removed text may still lie in the file's free blocks
    pruned_names: list[str]  # hashes of the pages that were pruned by their exact name

    def has_old_views(self, macros: Macros | None) -> bool:
        has_old_macros = macros is not None and self.macros != source_version(macros.source)
        return has_old_macros or self.views != views_version()


def state(connection: Connection) -> State:
    return State(*connection.execute("FROM raq2sql_state").fetchall()[0])


def refuse_newer(version: int, path: StrPath) -> None:
    if version > FORMAT:
        raise InputError(
            f"{path} was written by a newer raq2sql (format {version}; this one knows {FORMAT})",
            "upgrade raq2sql",
        )


def stored_format(connection: Connection, path: Path) -> int:
    """The format of the store in use. Any other database is refused."""
    try:
        version = value(connection, "SELECT coalesce(max(version), 0) FROM raq2sql_version")
    except (duckdb.CatalogException, duckdb.BinderException):
        version = 0
    if version < 1:
        raise InputError(f"{path} is a DuckDB database, but not a raq2sql store")
    refuse_newer(version, path)
    return version


def table_definition(raw_table: str) -> str:
    [statement] = re.findall(
        rf"^CREATE TABLE IF NOT EXISTS {raw_table} .*?^\)", _script("raw.sql"), re.M | re.S
    )
    return str(statement)


def in_order(table: str, rows: str) -> str:
    """A query's rows, sorted for storing in that table.

    Pages of one site repeat their labels and edges, so sorting them together gives runs, which compress well
    and which a scan skips. Only a few pages are mixed in this way, so that one page's rows stay close.
    """
    order = _ROW_ORDERS.get(table)
    return f"FROM ({rows}) ORDER BY (layout_id - 1) // {_LAYOUTS_SORTED_TOGETHER}, {order}" if order else rows


def create_raw_tables(connection: Connection) -> None:
    connection.execute(_script("raw.sql") + _STATE)


def create_tables(connection: Connection) -> None:
    create_raw_tables(connection)
    reset_derived_tables(connection)


def reset_derived_tables(connection: Connection) -> None:
    """Replace what other rules derived with empty tables, and mark every snapshot as unread."""
    drops = "".join(f"DROP TABLE IF EXISTS {identifier(name)};" for name in state(connection).table_names)
    connection.execute(f"""
        BEGIN; {drops} {_DERIVED}
        UPDATE snapshots SET layout_id = NULL, error = {literal(UNREAD)} WHERE digest IS NOT NULL;
        UPDATE raq2sql_state
        SET rules = {literal(rules_version())}, views = NULL, table_names = {_list(DERIVED_TABLES)};
        COMMIT
    """)


def has_unread(connection: Connection) -> bool:
    return bool(connection.execute(f"FROM snapshots WHERE error = {literal(UNREAD)} LIMIT 1").fetchall())


def with_outcomes(snapshots: str, outcomes: str) -> str:
    """The snapshots, each with the layout_id or the error that reading its digest gave."""
    return f"""
        SELECT s.* REPLACE (
            if(o.error IS NULL, o.layout_id, NULL) AS layout_id,
            CASE WHEN s.digest IS NULL THEN s.error WHEN o.digest IS NULL THEN {literal(UNREAD)}
                ELSE o.error END AS error
        )
        FROM {snapshots} AS s
        LEFT JOIN (SELECT DISTINCT ON (digest) * FROM {outcomes} ORDER BY layout_id) AS o
            ON s.digest = o.digest
    """


def _table_types(connection: Connection) -> dict[str, str]:
    found = connection.execute(
        "SELECT lower(table_name), table_type FROM information_schema.tables"
        " WHERE table_catalog = current_database() AND table_schema = 'main'"
    ).fetchall()
    return dict(found)


def taken_names(connection: Connection) -> set[str]:
    """The tables and views of the store in use, less the views that raq2sql made."""
    ours = state(connection).view_names
    return {name for name, kind in _table_types(connection).items() if kind != "VIEW" or name not in ours}


def create_views(connection: Connection, macros: Macros | None, taken: Iterable[str] = ()) -> list[str]:
    """Make the views and macros, and name the views. A name that the user has taken stays theirs."""
    names = []
    for section in re.split(r"^(?=CREATE OR REPLACE VIEW)", _script("views.sql"), flags=re.M)[1:]:
        if (name := section.split()[4]) not in taken:
            connection.execute(section)
            names.append(name)
    if macros:
        connection.execute(";".join(macros.statements()))
    return names


def renew_views(connection: Connection, macros: Macros | None) -> None:
    connection.begin()
    taken = taken_names(connection)
    for name in set(state(connection).view_names) - taken:
        connection.execute(f"DROP VIEW IF EXISTS {identifier(name)}")
    names = create_views(connection, macros, taken)
    connection.execute(
        f"UPDATE raq2sql_state SET views = {literal(views_version())}, view_names = {_list(names)},"
        f" macros = {literal(source_version(macros.source)) if macros else 'macros'}"
    )
    connection.commit()


def _list(names: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, names))}]"
