"""The tools that raq2sql is compared with.

Each offers ways to read a field of the open page, the sturdiest first. The first that is right is kept.
"""

import json
import logging
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from playwright.sync_api import Page
from scrapling import Selector

from benchmarks.robustness_tasks import Field

Reader = Callable[[Page], str | None]

logging.getLogger("scrapling").disabled = True  # it warns each time that it finds nothing

_OCCURRENCES = (1, 2, 3, 4, 5, 6)  # where a label repeats, a peer may say which one it means
_TEXT = "normalize-space(translate(., ':|\u00a0↓', '    '))"
# What "Copy XPath" in Chromium's developer tools gives, for each shown text that is right, from the label on.
_RECORD = """([label, truths]) => {
    const plain = node => node.textContent.replace(/\\s+/g, " ")
        .replace(label + ":", "").replace(/^[:| ]+|[:| ]+$/g, "");
    const step = node => {
        const like = [...node.parentNode.childNodes].filter(other => other.nodeName === node.nodeName);
        return (node.localName ?? "text()") + (like.length > 1 ? `[${like.indexOf(node) + 1}]` : "");
    };
    const path = node => node === document ? ""
        : node.id ? `//*[@id="${node.id}"]` : `${path(node.parentNode)}/${step(node)}`;
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    for (let node, since = Infinity; (node = walker.nextNode()); since++) {
        if (!node.parentElement.checkVisibility()) continue;
        if (node.data.trim().startsWith(label.split(" (")[0])) since = 0;
        const holder = [node.parentElement, node].find(each => truths.includes(plain(each)));
        if (holder) found.push([since, path(holder)]);
    }
    return found.sort((a, b) => a[0] - b[0]).map(([, path]) => path);
}"""


def recorded_xpath(tab: Page, field: Field) -> Iterator[Reader]:
    for path in _recorded(tab, field):
        yield partial(_by_xpath, path)


def anchored_xpath(tab: Page, field: Field) -> Iterator[Reader]:
    """These name no tag, class or id, so they outlast more than the usual `following-sibling::td`."""

    def holding(text: str, occurrence: int = 1) -> str:
        return f"(//body//*[{_TEXT}='{text}'][not(parent::*[{_TEXT}='{text}'])])[{occurrence}]"

    if field.column:
        place = f"count({holding(field.column)}/preceding-sibling::*)"
        yield partial(_by_xpath, f"{holding(field.label)}/following-sibling::*[{place}]")
        return
    for occurrence in _OCCURRENCES:
        for label in (
            holding(field.label, occurrence),
            f"(//body//text()[{_TEXT}='{field.label}'])[{occurrence}]",
        ):
            following = f"{label}/following::text()[{_TEXT}][1]"
            unlabelled = f"not(contains(normalize-space(), '{field.label}'))"
            whole = f"{following}/ancestor-or-self::node()[{unlabelled}][last()]"
            yield from (partial(_by_xpath, path) for path in (whole, following))
        shared = f"[starts-with(normalize-space(), '{field.label}:')]"
        yield partial(_by_xpath, f"(//body//*{shared}[not(*{shared})])[{occurrence}]")
        yield partial(_by_xpath, f"(//body//text(){shared})[{occurrence}]")


def layout_selectors(tab: Page, field: Field) -> Iterator[Reader]:
    def labelled(text: str) -> str:
        pattern = json.dumps(rf"^\s*{re.escape(text)}\s*:?\s*$")
        return f':text-matches({pattern}, "i"):visible'

    label = labelled(field.label)
    anchors = [f":nth-match({label}, {at})" for at in _OCCURRENCES[: tab.locator(label).count()]]
    anchors.append(f"td:has(> {label})")
    if field.column:
        under = f"below({labelled(field.column)})"
        sides = [side for at in anchors for side in (f"right-of({at}):{under}", f"{under}:right-of({at})")]
    else:
        sides = [f"{side}({anchor})" for anchor in anchors for side in ("right-of", "below")]
    # The first matches only the smallest elements with words, which leaves out wrappers and empty boxes.
    for value in (r':text-matches("\\w")', ":is(td, dd, div, span, a)", "td", "dd", "span", "a"):
        yield from (partial(_by_selector, f"{value}:visible:{side}") for side in sides)


def scrapling(tab: Page, field: Field) -> Iterator[Reader]:
    """It always looks for the likest element. By default it would trust a stale path that still matches."""
    for path in _recorded(tab, field):
        element, _, piece = path.partition("/text()")
        for saved in _parsed(tab.content()).xpath(element)[:1]:
            yield partial(_by_likeness, saved, f"text(){piece}" if element != path else ".//text()")


PEERS = {
    "Recorded XPath": recorded_xpath,
    "Anchored XPath": anchored_xpath,
    "Playwright layout": layout_selectors,
    "Scrapling adaptive": scrapling,
}


def _recorded(tab: Page, field: Field) -> list[str]:
    return tab.evaluate(_RECORD, [field.label, list(field.truth)])


def _by_xpath(path: str, tab: Page) -> str:
    return tab.evaluate(
        "path => document.evaluate(path, document, null, XPathResult.STRING_TYPE).stringValue", path
    )


def _by_selector(selector: str, tab: Page) -> str | None:
    return tab.locator(selector).evaluate_all("found => found[0]?.innerText")


def _by_likeness(saved: Selector, texts: str, tab: Page) -> str:
    found = _parsed(tab.content()).relocate(saved)
    return "".join(found[0].xpath(texts)) if found else ""


@lru_cache(1)
def _parsed(html: str) -> Selector:
    return Selector(html)
