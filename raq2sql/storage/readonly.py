"""Telling a query from SQL that would change a file or a setting."""

import duckdb

from raq2sql.errors import InputError
from raq2sql.storage.engine import Connection

_HINT = "to change the store or write files, open it in a DuckDB client"


def check(connection: Connection, sql: str) -> None:
    statements = connection.extract_statements(sql)
    if len(statements) != 1:
        raise InputError(f"expected one SQL query, but found {len(statements)} statements")
    if statements[0].type != duckdb.StatementType.SELECT:
        raise InputError(f"SQL here is read-only, so {statements[0].type.name} can't run", _HINT)
