"""Telling a query from SQL that would change a file or a setting.

A read-only transaction is not enough: a SELECT can hold a COPY, or call a function that starts a log file.
"""

import json
import re
from typing import Any

import duckdb

from raq2sql.model.errors import InputError
from raq2sql.store.connections import Connection, literal, value

_EXPLAIN = re.compile(r"\s*explain\s+(?:analy[sz]e\s+)?", re.I)
_READING_NODES = ("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE")
_READING_FUNCTIONS = re.compile(
    r"(?:read|duckdb|parquet|pragma)_\w+|json_(?:each|tree)|sniff_csv|pg_timezone_names"
    r"|range|generate_series|unnest|repeat|repeat_row|glob|query_table|summary"
)


def check(connection: Connection, sql: str) -> None:
    if explain := _EXPLAIN.match(sql):
        sql = sql[explain.end() :]
    statements = connection.extract_statements(sql)
    if len(statements) != 1:
        raise InputError(f"expected one SQL query, but found {len(statements)} statements")
    if statements[0].type == duckdb.StatementType.MULTI and "pivot" in sql.lower():
        raise InputError("a PIVOT must list its values here", "write ON column IN ('a', 'b')")
    if statements[0].type != duckdb.StatementType.SELECT:
        raise _refusal(statements[0].type.name)

    [(tree,)] = connection.execute(f"SELECT json_serialize_sql({literal(sql)})").fetchall()
    parsed = json.loads(tree, object_hook=lambda node: _checked(connection, node))
    if parsed["error"]:
        raise InputError(f"can't tell whether this SQL only reads: {parsed['error_message']}")


def _checked(connection: Connection, node: dict[str, Any]) -> dict[str, Any]:
    kind = str(node.get("type"))
    if kind.endswith("_NODE") and kind not in _READING_NODES:
        raise _refusal(kind.partition("_")[0])
    if kind == "TABLE_FUNCTION":
        name = node["function"]["function_name"].lower()
        built_in = f"duckdb_functions() WHERE function_type = 'table' AND function_name = {literal(name)}"
        if not _READING_FUNCTIONS.fullmatch(name) and value(connection, f"SELECT count(*) FROM {built_in}"):
            raise _refusal(f"{name}()")
    return node


def _refusal(what: str) -> InputError:
    hint = "to change the store or write files, open it in a DuckDB client"
    return InputError(f"SQL here is read-only, so {what} can't run", hint)
