"""What each feature of a rule costs. The cost stands for the risk of failing on another page."""

from collections.abc import Iterable

Features = tuple[str, ...]

WEIGHTS = {
    # How a box is named.
    "label": 0.2,  # field("Price") or r["Price"]
    "another_label": 0.3,  # each further side of an "or"
    "named_alike": -0.5,  # the label shares a word with the field's name
    "figure_in_label": 1.2,  # "Serves 4" may be data
    "example_word": 1.5,  # "More by Hyundai" too, if an example has that word
    "repeated_label": 1.5,  # it stands twice, and `field` is null where its values differ
    "heading_as_label": 0.7,  # a longer text under that heading is a section, and no field
    "page_title": -1.8,
    "cell": 0.7,  # by row and column
    "first_field": 1.5,  # a label that is not the page's own, or that has two values
    "section": 0.7,
    "heading_start": 0.3,
    "outer_section": 0.3,  # a smaller one holds the same records
    "parent_section": 0.0,  # it holds most of a list, and the headings of its groups
    "subject": 3.0,  # a heading that says what the page is about, so it may differ on the next
    "whole_record": 0.2,
    "table_column": 1.8,
    "card_column": 2.6,  # the parts of cards are numbered anew on each page
    "metadata": 2.2,
    # Where a box is sought.
    "anywhere": 0.5,
    "in_part": 0.3,
    "beside": 0.8,  # right of an anchor
    "under": 1.0,
    "before": 1.6,  # left of an anchor, or above it
    "past_others": 0.7,  # `nearest`, which can borrow another field's value
    "plain_anchor": 1.0,  # a text that does not look like a label
    "unconfirmed_anchor": 1.5,  # and that no other page or record shows to be constant
    "long_anchor": 1.0,
    "short_anchor": 1.0,  # such as "or", unless the value follows it
    "anchor_in_list": 1.5,  # it may be another row's name
    "title_anchor": 0.3,
    "group_heading": 3.0,
    "outside_record": 2.0,
    "far": 0.15,  # each of a few screens between a box and the page's title
    # What a box is known by.
    "unfiltered": 0.4,
    "largest": 0.5,
    "title": 0.0,
    "heading": 0.5,
    "shape": 0.4,
    "loose_shape": 0.9,
    "wording": 0.5,
    "address": 0.3,
    "link": 0.6,
    "link_of_text": 1.2,  # another page may not make a link of it
    "emphasis": 0.7,
    "tag": 1.0,
    "plain_tag": 1.6,
    "itemprop": 1.0,
    "element": 0.5,
    "link_element": -0.1,  # a link marks where one value ends
    "class": 2.0,
    "size": 1.9,
    "colour": 2.1,
    # How a value is cut from a box.
    "attribute": 1.5,
    "joined": 1.0,
    "cut": 0.9,
    "needless_cut": 1.0,
    "open_cut": 0.3,  # takes whatever stands between two contexts
    "bare_cut": 0.8,  # takes the first of its shape, with no context
    "mark": 0.2,
    "weak_mark": 0.5,  # a comma or a dash, which a value may hold too
    "context_word": 0.15,
    "context_name": 0.8,  # a word in the context that may be data
    "optional_context": 0.3,
    "rare_context": 0.4,
    "word_count": 1.5,
    # Which rows there are.
    "list_labels": 0.2,
    "one_list_label": 0.3,
    "unread_label": 0.4,  # of a column that gives no field
    "main_list": 1.2,
    "any_list": 1.6,
    "list_number": 7.0,
    "any_tag": 1.0,
    "minor_list": 1.5,
    "several_lists": 1.0,
    "first_word": 2.0,  # of a row that is marked as wrong
    "whole_text": 4.0,
    "like_records": 4.5,  # of whichever list
    "like_phrases": 5.0,
    "like_elements": 5.6,
    # What trying a rule shows. Each counts by the share of rows or pages that have it.
    "rivals": 2.6,  # other boxes pass the same filters, so order alone decides
    "rivals_in_record": 0.8,
    "missing": 4.0,
    "unlike": 4.0,  # a value of another kind than the examples
    "stray": 8.0,  # a value from another column of its list
    "lost_rows": 12.0,
    "rows_past_section": 1.0,
    "extra_rows": 10.0,
    "extra_like_rows": 0.5,
    "fragment": 20.0,
    "fewer_values": 10.0,
    "shorter_list": 2.0,
    "at_all": 0.4,  # the least share that a fault counts for, however few rows have it
    "unlearned": 30.0,
}
# Rules that cost this little more than the best are as good.
TIE = 0.6
# A query that has one of these gets a doubt.
LAST_RESORTS = {
    "subject": "a heading that repeats the page's title",
    "class": "a class name",
    "size": "a size of type",
    "colour": "a colour",
    "card_column": "its place among its record's parts",
    "list_number": "the number of the list",
}


def present(**features: object) -> Features:
    """The names of those that hold."""
    return tuple(name for name, holds in features.items() if holds)


def cost_of(features: Iterable[str]) -> float:
    return sum(WEIGHTS[name] for name in features)


def cost_of_share(name: str, count: int, total: int) -> float:
    return WEIGHTS[name] * max(count / total, WEIGHTS["at_all"]) if count else 0.0
