"""Every tolerance and weight by which tables are read.

A choice is made by adding up its features, each between 0 and 1, times their weights. The answer is yes
when the sum is above zero.
"""

from collections.abc import Mapping

Features = Mapping[str, float]

# Boxes, in pixels.
OVERLAP = 2  # each of two boxes may reach this far into the other and still stand apart
LINE_OVERLAP = 4  # the same from above and below, as lines of text are often set tighter than their boxes
EDGE_DRIFT = 12  # between the edges of one column in two rows, as when one row has a scroll bar

# Blocks, in lines of text or as shares.
WIDEST_ROW_GAP = 3.0
MATCHING_CELLS = 0.7  # of a row's cells must stand in the columns of the table that it continues
BARE_BOXES = 0.66  # of an element's boxes must be no wider than their text, for it to be placed text
LEAST_PARALLEL_LINES = 3  # for boxes side by side to be columns, unless the first holds labels

# Placed text, in lines of text or as shares.
WORD_GAP = 0.5  # pieces of a line that are closer are one text
WIDEST_LINE_GAP = 2.2
WIDEST_HEADING_GAP = 1.3  # under a heading that spans columns
WRAP_GAP = 0.4  # the lines of one cell are no further apart
MOST_LONE_LINES = 5  # in a row, with nothing beside them

# Cells, in characters or phrases.
PROSE = 60  # a text this long is a sentence rather than a value
LONGEST_TITLE = 200
CROWD = 6  # a cell with more phrases holds a part of the page rather than a value
SAMPLE = 40  # rows that are enough to tell what a column holds

# Whether a row holds the headings of the columns.
HEADING_ROW = {
    "always": -1.0,
    "marked": 2.0,  # by <th>, <thead> or a role, unlike the rows below
    "stands_out": 1.6,  # by its type or its background, from the rows below
    "words_over_figures": 1.5,
    "empty_corner": 0.6,
    "divides_a_heading": 0.9,  # it has several cells under one of the row above
    "figures_like_those_below": -2.5,
    "label_and_value": -2.0,  # it starts with a label, and goes on in another style
    "prose": -1.5,
    "follows_whole_headings": -0.5,  # the row above has a heading for each column
}

# Whether a grid is a table, rather than a page's layout, cards, a menu or columns of text.
TABLE = {
    "always": -1.0,
    "headings": 2.0,
    "labels": 1.8,  # in the first column
    "figures": 1.2,  # a column of them
    "rows": 1.2,  # grows with their number
    "plain_cells": 0.7,  # each with one short text
    "ruled": 0.8,
    "table_markup": 0.5,
    "one_row": -1.0,
    "presentation_role": -1.0,
    "crowded": -2.0,
    "holds_tables": -3.0,
    "cards": -4.0,  # cells side by side have the same parts
    "links": -2.5,  # and nothing else
    "prose": -2.5,  # in every column
    "list_markers": -3.0,  # are all that the first of two columns holds
    "sparse": -2.5,
    "overlaps": -4.0,
}


def score(features: Features, weights: Features) -> float:
    return weights["always"] + sum(weights[name] * value for name, value in features.items())
