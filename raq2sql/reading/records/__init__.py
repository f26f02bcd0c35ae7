"""Find a page's lists of like records: propose every repetition, keep the best, and read their records."""

from raq2sql.reading.page import Page
from raq2sql.reading.records.candidates import find_candidates
from raq2sql.reading.records.choosing import choose_lists
from raq2sql.reading.records.contents import Contents
from raq2sql.reading.records.lines import line_lists
from raq2sql.reading.records.rows import table_lists, without_pieces
from raq2sql.reading.structure import RecordList, Region, Section, Table


def find_lists(
    page: Page, tables: list[Table], sections: list[Section], regions: list[Region]
) -> list[RecordList]:
    """The page's lists in reading order."""
    contents = Contents(page)
    candidates = find_candidates(page, tables, regions)
    tables = without_pieces(page, tables, candidates)
    lists = table_lists(page, tables)
    chosen = choose_lists(page, candidates, tables, lists, sections)
    lists += [RecordList(contents.records(blocks)) for blocks in chosen]
    lists = line_lists(page, lists, tables, sections)
    for each in lists:
        contents.complete(each.records)
    lists.sort(key=lambda each: contents.place(each.records[0]))
    return lists
