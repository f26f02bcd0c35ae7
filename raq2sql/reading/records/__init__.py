"""Find a page's lists of like records: propose every repetition, keep the best, and read their records."""

from raq2sql.reading.page import Page
from raq2sql.reading.records import weights
from raq2sql.reading.records.candidates import find_candidates
from raq2sql.reading.records.choosing import choose_lists
from raq2sql.reading.records.contents import Contents
from raq2sql.reading.records.features import main_features
from raq2sql.reading.records.lines import line_lists
from raq2sql.reading.records.rows import table_lists, without_pieces
from raq2sql.reading.scoring import score
from raq2sql.reading.structure import RecordList, Region, Section, Table


def find_lists(
    page: Page, tables: list[Table], sections: list[Section], regions: list[Region]
) -> list[RecordList]:
    """The page's lists in reading order. At most one is the main list."""
    contents = Contents(page)
    candidates = find_candidates(page, regions)
    tables = without_pieces(page, tables, candidates)
    lists = table_lists(page, tables)
    chosen = choose_lists(page, candidates, tables, lists, sections)
    lists += [RecordList(contents.records(blocks)) for blocks in chosen]
    lists = line_lists(page, lists, tables, sections)
    for each in lists:
        contents.complete(each.records)
    lists.sort(key=lambda each: contents.place(each.records[0]))
    _mark_main(page, lists, regions)
    return lists


def _mark_main(page: Page, lists: list[RecordList], regions: list[Region]) -> None:
    """Mark the list that the page is about, if it is about one."""
    if lists and Region.CONTENT in regions:
        scores = [score(weights.MAIN, each) for each in main_features(page, lists, regions)]
        lists[scores.index(max(scores))].main = max(scores) >= weights.LEAST_MAIN
