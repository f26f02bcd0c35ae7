"""How pages are captured."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from raq2sql.capture.proxies import parse_proxy
from raq2sql.model.errors import InputError

MAX_BOXES = 500_000
_LARGEST_SIDE = 10_000
_MOST_TABS = 64
_BROWSERS_OWN_HEADERS = re.compile(
    r"host|content-length|connection|keep-alive|transfer-encoding|te|trailer|upgrade|cookie2|set-cookie|proxy-.*"
    r"|available-dictionary"
)


@dataclass(frozen=True)
class CaptureOptions:
    online: bool = False  # let saved files reach the network
    wait_for: str | None = None  # a selector that must show before the page is read
    click: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    scroll: bool = False
    expand: bool = False  # open every closed <details>, accordion and "Show more"
    paginate: bool = False  # read a list to its end; `next` and `max_pages` imply it
    next: str | None = None  # a selector for the control that leads on
    max_pages: int | None = None
    allow_sites: tuple[str, ...] = ()  # other sites to which a page may lead
    viewport: tuple[int, int] = (1280, 800)
    js: bool = True
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    user_agent: str | None = None
    storage_state: str | os.PathLike[str] | Mapping[str, Any] | None = field(default=None, repr=False)
    proxy: str | None = field(default=None, repr=False)  # by default, as the environment says
    locale: str = "en-US"
    timezone: str = "UTC"
    screenshot: bool = False
    timeout: float = 30  # seconds for one attempt at a page
    retries: int = 1
    tabs: int = 6
    per_host: int = 2

    def __post_init__(self) -> None:
        for name in ("click", "hide", "allow_sites"):
            given = getattr(self, name) or ()
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        for selector in (*self.click, *self.hide, *(s for s in (self.wait_for, self.next) if s is not None)):
            if not isinstance(selector, str) or not selector.strip():
                raise InputError(f"{selector!r} is not a selector", "write one such as '#price'")
        for site in self.allow_sites:
            if not re.fullmatch(r"\*|[\w.-]+|\[[\da-fA-F:]+\]", str(site)):
                raise InputError(f"{site!r} is not a site", "write one such as example.com, or * for any")
        if self.next is not None or self.max_pages is not None:
            object.__setattr__(self, "paginate", True)
        if self.tabs is None:
            object.__setattr__(self, "tabs", CaptureOptions.tabs)
        if self.proxy is not None:
            parse_proxy(str(self.proxy))
        self._check_numbers()
        self._check_headers()
        if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", str(self.locale)):
            raise InputError(f"{self.locale!r} is not a locale", "write one such as en-US or de-DE")
        if not re.fullmatch(r"[A-Za-z][\w+/-]*", str(self.timezone)):
            raise unknown_timezone(self.timezone)
        if self.storage_state is not None:
            object.__setattr__(self, "storage_state", _read_state(self.storage_state))

    def _check_numbers(self) -> None:
        size = self.viewport
        if not (
            isinstance(size, tuple | list)
            and len(size) == 2
            and all(isinstance(side, int) and 1 <= side <= _LARGEST_SIDE for side in size)
        ):
            raise InputError(
                f"the viewport must be a width and a height from 1 to {_LARGEST_SIDE}, not {size}"
            )
        object.__setattr__(self, "viewport", tuple(size))
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout <= 86_400):
            raise InputError(f"timeout must be more than 0 seconds and at most a day, not {self.timeout!r}")
        ranges = [("retries", 0, 100), ("tabs", 1, _MOST_TABS), ("per_host", 1, _MOST_TABS)]
        for name, least, most in ranges + [("max_pages", 1, 10_000)] * (self.max_pages is not None):
            value = getattr(self, name)
            if not (isinstance(value, int) and least <= value <= most):
                raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")

    def _check_headers(self) -> None:
        """Messages leave the values out, since they are often secrets."""
        try:
            object.__setattr__(self, "headers", dict(self.headers or {}))
        except (TypeError, ValueError):
            raise InputError("headers must map names to values") from None
        for name, value in self.headers.items():
            if not (isinstance(name, str) and re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII)):
                raise InputError("a header's name has a character that HTTP does not allow")
            if _BROWSERS_OWN_HEADERS.fullmatch(name.lower()):
                hint = "give a proxy's login with --proxy" if name.lower().startswith("proxy-") else None
                raise InputError(f"the browser does not let the {name} header be set", hint)
            if not isinstance(value, str) or re.search(r"[\0\r\n]", value):
                raise InputError(f"the value of header {name} must be one line of text")
        if self.user_agent is not None and not re.fullmatch(r"[^\0\r\n]+", str(self.user_agent)):
            raise InputError("the user agent must be one line of text")


def unknown_timezone(name: str) -> InputError:
    return InputError(f"{name!r} is not a time zone", "write one such as UTC or Europe/Berlin")


def _read_state(given: str | os.PathLike[str] | Mapping[str, Any]) -> Mapping[str, Any]:
    hint = "save one with: playwright open --save-storage=state.json URL"
    state: object = given
    if isinstance(given, str | os.PathLike):
        try:
            state = json.loads(Path(given).expanduser().read_bytes())
        except OSError as error:
            raise InputError(f"can't read the storage state {given}: {error.strerror}", hint) from None
        except ValueError:
            raise InputError(f"the storage state {given} is not JSON", hint) from None
    if not (isinstance(state, Mapping) and state.keys() & {"cookies", "origins"}):
        raise InputError("the storage state has neither cookies nor origins", hint)
    return state
