"""From runs of text to phrases: mend the text, group its runs, place each group, and order them."""

from raq2sql.reading.page import Page
from raq2sql.reading.phrases.grouping import group_runs
from raq2sql.reading.phrases.order import lines_in_reading_order
from raq2sql.reading.phrases.placing import place_phrases
from raq2sql.reading.phrases.text import Text


def find_phrases(text: Text) -> Page:
    phrases = place_phrases(text.tree, group_runs(text))
    return Page(text.tree, text.texts, text.gaps, phrases, lines_in_reading_order(text.tree, phrases))
