"""Read a list to its end: find the way on, take it, and keep each part as it was seen.

The parts make one snapshot. A list that breaks off fails it, since its missing rows would look removed.
"""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from playwright.async_api import Error

from raq2sql.capture.failures import TransientError
from raq2sql.capture.links import LinkRules, why_out_of_bounds
from raq2sql.capture.options import MAX_BOXES
from raq2sql.capture.reader import Rendering
from raq2sql.capture.sources import shortened
from raq2sql.capture.tab import Tab
from raq2sql.capture.worlds import Json
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.seen import Seen
from raq2sql.model.snapshot import Snapshot

MOST_PAGES = 100
_MOST_CHANGES = 3  # texts that "Load more" may replace, such as a counter
_NO_NEWS = ("a", "button", "img")
_SAYS_NONE = re.compile(
    r"(?i)\b(no|nothing|not found|empty|end of|kein\w*|aucun\w*|sin|nenhum\w*|nessun\w*|geen|нет|ничего)\b"
    r"|没有|沒有|ありません|없습니다"
)

Place = tuple[str, ...]  # the tags of a text's element and of its nearest ancestors
Step = Callable[[Snapshot], Awaitable[None]]
Visit = Callable[[Step, Snapshot], Awaitable[Rendering]]  # takes a step and reads the page, in limited time


def unread_rows(rendering: Rendering, scrolls: bool) -> list[str]:
    """Warnings for a page that is not read to the end of its list."""
    warnings = []
    if rendering.is_feed and not scrolls:
        warnings.append("a list grew as the page was scrolled, and may go on: --scroll reads it to its end")
    if rendering.short_list:
        warnings.append("a list holds {:,} of the {:,} rows that it claims".format(*rendering.short_list))
    return warnings


@dataclass
class _Part:
    seen: Seen

    @cached_property
    def texts(self) -> list[tuple[Place, str]]:
        """With the addresses of its pictures, which are all that some lists have."""
        elements, runs = self.seen.elements, self.seen.runs
        tag, parent = elements.tag, elements.parent
        places: list[Place] = []
        for element, above in enumerate(parent):
            places.append((tag[element], *(places[above][:3] if above >= 0 else ())))
        pictures = [(box, src) for box, src in enumerate(elements.src) if src and tag[box] == "img"]
        return [(places[box], text) for box, text in [*zip(runs.box_id, runs.text, strict=True), *pictures]]

    def lacks(self, other: "_Part") -> list[tuple[Place, str]]:
        """The other's texts that this one does not have as often."""
        return list((Counter(other.texts) - Counter(self.texts)).elements())

    def texts_in(self, places: set[Place]) -> list[str]:
        return [text for place, text in self.texts if place in places]


