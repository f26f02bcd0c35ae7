"""Running SQL, for the parts that don't know DuckDB."""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from raq2sql.model.errors import InputError
from raq2sql.store import connections, readonly, schema
from raq2sql.store.connections import Connection, explained, identifier, interruptible

if TYPE_CHECKING:
    import pyarrow as pa

    from raq2sql.model.seen import Seen

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Operator:
    """A step of DuckDB's plan, as it ran."""

    name: str
    rows: int
    seconds: float
    details: dict[str, Any]
    children: list["Operator"]


def _operator(node: dict[str, Any]) -> Operator:
    children = [_operator(child) for child in node.get("children", ())]
    if node["type"] in ("RESULT_COLLECTOR", "EXPLAIN_ANALYZE"):
        return children[0]
    return Operator(node["name"], node["intermediate_rows"], node["timing"], node["extra_info"], children)


def _started(session: Connection, sql: str) -> Connection:
    return interruptible(session, lambda: session.execute(sql))


class Stream:
    """A query's rows, computed as they are read. Read them once, before their database closes."""

    def __init__(self, session: Connection) -> None:
        self._session = session
        description = session.description or []
        self.columns = [column[0] for column in description]
        self.types = [str(column[1]) for column in description]

    def batches(self, size: int = 8192) -> Iterator[list[Row]]:
        with explained():
            while batch := interruptible(self._session, lambda: self._session.fetchmany(size)):
                yield batch

    def arrow(self) -> "pa.RecordBatchReader":
        import pyarrow as pa

        # DuckDB advises the reader of a relation, which would only save a copy.
        with explained(), warnings.catch_warnings(action="ignore", category=UserWarning):
            reader: Any = interruptible(self._session, self._session.to_arrow_reader)

        def batches() -> Iterator[pa.RecordBatch]:
            with explained():
                while (batch := interruptible(self._session, lambda: next(reader, None))) is not None:
                    yield batch

        return pa.RecordBatchReader.from_batches(reader.schema, batches())


class Database:
    """Snapshots to query. Each statement has a session of its own, so several streams can be open."""

    def __init__(self, connection: Connection, release: Callable[[], None]) -> None:
        self._connection = connection
        self._release = release
        self._sessions: list[Connection] = []
        self._reading: list[Connection] = []
        self._scratch: str | None = None
        self.catalog = connections.catalog(connection)

    def rows(self, sql: str) -> list[Row]:
        with explained(), self._session() as session:
            self._reading.append(session)
            try:
                return interruptible(session, lambda: session.execute(sql).fetchall())
            finally:
                self._reading.remove(session)

    def interrupt(self) -> None:
        """Make the calls of `rows` that other threads are in fail."""
        for session in [*self._reading]:
            with suppress(InputError), explained():  # It may have just closed.
                session.interrupt()

    def seen(self, layout_id: int) -> "Seen":
        """What the browser saw, untouched by any rule."""
        from raq2sql.store.building import decompressed

        parts = f"SELECT DISTINCT part, bytes FROM layout_seen WHERE layout_id = {layout_id:d} ORDER BY part"
        return decompressed(b"".join(part for _, part in self.rows(parts)))

    def stream(self, sql: str) -> Stream:
        with explained():
            return Stream(_started(self._lasting_session(), sql))

    def user_sql(self, sql: str) -> Stream:
        """Like `stream`, for SQL that a user wrote: one query, which can change nothing."""
        with explained():
            session = self._lasting_session()
            readonly.check(session, sql)
            return Stream(_started(session.execute("BEGIN TRANSACTION READ ONLY"), sql))

    def describe(self, sql: str) -> tuple[list[str], list[str]]:
        """The names and types of the columns of a user's query, without running it."""
        with explained(), self._session() as session:
            readonly.check(session, sql)
            relation = session.execute("BEGIN TRANSACTION READ ONLY").sql(sql)
            return relation.columns, [str(each) for each in relation.types]

    def profile(self, sql: str) -> Operator:
        """Run a query, and give its plan in place of its rows."""
        [(_, report)] = self.rows(f"EXPLAIN (ANALYZE, FORMAT json) {sql}")
        plans = json.loads(report).get("operator")  # none if DuckDB answered from statistics alone
        return _operator(plans[0]) if plans else Operator("CONSTANT", len(self.rows(sql)), 0.0, {}, [])

    def create_view(self, name: str, sql: str) -> None:
        """Name a query until the database closes. The store is not changed."""
        self._create("VIEW", name, sql)

    def create_table(self, name: str, sql: str) -> None:
        """Like `create_view`, but the query runs once, now."""
        self._create("TABLE", name, sql)

    def scratch(self) -> Connection:
        """A session whose new tables, views and macros stay in memory, and hide the store's."""
        if self._scratch is None:
            self._scratch = f"scratch_{connections.unique_name()}"
            self._connection.execute(f"ATTACH ':memory:' AS {self._scratch} (READ_WRITE)")
        return self._session()

    def close(self) -> None:
        for session in self._sessions:
            session.interrupt()  # a stream works ahead of its reader, and closing would wait for that
            session.close()
        if self._scratch:  # the instance may outlive us
            self._connection.execute(f"DETACH {self._scratch}")
        self._release()

    def _create(self, kind: str, name: str, sql: str) -> None:
        if name.lower() in (*schema.TABLES, "boxes", "phrases", "screenshots"):
            raise InputError(f"{name} is one of the store's own tables", "choose another name")
        with explained(), self.scratch() as session:
            if kind == "TABLE":  # it may take the name of a view such as `records`
                session.execute(f"DROP VIEW IF EXISTS {self._scratch}.{identifier(name)}")
            _started(session, f"CREATE OR REPLACE {kind} {identifier(name)} AS {sql}")

    def _session(self) -> Connection:
        catalogs = filter(None, (self._scratch, self.catalog))
        return connections.cursor(self._connection, ",".join(f"{each}.main" for each in catalogs))

    def _lasting_session(self) -> Connection:
        self._sessions.append(session := self._session())
        return session
