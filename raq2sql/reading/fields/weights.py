"""What speaks for and against a label and a value being a pair, and the tolerances of that step."""

PAIR = {
    # The label
    "ends_in_colon": 4.0,
    "marked_as_label": 3.0,  # <th>, <dt>, <label> and their roles
    "leads_its_line": 1.0,
    "bolder": 2.5,
    "quieter": 2.0,  # smaller, lighter or greyer than its value
    "styled_apart": 1.0,
    "wordy": -1.5,
    "is_sentence": -3.0,
    "has_digits": -1.0,
    "starts_small": -1.0,
    "is_link": -3.0,
    "is_button": -5.0,
    "is_title": -4.0,
    "tells_of_a_card": -6.0,  # it is a card's title, or differs from card to card
    "heads_a_section": -3.0,
    # The value
    "figure": 2.0,
    "value_ends_in_colon": -9.0,
    "value_marked_as_label": -3.0,
    "value_is_heading": -4.0,
    "value_is_pair": -5.0,
    "value_is_button": -3.0,
    "value_goes_on": -6.0,  # as in "<b>Read</b> the terms"
    "value_is_prose": -1.5,
    "value_is_hint": -2.5,  # small words under larger ones
    "value_is_list": -2.5,  # which makes its label a heading
    # How they stand
    "beside": 1.0,
    "over": -2.0,
    "alone_in_a_box": 1.5,
    "term_and_description": 2.0,
    "cells_of_a_row": 2.5,
    "fills_a_value_cell": -3.0,  # as "Tides: A History" does beside "Title"
    "both_have_hints": 1.0,
    "apart_in_source": -2.0,
    "label_in_another_box": -5.0,
    "value_in_another_tile": -5.0,
    "both_under_values": -6.0,  # so both are labels
    "label_starts_a_column": -2.0,
    "among_like_lines": -1.5,
    "far": -2.5,
    "nearer_the_other_way": -1.5,
    "has_peers": 2.0,
}

LEAST_SCORE = 3.5  # of a pair
SURE_SCORE = 5.0  # below this, a label over or under its value may be only a heading or a caption
PLAIN_SCORE = 7.0  # from here on, a heading is a label whatever else it governs
LEAST_PEER_SCORE = 2.0  # of a pair that counts as another's peer

WORDY_LABEL = 4  # words
LONGEST_LABEL = 8  # words
FAR = 1.5  # lines between a label and the value under it
SHORT_SECTION = 2  # phrases; a heading over more is seldom a label
MOST_ODD_LABELS = 2  # that one card has alone, or that all cards give the same values
CARD_PICTURE = 4  # lines of room over a card's text; less holds only an icon
CARD_RANK = 3  # Headings under a lesser heading of the page name other things than it does.
MOST_CARD_TEXTS = 40
MOST_HINTS = 2  # phrases that may follow a label in its own box
MOST_ROWS_OF_PAIRS = 60  # in a table of two columns whose first is looked up as labels
