"""Find each value that has a label: the cells under a table's headings, and the pairs outside them."""

from raq2sql.reading.fields.cells import Grid, cell_fields, names_of, totals
from raq2sql.reading.fields.features import Evidence
from raq2sql.reading.fields.owners import assign_owners, card_titles, like_headings, varying_parts
from raq2sql.reading.fields.pairs import find_pairs
from raq2sql.reading.fields.values import drop_replaced, is_part_of_a_section, whole_value
from raq2sql.reading.page import Page
from raq2sql.reading.structure import Field, RecordList, Region, Section, Table


def find_fields(
    page: Page, tables: list[Table], sections: list[Section], lists: list[RecordList], regions: list[Region]
) -> list[Field]:
    """A label that lacks its value is a field with no phrases. A cell with no heading has no labels."""
    grid = Grid(tables)
    fields = []
    rows = {(record.table, record.row): record for each in lists for record in each.records if record.table}
    for table in tables:
        for field in cell_fields(page, table, grid.places(table)):
            if record := rows.get((table, field.row)):
                field.records = [record]
                fields.append(field)
        fields += totals(table, grid.places(table))
    governed = {section.heading.index: section.phrases for section in sections}
    titles = card_titles(page, lists)
    pairs = find_pairs(page, grid, Evidence(page, grid, sections, titles | varying_parts(lists)))
    ends = {pair.label.first for pair in pairs} | {each.heading.first for each in sections if each.phrases}
    for pair in pairs:
        value = whole_value(page, pair, ends) + (grid.unit_after(pair.cell) if pair.cell else [])
        if not is_part_of_a_section(pair, value, governed.get(pair.label.index, []), ends):
            fields.append(
                Field(names_of(pair.label), [pair.label], value, pair.position, pair.cell, score=pair.score)
            )
    for field in fields:
        drop_replaced(field)
    assign_owners(page, fields, lists, regions, titles | like_headings(sections, lists))
    return fields
