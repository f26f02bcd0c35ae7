"""How a store file keeps its three large tables small.

Each is a view over a table `packed_NAME`. All else, the steps of `schema/` included, sees only plain rows.
A change here needs a step there that names the table, which packs the rows of existing stores anew.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from raq2sql.store.engine import Connection, value

Terms = dict[str, str]  # SQL for each column, in order: its value, or its type


def _select(terms: Terms, rows: str) -> str:
    return f"SELECT {', '.join(f'{term} AS {name}' for name, term in terms.items())} FROM {rows}"


@dataclass(frozen=True)
class _ByRow:
    """Keeps a row for each row, so that scans still skip blocks and read only the columns that they need."""

    counter: str  # counts up within a layout
    near: dict[str, str]  # columns, each with one that it is mostly close to
    usual: Terms  # columns, each with a value that interrupts its runs of equal values
    together: dict[str, tuple[str, ...]]  # up to 16 columns whose values recur as a group, by a name for it

    def _packed(self, types: Terms, start: int) -> Terms:
        terms = {name: name for name in types}
        # A series that never starts again takes no room, and a counter's distance from it very little.
        terms["serial"] = f"{start} + row_number() OVER ()"
        terms[self.counter] = f"{terms['serial']} - {self.counter}"
        terms |= {name: f"{name}::BIGINT - {base}" for name, base in self.near.items()}
        terms |= {name: f"nullif({name}, {usual})" for name, usual in self.usual.items()}  # nulls end no run
        for name in ("href", "src"):  # an address mostly ends with its attribute
            terms[f"{name}_is_cut"] = is_cut = f"coalesce(ends_with({name}, attrs['{name}']), false)"
            terms[name] = f"if({is_cut}, left({name}, length({name}) - length(attrs['{name}'])), {name})"
        # DuckDB stores a string once for the rows that share it. Each value stands in it between two control
        # characters of its own, unless it holds any such itself: then it stays in its column.
        for group, names in self.together.items():
            parts = []
            for mark, name in enumerate(names, 0x10):
                clashes = rf"regexp_matches(({terms[name]})::VARCHAR, '[\x10-\x1f]')"
                parts.append(f"if({clashes}, NULL, chr({mark}) || ({terms[name]}) || chr({mark}))")
                terms[name] = f"if({clashes}, {terms[name]}, NULL)"
            terms[group] = f"concat({', '.join(parts)})"
        return terms

    def _plain(self, types: Terms) -> Terms:
        types = (
            types
            | dict.fromkeys(self.near, "BIGINT")
            | dict.fromkeys(("href_is_cut", "src_is_cut"), "BOOLEAN")
        )
        terms = {name: name for name in types}
        for group, names in self.together.items():
            for mark, name in enumerate(names, 0x10):
                part = f"string_split({group}, chr({mark}))[2]"
                terms[name] = f"coalesce({name}, TRY_CAST({part} AS {types[name]}))"
        for name in ("href", "src"):
            terms[name] = (
                f"if({terms.pop(f'{name}_is_cut')}, {terms[name]} || attrs['{name}'], {terms[name]})"
            )
        terms[self.counter] = f"(serial - {self.counter})::INTEGER"
        terms |= {name: f"coalesce({name}, {terms.get(usual, usual)})" for name, usual in self.usual.items()}
        return terms | {name: f"({terms[name]} + {terms[base]})::INTEGER" for name, base in self.near.items()}

    def pack(self, types: Terms, rows: str, start: int) -> str:
        return _select(self._packed(types, start), rows)

    def unpack(self, types: Terms, table: str) -> str:
        return _select(self._plain(types), table)


@dataclass(frozen=True)
class _ByStretch:
    """Keeps the rows for each stretch of a page's text as one compressed string, a list for each column."""

    rising: tuple[str, ...]  # kept as steps from the row before

    def pack(self, types: Terms, rows: str, start: int) -> str:
        lists = [
            f"[run.{name}::BIGINT - if(n = 1, 0, runs[n - 1].{name}) FOR run, n IN runs]"
            if name in self.rising
            else f"[run.{name} FOR run IN runs]"
            for name in list(types)[1:]
        ]
        return f"""
            SELECT layout_id, stretch, replace([{", ".join(lists)}]::VARCHAR, ' ', '') AS lists
            FROM (
                SELECT layout_id, text_start // 16384 AS stretch, list(run ORDER BY text_start) AS runs
                FROM {rows} AS run GROUP BY ALL
            ) ORDER BY layout_id, stretch
        """

    def unpack(self, types: Terms, table: str) -> str:
        items = ", ".join(f"unnest(lists[{n}]) AS {name}" for n, name in enumerate(list(types)[1:], 1))
        so_far = "OVER (PARTITION BY layout_id, stretch ORDER BY n)"
        terms = {name: f"sum({name}) {so_far}" if name in self.rising else name for name in types}
        return _select(
            {name: f"({term})::{types[name]}" for name, term in terms.items()},
            f"(SELECT layout_id, stretch, generate_subscripts(lists[1], 1) AS n, {items}"
            f" FROM (SELECT * REPLACE (lists::BIGINT[][] AS lists) FROM {table}))",
        )


