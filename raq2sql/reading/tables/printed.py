"""On printed pages, tell two tables that stand side by side, and join one that a page break cuts."""

from itertools import pairwise

from raq2sql.model.geometry import in_line, union
from raq2sql.reading.page import Page
from raq2sql.reading.scoring import mostly
from raq2sql.reading.structure import RowKind, Table
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.cells import CAPTION, Row, filled, holds_figure, sample_of_data, text_of


def lefts_of_other_tables(rows: list[Row], kinds: list[RowKind]) -> list[int]:
    """Where names start again after figures, under the first heading once more or past the widest gutter."""
    data = sample_of_data(rows, kinds)
    full = next((row for row in data if len(filled(row)) == len(row) > 3), None)
    if full is None:
        return []
    figures = _figure_columns(data)
    gutters = [0] + [other.rect[0] - one.rect[2] for one, other in pairwise(full)]
    widest = weights.WIDE_GUTTER * sorted(gutters)[-2]
    first = text_of(rows[0][0]) if kinds[0] is RowKind.HEADING else ""
    return sorted(
        full[column].rect[0]
        for column in range(2, len(full) - 1)
        if figures[column - 1] > figures[column]
        and (gutters[column] > widest or (first and text_of(rows[0][column]) == first))
        and all(row[column].column == column for row in rows)
    )


def joined_over_breaks(page: Page, tables: list[Table]) -> list[Table]:
    joined = tables[:1]
    for table in tables[1:]:
        if _goes_on(page, upper := joined[-1], table):
            for cell in table.cells:
                cell.row += len(upper.rows)
            upper.cells, upper.rows = upper.cells + table.cells, upper.rows + table.rows
            upper.rect, upper.notes = union([upper.rect, table.rect]), table.notes
        else:
            joined.append(table)
    return joined


def _goes_on(page: Page, upper: Table, lower: Table) -> bool:
    """Whether placed text has the same columns, under no other headings and no title of its own."""
    is_placed = all(cell.element is None for table in (upper, lower) for cell in table.cells)
    if not is_placed or upper.column_count != lower.column_count or upper.notes or lower.title:
        return False
    between = page.phrases[
        max(each.index for each in upper.phrases()) + 1 : min(each.index for each in lower.phrases())
    ]
    has_number = any(phrase.text.strip("-– ").rpartition(" ")[2].isdigit() for phrase in between)
    if (
        not has_number
        or len(between) > weights.PAGE_BREAK
        or any(CAPTION.match(each.text) or each.ends_in_colon for each in between)
    ):
        return False
    (headings, ours), (repeated, theirs) = map(_headings_and_data, (upper, lower))
    return (
        bool(headings)
        and repeated in ([], headings)
        and _figure_columns(ours) == _figure_columns(theirs)
        and all(
            in_line(*one.rect[::2], *other.rect[::2]) for one, other in zip(ours[0], theirs[0], strict=True)
        )
    )


def _headings_and_data(table: Table) -> tuple[list[list[str]], list[Row]]:
    rows = table.places()
    top = rows[: table.rows.index(RowKind.DATA)] if RowKind.HEADING in table.rows else []
    return [list(map(text_of, row)) for row in top], sample_of_data(rows, table.rows)


def _figure_columns(data: list[Row]) -> list[bool]:
    return [mostly(map(holds_figure, filled(column))) for column in zip(*data, strict=True)]
