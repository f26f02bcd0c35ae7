"""The tolerances by which phrases are found. A distance is in ems of the text beside it, unless it says."""

# Type
RAISED = 1 / 6  # from this lift above the baseline
LOWERED = 1 / 10
LOWEST = 1 / 2  # Lower text is on the next line.
SCALED_DOWN = 0.75  # of the height of the text beside it
RUBY = 0.7  # the largest size of a reading, as a share of its word's

# Text that is drawn over
COPY_PIXELS = 3  # A copy or a shadow of a text lies at most this far from it.
STRUCK_BAND = (0.25, 0.75)  # of a text's height, from its top; a lower line underlines
STRUCK_SHARE = 0.7  # the least share of a text's width that the line crosses
STRIKE_OVERHANG = 2  # A line that is longer than its text by more than this is a rule behind it.

# Along a line
TOUCHING = 1 / 5
WORD_SPACE = 1 / 4  # A margin from this width is a space,
WORD_SPACE_PIXELS = 3  # if it is wider than this too.
CLOSE = 1 / 2  # the most room between the pieces of an amount
WIDE_SPACE = 0.7  # It may part two pairs.
APART = 1  # It ends a phrase,
JUSTIFIED = 3  # except up to this in a justified line or beside a picture.
HANGING = 2  # the farthest that a bracket, a percent sign or an arrow stands from its figure
CHARACTER_BOX = 1.2  # the widest box of one character
DROP_CAPITAL = 1.5  # the least size of one, as a multiple of its word's

# In runs
MOST_PIECES = 4  # that follow an amount's whole figure
MOST_LABEL_RUNS = 8
MOST_NEARBY_RUNS = 8  # that text in another direction may be moved by, or that a line's last links have

# Down the page
SAME_LINE = 0.6  # Phrases whose tops differ by less than this share of a line start side by side.
FARTHEST_UNDER = 3  # in lines of text
TALLEST_ROW = 6  # in lines of text; a taller one lays out the page
NARROWEST_CELL = 24  # in pixels