_KEY_OF_NO_TEXT = "-1970711489451281740"
_PACKINGS: dict[str, _ByRow | _ByStretch] = {
    "elements": _ByRow(
        counter="box_id",
        near=dict.fromkeys(("parent", "last_id", "twin_id"), "box_id"),
        usual={"table_first": "box_id", "table_last": "box_id", "text_key": _KEY_OF_NO_TEXT},
        together={
            "style": ("tag", "class", "color", "font_size", "display", "bold"),
            "tree": ("parent", "last_id"),
            "names": ("id", "href", "src", "href_is_cut", "src_is_cut"),
        },
    ),
    "readings": _ByRow(
        counter="phrase_id",
        near={  # the edges that `next` compares for every reading stay as they are
            **dict.fromkeys(("y1", "slot_y1", "right_y1"), "left_y1"),
            **dict.fromkeys(("y2", "slot_y2", "right_y2"), "left_y2"),
            **dict.fromkeys(("whole_id", "line"), "phrase_id"),
            "x1": "left_x",
            "x2": "right_x",
        },
        usual={},
        together={"style": ("tag", "class", "color", "font_size", "tags", "id")},
    ),
    "runs": _ByStretch(rising=("box_id", "text_start", "y1", "y2")),
}
PACKED = {table: f"packed_{table}" for table in _PACKINGS}


def _types(connection: Connection, query: str) -> Terms:
    return {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {query}").fetchall()}


def insert(connection: Connection, table: str, queries: Iterable[str]) -> None:
    """Add the rows of each query in turn to any table of a store."""
    types, count = _types(connection, table), 0
    for query in queries:
        rows = _PACKINGS[table].pack(types, f"({query})", count) if table in _PACKINGS else query
        count += value(connection, f"INSERT INTO {PACKED.get(table, table)} BY NAME {rows}")


def pack(connection: Connection, table: str) -> None:
    """Turn a plain table into a view of the same rows."""
    packing, types = _PACKINGS[table], _types(connection, table)
    columns = _types(connection, packing.pack(types, table, 0))
    if "lists" in columns:
        columns["lists"] += " USING COMPRESSION zstd"
    connection.execute(f"CREATE TABLE {PACKED[table]} ({', '.join(map(' '.join, columns.items()))})")
    insert(connection, table, [f"FROM {table}"])
    connection.execute(f"DROP TABLE {table}; CREATE VIEW {table} AS {packing.unpack(types, PACKED[table])}")


def unpack(connection: Connection, table: str) -> None:
    """Undo `pack`. The store's own view does the work, so it may be of any version."""
    connection.execute(f"""
        CREATE TABLE raq2sql_unpacked AS FROM {table};
        DROP VIEW {table}; DROP TABLE {PACKED[table]}; ALTER TABLE raq2sql_unpacked RENAME TO {table}
    """)
