"""The tolerances and weights by which tables are read."""

# Boxes, in pixels.
OVERLAP = 2  # each of two boxes may reach this far into the other and still stand apart
LINE_OVERLAP = 4  # the same from above and below, as lines of text are often set tighter than their boxes
EDGE_DRIFT = 12  # between the edges of one column in two rows, as when one row has a scroll bar

# Blocks, in lines of text or as shares.
WIDEST_ROW_GAP = 3.0
WIDEST_GRID_GAP = 1.5  # between a grid and the headings or rows that go with it
WIDEST_CAPTION_GAP = 2.5
MATCHING_CELLS = 0.7  # of a row's cells must stand in the columns of the table that it continues
BARE_BOXES = 0.66  # of an element's boxes must be no wider than their text, for it to be placed text
LEAST_PARALLEL_LINES = 3  # that show a box to be a column

# Placed text, in lines of text or as shares.
SAME_LINE = 0.45  # between the tops of boxes on one line
ALIGNED = 0.33  # between the edges or centres of boxes in one column
CENTRED = 1.5  # between the centre of a heading and that of its columns
ROW_SPACING = 0.15  # rows are further apart than the lines of a cell by at least this, if at all
WORD_GAP = 0.5  # pieces of a line that are closer are one text
WIDEST_LINE_GAP = 2.2
WIDEST_HEADING_GAP = 1.0  # under a heading that spans columns
WRAP_GAP = 0.4  # the lines of one cell are no further apart
OVERHANG = 3  # of running text, past what stands beside it
FEWEST_JOINED_FIGURES = 4  # in one text, for them to be cells where no other line shows columns
WIDE_GUTTER = 1.5  # times every other, between two tables
PAGE_BREAK = 6  # the most phrases that a page's footer and the next one's header have
LEAST_RUNNING_LINES = 5
MOST_LONE_LINES = 5  # in a row, with nothing beside them

# Cells, in characters or phrases.
WORDY = 30  # a longer text is no plain label
LONGEST_TITLE = 300
MOST_TITLE_LINES = 3
CROWD = 6  # a cell with more phrases holds a part of the page rather than a value
TITLE_SIZE = 1.3  # times that of the text under it
MOST_HEADING_ROWS = 5
BOLD_LABEL = 0.7  # how sure a label is with no colon or markup, if it is bold
PLAIN_LABEL = 0.5  # and if it is only short
SAMPLE = 40  # rows that are enough to tell what a column holds

# Whether boxes side by side, whose lines are level, are the columns of a table.
PARALLEL_COLUMNS = {
    "always": -0.5,
    "pinned": 9.0,  # one scrolls, and another does not
    "labels": 1.0,  # fill the first, and the second has none
    "regular": 1.0,  # under its first line, the first is all of a kind
    "figures": 1.0,  # fill the second, and the first has none
    "titled": -2.0,  # one starts with a heading of the page
    "several_tables": -2.0,
    "alike": -2.0,  # as cards are, and columns of text
    "unmatched_lines": -2.0,  # half of the first's have nothing beside them
}

# Whether a column of long lines is running text, rather than a table's column of descriptions.
RUNNING_TEXT = {
    "always": -2.0,
    "runs_on": 2.0,  # its lines start in the middle of sentences
    "short_lines": -2.0,
    "starts_rows": -3.0,  # what is beside it is level with its paragraphs
    "overhangs": 1.5,  # it goes on well over or under all that is beside it
}

# Whether a line of placed text over or under a table is no part of it.
OUTSIDE_LINE = {
    "always": -1.0,
    "far": 9.0,
    "apart": 0.6,  # counts twice over the headings
    "crosses_first_gutter": 1.5,
    "crosses_gutters_below": 0.5,  # above, a heading may do so
    "fragments": 2.5,  # several of its boxes are in one column
    "amounts": -1.1,
    "caption_or_note": 3.0,  # by its first word
    "sentence": 0.8,  # across a gutter
    "title": 1.2,  # alone over the headings, and bolder or larger
    "amounts_over_headings": 2.0,  # so they are the end of another table
    "headings_under_amounts": 1.5,  # so they are the start of one
}

# Whether a line of placed text goes on with the row above.
WRAPPED_LINE = {
    "always": -1.0,
    "overlaps_the_row": 3.0,  # as it does beside a tall cell
    "closer_than_rows": 1.5,
    "runs_on": 2.2,  # it starts in lower case, or after a comma
    "only_later_words": 1.2,  # it has no figure, and nothing in the first column
    "figure_under_figure": -8.0,
    "joins_cells": -8.0,  # one of its boxes is under two of the row's, or the reverse
    "apart": -1.5,
}

# Whether a row holds the headings of the columns.
HEADING_ROW = {
    "always": -1.0,
    "marked": 2.0,  # by <th>, <thead> or a role, unlike the rows below
    "stands_out": 1.6,  # by its type or its background, from the rows below
    "words_over_figures": 1.5,
    "usual_labels": 1.5,  # where a row of pairs would have its values
    "empty_corner": 0.6,
    "amounts": -3.0,  # like those below
    "label_and_value": -2.0,  # it starts with a label, and goes on in another style
    "prose": -1.5,
    "label_recurs": -3.0,  # its first text starts other rows too, as a label of several cards does
    "words_over_links": 1.1,
    "follows_marked_headings": -1.5,  # and is not marked as they are
    "follows_whole_headings": -0.8,  # the row above has a heading for each column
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
    "crowded": -2.0,
    "holds_tables": -3.0,
    "cards": -4.0,  # cells side by side have several parts, and start alike
    "titled_cells": -2.5,
    "items": -2.0,  # three or more cells side by side are set alike, under no headings
    "list_items": -2.0,
    "links": -2.5,  # and nothing else
    "prose": -2.5,  # in every column
    "list_markers": -3.0,  # are all that the first of two columns holds
    "sparse": -2.5,
    "no_boxes": -0.5,  # only the place of its text shows its cells
    "scattered": -3.0,  # such text leaves many places empty, with no headings to account for them
    "ragged": -3.0,  # such text does not line up
    "axis": -3.0,  # of a chart
    "only_figures": -2.5,
}
