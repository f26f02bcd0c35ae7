"""`meta` and `embedded`: each page's row starts with a column for each value that the query asks for."""

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, column, constant, equal
from raq2sql.compiler.stages import LAYOUT, Key, Stage, Statement
from raq2sql.language.sources import METADATA_TABLE


def metadata_column(key: str) -> Key:
    return None, f"embedded {key}"


def with_metadata(statement: Statement, pages: Stage, keys: list[str]) -> Stage:
    """A key with two rows has two different values, and so gives null."""
    sought = {metadata_column(key): key for key in keys}

    def only_value(wanted: Key) -> Sql:
        if wanted == LAYOUT:
            return pages(LAYOUT)
        is_sought = equal(column("lookup_key", METADATA_TABLE), sought[wanted])
        count = exp.Count(this=build.case([(is_sought, constant(1))]))
        text = exp.Max(this=build.case([(is_sought.copy(), column("text", METADATA_TABLE))]))
        return build.case([(equal(count, 1), text)])

    on = [
        equal(column("layout_id", METADATA_TABLE), pages(LAYOUT)),
        build.one_of(column("lookup_key", METADATA_TABLE), keys),
    ]
    joined = build.join(build.table(METADATA_TABLE), on, "LEFT")
    return statement.add(
        "with_metadata", build.select(pages.table(), joined, group=[pages(LAYOUT)]), only_value
    )
