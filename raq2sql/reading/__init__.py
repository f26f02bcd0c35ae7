"""From what the browser saw to a page's phrases and structure.

Each step is a function from plain data to plain data, and needs no browser. Markup is evidence, but what is
drawn decides: place, size, type, colour, borders and backgrounds. Class names are no evidence.
"""

from raq2sql.model.seen import Seen
from raq2sql.model.snapshot import Columns
from raq2sql.reading.fields import find_fields
from raq2sql.reading.parts import join_parts
from raq2sql.reading.phrases import find_phrases
from raq2sql.reading.records import find_lists
from raq2sql.reading.records.main import main_list
from raq2sql.reading.regions import find_regions
from raq2sql.reading.rows import as_columns
from raq2sql.reading.sections import find_sections
from raq2sql.reading.structure import Reading
from raq2sql.reading.tables import find_tables


def read_page(seen: Seen) -> Reading:
    page = find_phrases(join_parts(seen))
    tables = find_tables(page)
    regions = find_regions(page)
    sections = find_sections(page, tables, regions)
    lists = find_lists(page, tables, sections, regions)
    reading = Reading(page, tables, sections, lists, find_fields(page, tables, sections, lists, regions))
    if main := main_list(reading, regions):
        main.main = True
    return reading


def read(seen: Seen) -> dict[str, Columns]:
    """The page's rows for the tables of store/derived.sql."""
    return as_columns(read_page(seen))
