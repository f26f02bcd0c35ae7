"""From runs of text to phrases: drop what is drawn over, mend the text, then group, place and order."""

from raq2sql.model.seen import Seen
from raq2sql.reading.page import Page
from raq2sql.reading.phrases.drawn_over import as_read
from raq2sql.reading.phrases.grouping import group_runs
from raq2sql.reading.phrases.order import lines_in_reading_order
from raq2sql.reading.phrases.placing import place_phrases
from raq2sql.reading.phrases.text import Text


def find_phrases(seen: Seen) -> Page:
    tree = as_read(seen)
    text = Text(tree)
    phrases = place_phrases(tree, group_runs(text))
    return Page(tree, text.texts, text.gaps, phrases, lines_in_reading_order(tree, phrases))
