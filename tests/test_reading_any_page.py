"""No rule may raise, as that would leave a whole page unread. So recorded pages are read scrambled."""

from random import Random

import pytest
from recordings import PAGES, recording_of

from raq2sql.reading import read

TEXTS = [
    *("Price:", "Price", ":", "$", "(12", ")", "%", "-", "•", "12", "2026", "3 kg", "1 2 30 4.5", "North 7"),
    *("Total", "a", ". b", "【価格】", "שלום", "©", "Table 1", "*"),
]
TAGS = [
    *("div", "span", "td", "th", "tr", "dt", "dd", "li", "ul", "h1", "h2", "a", "b", "aside", "nav"),
    *("header", "footer", "caption", "summary", "button", "label"),
]
DISPLAYS = [
    *("block", "inline", "flex", "grid", "table", "table-row", "table-cell", "table-caption", "list-item"),
    *("inline-block", "contents"),
]
_XS = ("x1", "x2", "first_x1", "first_x2", "last_x1", "last_x2")
_YS = ("y1", "y2", "first_y2", "last_y1", "baseline")


def scrambled(seen, seed):
    random = Random(seed)
    elements, runs, rate = seen.elements, seen.runs, random.choice([0.03, 0.15, 0.6])

    def change(column, choices):
        for index in range(1, len(column)):
            if random.random() < rate:
                column[index] = random.choice(choices)

    def move(boxes):
        for index in (index for index in range(1, len(boxes.x1)) if random.random() < rate):
            for names in (_XS, _YS):
                shift = random.choice([0, 3, -20, 20, -100, 100])
                for name in (name for name in names if hasattr(boxes, name)):
                    getattr(boxes, name)[index] += shift

    runs.word_lines = [()] * len(runs.text)
    changes = [
        (runs.text, TEXTS),
        (runs.gap, range(5)),
        (elements.tag, TAGS),
        (elements.display, DISPLAYS),
        (elements.font_size, [1, 10, 16, 30]),
        (elements.color, ["#000000", "#777777", "#cc0000"]),
        (elements.href, [None, "https://example.test/a", "https://example.test/b"]),
        (elements.border, [0, 15]),
        (elements.background, [None, "#eeeeee"]),
        *((column, [False, True]) for column in (elements.bold, elements.struck, elements.rtl)),
    ]
    for column, choices in random.sample(changes, random.randint(1, 6)):
        change(column, choices)
    for boxes in random.sample([elements, runs], random.randint(0, 2)):
        move(boxes)
    return seen


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_scrambled_page_is_read(page):
    for seed in range(12):
        for columns in read(scrambled(recording_of(page), seed)).values():
            assert len({len(column) for column in columns.values()}) == 1, seed
