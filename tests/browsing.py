"""Reading the viewer in a browser, as a person would see it."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from raq2sql.capture.launch import launch_options


@contextmanager
def launched(online=False):
    options = launch_options(online=online)
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser


def lit(tab):
    return tab.eval_on_selector_all(".mark.lit", "marks => marks.map(mark => mark.dataset.label)")


def text_in(mark, drawn="text"):
    """The drawn text whose middle lies in a mark."""
    return mark.evaluate(
        """(mark, drawn) => {
            const box = mark.getBoundingClientRect();
            const texts = [...mark.closest("svg").querySelectorAll(drawn)].filter(text => {
                const {x, y, width, height} = text.getBoundingClientRect();
                const [across, down] = [x + width / 2, y + height / 2];
                return across > box.left && across < box.right && down > box.top && down < box.bottom;
            });
            return [...new Set(texts.map(text => text.textContent))].join(" ");
        }""",
        drawn,
    )


def marked(part, kind):
    return [text_in(mark) for mark in part.locator(f".mark{kind}").all()]


def is_in_view(shape):
    return shape.evaluate(
        """shape => {
            const [box, frame] = [shape, shape.closest(".scroller")].map(of => of.getBoundingClientRect());
            return box.left >= frame.left && box.right <= frame.right
                && box.top >= frame.top && box.bottom <= frame.bottom;
        }"""
    )
