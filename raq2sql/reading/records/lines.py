"""Lists whose items only line breaks part, as in `<h2>You need</h2>2 eggs<br>1 cup milk<br>Salt`."""

from collections.abc import Iterator

from raq2sql.model.seen import Gap
from raq2sql.reading.marks import COLONS
from raq2sql.reading.page import PARAGRAPH, SENTENCE, Page, Phrase
from raq2sql.reading.records import weights
from raq2sql.reading.structure import Record, RecordList, Section, Table


def line_lists(
    page: Page, lists: list[RecordList], tables: list[Table], sections: list[Section]
) -> list[RecordList]:
    """`lists`, with the lists of lines that single phrases hide, in place of any list of those phrases."""
    headings = {section.heading.index for section in sections}
    taken = {phrase.index for table in tables for phrase in table.phrases()}
    for each in lists:
        if any(record.elements or len(record.phrases) > 1 for record in each.records):
            taken.update(phrase.index for record in each.records for phrase in record.phrases)
    found, split = [], set[int]()
    for phrases in _flows(page, headings | taken):
        lines = [line for phrase in phrases for line in page.lines_of(phrase)]
        fewest = weights.FEWEST_HEADED_LINES if phrases[0].index - 1 in headings else weights.FEWEST_LINES
        if len(lines) >= max(fewest, len(phrases) + 1) and _are_items(lines):
            found.append(RecordList([Record([line], line.ink, []) for line in lines]))
            split.update(phrase.index for phrase in phrases)
    return found + [each for each in lists if not any(r.phrases[0].index in split for r in each.records)]


def _flows(page: Page, left_out: set[int]) -> Iterator[list[Phrase]]:
    """Phrases of one size and weight that follow each other, each on a new line of the same paragraph."""
    gaps, flow = page.tree.runs.gap, list[Phrase]()
    for phrase in page.phrases:
        if flow and (
            gaps[phrase.first] != Gap.LINE
            or phrase.index in left_out
            or phrase.style[::2] != flow[0].style[::2]
        ):
            yield flow
            flow = []
        if phrase.index not in left_out and (
            flow or phrase.first < phrase.last or Gap.LINE in gaps[phrase.last + 1 : phrase.last + 2]
        ):
            flow.append(phrase)
    if flow:
        yield flow


def _are_items(lines: list[Phrase]) -> bool:
    """Prose that was wrapped by hand has long lines that run on, and facts have labels."""
    unlike = sum(
        len(line.text) > PARAGRAPH
        or line.text.endswith(",")
        or any(colon + " " in line.text for colon in COLONS)
        or (line.text[0].islower() and len(before.text) > SENTENCE)
        for before, line in zip([lines[0], *lines], lines, strict=False)
    )
    return 3 * unlike <= len(lines)