class Pager:
    def __init__(self, tab: Tab, snapshot: Snapshot, visit: Visit) -> None:
        self.tab, self.snapshot, self.visit = tab, snapshot, visit
        self.parts: list[_Part] = []
        self.changes = Counter[Place]()  # these tell where the list's texts stand
        self.addresses = {tab.page.url}
        self.was_link: bool | None = None
        self.start = ""  # the first part's address, once that has been read

    async def refusal(self, rules: LinkRules, url: str, is_top: bool) -> str | None:
        """The user named the first part. Every request after that is the page's choice."""
        return await rules.refusal(self.start, url, is_top) if self.start else None

    async def read_on(self, first: Rendering) -> Rendering:
        """The first part's rendering, with the later parts in it."""
        tab, latest = self.tab, first
        most = tab.options.max_pages or MOST_PAGES
        self.parts = [_Part(first.seen)]
        self.start = tab.page.url
        for count in range(1, most + 1):
            way = await asyncio.wait_for(self._find_way(count, latest), tab.options.timeout)
            if way is None:
                self.snapshot.warnings += unread_rows(latest, scrolls=True) if count == 1 else []
                break
            if count == most:
                self.snapshot.warnings.append(f"the list goes on, but --max-pages stopped it after {most:,}")
                break
            try:
                following = await self._take(way)
            except PageError as error:
                raise type(error)(f"the list broke off at page {count + 1}: {error.reason}") from None
            except TimeoutError:
                raise TransientError(f"the list broke off at page {count + 1}: it timed out") from None
            if following is None:
                break
            latest = following
        return replace(first, seen=replace(self.parts[0].seen, later_parts=[p.seen for p in self.parts[1:]]))

    async def _find_way(self, count: int, latest: Rendering) -> Json | None:
        tab, selector = self.tab, self.tab.options.next
        if selector:
            await self._point_out(selector, count)
        history = {"partsRead": count, "wasLink": self.was_link}
        way: Json | None = await tab.call("findWayOn", history, selector is not None)
        if way and way["address"] and tab.gate.source.host is None:
            self.snapshot.warnings.append(
                "the list goes on at another address, which a saved page can't open"
            )
            return None
        if way is None and latest.is_feed and not tab.options.scroll:
            return {"address": None, "label": "", "adds": True, "isPromised": False, "scrolls": True}
        return None if way and way["address"] in self.addresses else way

    async def _point_out(self, selector: str, count: int) -> None:
        await self.tab.call("awaitChoice")
        matches = self.tab.page.locator(selector).filter(visible=True)
        try:
            if await matches.count():
                await matches.first.dispatch_event("raq2sql-chosen")
            elif count == 1:
                self.snapshot.warnings.append(f"nothing matched {selector}, so only one page was read")
        except Error as error:
            if "selector" in error.message.splitlines()[0]:
                raise InputError(f"{selector!r} is not a valid selector") from None
            raise

    async def _take(self, way: Json) -> Rendering | None:
        """Go on and keep the part. None if the list ends there instead."""
        tab, snapshot, address = self.tab, self.snapshot, way["address"]
        if address and (reason := why_out_of_bounds(address, self.start, tab.options.allow_sites)):
            raise PageError(f"{shortened(address)} is not followed: {reason}")
        self.was_link, asked = address is not None, len(tab.traffic.addresses)
        part = replace(snapshot, warnings=[])
        rendering = await self.visit(partial(_scroll_again, tab) if "scrolls" in way else tab.go_on, part)
        self.addresses |= {address or tab.page.url, tab.page.url}
        lost = sorted({*(part.lost_requests or ())} - {*(snapshot.lost_requests or ())})
        outcome = self._keep(_Part(rendering.seen), way)
        if outcome != "kept" and lost:
            raise TransientError(f"a script or request for data failed: {lost[0]}")
        documents = len(tab.traffic.addresses) - asked
        if outcome == "foreign" or (outcome == "empty" and (way["isPromised"] or documents > 1)):
            raise TransientError("what came in its place shows none of the list")
        if outcome == "repeat" and way["isPromised"] and not documents:
            raise TransientError("nothing changed when its control was clicked")
        if outcome == "empty":
            snapshot.warnings.append("the list ended at a page that shows no rows")
        if outcome != "kept":
            return None
        if sum(len(each.seen.elements.tag) for each in self.parts) > MAX_BOXES:
            raise PageError(f"its pages have more than {MAX_BOXES:,} boxes, so set --max-pages lower")
        snapshot.warnings += part.warnings
        snapshot.lost_requests = sorted({*(snapshot.lost_requests or ()), *lost})
        return rendering

    def _keep(self, part: _Part, way: Json) -> str:
        """Whether it is "kept", or else a "repeat", an "empty" page of the list or a "foreign" page."""
        last = self.parts[-1]
        gone = [(place, text) for place, text in part.lacks(last) if text not in way["label"]]
        has_lost = sum(place[0] != "img" for place, _ in gone) > _MOST_CHANGES if way["adds"] else bool(gone)
        if len(part.texts) > len(last.texts) and not has_lost:
            self.parts[-1] = part  # the list has grown in place
            return "kept"
        self.changes = self.changes or _changes_by_place(gone, last)
        most = max(self.changes.values(), default=0)
        busiest = {place for place, count in self.changes.items() if 2 * count > most}
        rows, came = part.texts_in(busiest), last.lacks(part)
        if not gone or (rows and any(rows == each.texts_in(busiest) for each in self.parts)):
            return "repeat"
        if rows or any(self.changes[place] > 1 for place, _ in came):
            self.parts.append(part)
            return "kept"
        return "empty" if _is_past_the_end(part, last) else "foreign"


def _changes_by_place(gone: list[tuple[Place, str]], first: _Part) -> Counter[Place]:
    """How many texts changed from the first part to the second. A lone text is seldom a row."""
    counts = Counter(place for place, _ in first.texts)
    return Counter(place for place, _ in gone if counts[place] > 1) or Counter(place for place, _ in gone)


def _is_past_the_end(part: _Part, last: _Part) -> bool:
    """Whether a page without rows is the list's own, and has no other news than that."""
    counters = (re.search(r"(?i)page (\d{1,6}) (?:of|/|sur) (\d{1,6})", text) for _, text in last.texts)
    if any(each and int(each[1]) < int(each[2]) for each in counters) or {*part.texts}.isdisjoint(last.texts):
        return False
    forms = {re.sub(r"\d+", "", text) for _, text in last.texts}
    news = [
        text
        for (tag, *_), text in part.texts
        if tag not in _NO_NEWS and re.sub(r"\d+", "", text) not in forms
    ]
    return not news or any(map(_SAYS_NONE.search, news))


async def _scroll_again(tab: Tab, _: Snapshot) -> None:
    await tab.call("forgetScrolling")
