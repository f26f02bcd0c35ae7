"""SQL for DuckDB that diff asks of many layouts at once."""

from collections.abc import Collection, Sequence

from raq2sql.compiler import build
from raq2sql.compiler.compiler import duckdb_sql, rows_by_layout
from raq2sql.language.plan import Plan, Property, Variable, free_variables
from raq2sql.language.sources import OWNER_KINDS


def rows_in_turn(plan: Plan, layouts: Sequence[int]) -> str:
    """The rows of each layout in the list, in order. Each starts with the layout's place in the list."""
    turns = f"SELECT unnest(range({len(layouts)})) AS _turn, {_unnested(layouts)} AS _layout"
    return (
        f"SELECT _turn, found.* EXCLUDE (_layout, _position, _branch) FROM {_rows(plan, layouts)} AS found"
        f" JOIN ({turns}) USING (_layout) ORDER BY _turn, _position"
    )


def filled_fields(plan: Plan, layouts: Collection[int]) -> str:
    """Each layout that has rows, and for each field whether any of them has it."""
    filled = ", ".join(f"count({duckdb_sql(build.name(name, quoted=True))}) > 0" for name in plan.fields)
    return f"SELECT _layout, {filled} FROM {_rows(plan, layouts)} GROUP BY _layout"


def owner_id(owner: Variable) -> Property:
    return Property(owner, owner.source.id_column)


def with_label(stems: Sequence[str], owners: Plan | None, layouts: Collection[int]) -> str:
    """The layouts that have one of these labels, with or without a value.

    It is the page's own label, or that of a record or section whose `owner_id` is the field `id` of `owners`.
    """
    has_stem = duckdb_sql(build.one_of(build.column("stem"), stems))
    labels = f"FROM layout_labels WHERE {has_stem} AND layout_id IN (SELECT {_unnested(layouts)})"
    if owners is None:
        return f"SELECT DISTINCT layout_id {labels} AND owner_kind = {OWNER_KINDS[None]}"
    [owner] = free_variables(owners.fields["id"])
    return (
        f"SELECT DISTINCT layout_id {labels} AND owner_kind = {OWNER_KINDS[owner.source]}"
        f" AND (layout_id, owner_id) IN (SELECT _layout, id FROM {_rows(owners, layouts)})"
    )


def pruned_labels(keys: Collection[int]) -> str:
    """Each page that had some of these texts only in snapshots that were pruned, with their keys."""
    is_sought = f"text_key IN (SELECT {_unnested(keys)})"
    return f"SELECT page, list(text_key) FROM pruned_labels WHERE {is_sought} GROUP BY page"


def _rows(plan: Plan, layouts: Collection[int]) -> str:
    return f"({duckdb_sql(rows_by_layout(plan, set(layouts)))})"


def _unnested(numbers: Collection[int]) -> str:
    """One string is parsed far faster than a list of as many constants."""
    return f"unnest(string_split('{','.join(map(str, numbers))}', ','))::BIGINT"
