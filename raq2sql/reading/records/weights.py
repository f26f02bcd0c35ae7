"""The tolerances and weights by which records are found."""

LIKENESS = {
    "looks": 0.45,
    "tags": 0.15,
    "frame": 0.15,
    "other_tag": -0.1,
    "size": 0.1,
    "aligned": 0.15,
    "marked": 0.25,
    "one_has_bullet": -0.4,
}
LIKE_SIBLING = 0.62
LIKE_COUSIN = 0.8  # A block under another parent needs more to join a list.
MOST_KINDS = 8  # A block is compared with this many kinds of its siblings.
MOST_LEADERS = 3  # how many kinds of sibling are tried as the start of a run
LONGEST_CUT = 6  # the phrases of a heading or an advert that a list goes on after
LONGEST_CUT_OF_LINES = 2  # the same for a list of single lines
LIKE_LENGTH = 0.4  # Plain lines go on in others only if their usual lengths have this ratio.
MOST_CARD_LINES = 8  # More like lines than this under a heading are a list.
MOST_CLUMPED_LINES = 5  # in a record that only space sets off
REGULAR_CARDS = 0.8  # the share of them whose numbers of lines differ by one at most
WIDER_GAP = 8  # in pixels: what the space between runs must exceed the space within them by
SAMPLE = 16  # A list is judged by this many of its records.
FEW_RECORDS = 4  # More than this many paragraphs with like headings are ever less likely an article.
WRAPPED_WORDS = 8  # A line with more, which starts in lower case, is part of a sentence.
BULKY_PHRASES = 40
BULKY_LETTERS = 1500
FEWEST_LINES = 5  # for a list of lines that only line breaks part
FEWEST_HEADED_LINES = 3  # and for one right under a heading
MOST_GROUP_HEADINGS = 2  # phrases over each group of a list
MOST_ROWS = 4  # of a table, in one record
REGULAR_ROWS = 0.6  # the share of such records that have the usual number of rows

LIST = {
    "alike": 2.0,  # from 0 at LIKE_SIBLING to 1
    "many": 2.0,  # from 0 for two records towards 1
    "unbroken": 1.5,  # the share of the phrases from its start to its end that are in its records
    "sparse": -4.0,  # from 0 where that share is a half, to 1
    "marked": 1.0,  # as items, by markup or by bullets
    "bulleted": 1.2,
    "boxed": 0.7,
    "linked": 1.0,  # each record has a link that the others lack
    "titled": 1.2,  # each has one phrase that stands out
    "templated": 2.0,  # all start with the same words
    "spaced": 0.5,  # more space lies between records than within them
    "fills_section": 1.0,
    "echoing": -2.0,  # they are lines with the same text, such as "More"
    "clumped": -2.0,  # they are plain lines that wide gaps part into groups
    "title_last": -3.0,  # they are runs that end with a heading, and so are cut in the wrong place
    "torn": -2.0,  # they are runs with more space within them than between them
    "one_line": -1.0,  # all its records stand on one line of text
    "prose": -2.0,  # they end in sentences, and nothing else shows them to be items
    "repetitive": -1.5,  # each look comes several times in a record, as in a row of cards
    "uneven": -3.0,  # how much the numbers of their phrases differ
    "bulky": -2.5,  # a few long records are rather the parts of an article
    "lopsided": -3.0,  # one long record is most of it
    "labels": -2.0,  # its records are labels, or lines with different labels
    "scattered": -2.0,  # its records share no edge
    "groups": -5.0,  # its records are only lists under headings
}
REACH = 0.4  # Of two rivals, one with twice the phrases counts this much more.
LEAST_LIST = 3.8
LEAST_INNER_LIST = 5.6  # for one inside a record, as a card's lines often look alike

FEATURED = {  # Whether a larger card just before a list is its first record.
    "always": -2.0,
    "linked_titles": 1.5,
    "one_title_linked": -1.5,
    "same_border": 1.5,
    "same_item_markup": 1.5,
    "ends_alike": 1.0,
    "names_the_page": -1.0,
}

MAIN = {  # The list with the highest score is the main one, if that is above zero.
    "always": -1.5,
    "in_a_panel": -1.5,
    "text": 3.0,  # its share of the content's text, by its square root, as is the area
    "area": 3.0,
    "central": 1.0,  # it reaches across the middle of the content
    "many": 2.0,
    "linked": 1.0,
    "detailed": 1.0,  # its records have several phrases
    "headed": 1.0,  # it is a table with headings
    "short_links": -2.0,  # its records are like the entries of a menu
    "late": -3.0,  # other content comes first: its share of that and the list
    "facts": -2.5,  # its records are labels with their values
    "aside": -4.0,  # the share of it that is not content
}

ONE_THING = {  # Whether the page is rather about one thing, and so has no main list.
    "always": -1.0,
    "text": -3.0,
    "late": 3.5,
    "facts": 4.8,  # its records hold the page's own values, with a colon or several to a record
    "headed": -1.5,
    "long": -2.0,
    "after_facts": 1.5,  # the page's own labelled values come first
    "lines_among_prose": 3.2,  # as the bullets or the facts of an article are
    "sections": 4.0,  # its few records are plain headings over paragraphs
}
LONG_LIST = 100  # records
LONG_LINKED_LIST = 16
MANY_FACTS = 3

MAIN_LINK = {"unique": 4.0, "leads_away": 5.0, "covers": 2.0, "stands_out": 2.0, "text": 1.0, "repeated": 0.5}

# A part goes to the column with which it shares the most, each trait counting this many times.
PART = {"label": 8, "wording": 4, "after": 3, "look": 4, "path": 2, "shape": 2, "linked": 2, "left": 1}
SHARED_BY_CHANCE = 4  # Only what is shared beyond this counts.
MOST_ALIGNED_PARTS = 40  # Longer records are aligned greedily, as the best alignment takes square time.
