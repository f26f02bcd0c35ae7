"""Which addresses a page may lead to. Whoever wrote the page chose them, so they are not trusted."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.proxies import proxy_for
from raq2sql.capture.sources import Source, shortened
from raq2sql.model.addresses import is_own_origin, masked, origin_of, unmasked

if TYPE_CHECKING:
    from playwright.async_api import APIRequest
    from protego import Protego

_AGENT = "raq2sql"  # the name under which robots.txt may address this program
_MOST_REDIRECTS = 5
_LONGEST_ROBOTS = 512 * 1024
_TRANSLATED = ip_network("64:ff9b::/96")  # each of these stands for the IPv4 address at its end


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def site_of(host: str) -> str:
    """The name that was registered, such as example.co.uk for shop.example.co.uk."""
    with suppress(ValueError):
        return str(ip_address(host.strip("[]")))
    host = origin_of(f"http://{host}")[1].rstrip(".")
    return str(_suffixes().privatesuffix(host) or host)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = ip_address(int(ip) % 2**32) if ip in _TRANSLATED else ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def why_out_of_bounds(url: str, found_on: str, allowed: tuple[str, ...]) -> str | None:
    """What can be told from the address alone."""
    try:
        scheme, host, _ = origin_of(url)
    except ValueError:
        return "it is not a valid address"
    if scheme not in ("http", "https") or not host:
        return "it is not an http or https address"
    sites = [site_of(each) for each in (urlsplit(found_on).hostname, *allowed) if each and each != "*"]
    if "*" not in allowed and site_of(host) not in sites:
        return f"it is on another site, which `--allow-site {site_of(host)}` allows"
    return None


def followed(url: str, found_on: str, named: Source | None) -> Source:
    """`named` is the page as the user gave it, whose headers, login and secrets stay with its origin."""
    url = re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)
    if named and named.host and is_own_origin(named.url, url):
        return Source(masked(url), unmasked(url, named.url), login=named.login, found_on=found_on)
    return Source(masked(url), url, found_on=found_on, sends_headers=False)


async def resolve(host: str) -> list[str]:
    """Empty for a name that this machine can't find. Chromium takes any *.localhost for this machine."""
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return ["127.0.0.1"]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [str(each[4][0]) for each in found]


class LinkRules:
    """One for each run, so that a host is looked up and asked for its robots.txt once."""

    def __init__(self, requests: "APIRequest", options: CaptureOptions) -> None:
        self._requests, self._options = requests, options
        self._answers: dict[str, asyncio.Future[Any]] = {}

    async def refusal(self, found_on: str, url: str, is_top: bool) -> str | None:
        """Why a request may not be made. A page's own parts may come from any public site."""
        reason = why_out_of_bounds(url, found_on, self._options.allow_sites) if is_top else None
        reason = reason or await self._why_private(url, found_on)
        if is_top and not reason:
            reason = await self._why_disallowed(url, found_on)
        return reason and f"{shortened(url)} is not followed: {reason}"

    async def _once(self, key: str, ask: Callable[[], Awaitable[Any]]) -> Any:
        if key not in self._answers:
            self._answers[key] = asyncio.ensure_future(ask())
        return await asyncio.shield(self._answers[key])

    async def _addresses(self, url: str) -> list[str]:
        host = urlsplit(url).hostname
        return list(await self._once(host, lambda: resolve(host))) if host else []

    async def _why_private(self, url: str, found_on: str) -> str | None:
        """A page counts as public unless all its host's addresses are private. So does a saved file."""
        home, addresses = await self._addresses(found_on), await self._addresses(url)
        if all(map(is_public, addresses)) or (home and not any(map(is_public, home))):
            return None
        return "it leads from a public page to a private address"

    async def _why_disallowed(self, url: str, found_on: str) -> str | None:
        address = urljoin(url, "/robots.txt")
        robots = await self._once(address, lambda: self._fetch_robots(address, found_on))
        if robots is None:
            self._answers.pop(address, None)  # the next page may ask again
            return "its site's robots.txt could not be fetched"
        return None if robots.can_fetch(url, _AGENT) else "robots.txt disallows it"

    async def _fetch_robots(self, url: str, found_on: str) -> "Protego | None":
        """As RFC 9309 has it, a file that is missing allows all, and one that can't be reached nothing."""
        from playwright.async_api import Error
        from protego import Protego

        proxy = proxy_for(url, self._options.proxy)
        login = dict(zip(("username", "password"), proxy.login or (), strict=False)) if proxy else {}
        settings: Any = proxy and {"server": proxy.server, "bypass": proxy.bypass, **login}
        # Nothing secret is sent, and this client does not know the authorities that the browser trusts.
        client = await self._requests.new_context(
            proxy=settings,
            user_agent=self._options.user_agent or _AGENT,
            ignore_https_errors=True,
            timeout=self._options.timeout * 500,
        )
        try:
            for _ in range(_MOST_REDIRECTS + 1):
                response = await client.get(url, max_redirects=0, max_retries=1)
                if response.status >= 500 or response.status == 429:
                    return None
                if response.ok:
                    return Protego.parse(
                        (await response.body())[:_LONGEST_ROBOTS].decode("utf-8-sig", "replace")
                    )
                if response.status >= 400 or "location" not in response.headers:
                    break
                url = urljoin(url, response.headers["location"])
                if why_out_of_bounds(url, found_on, ("*",)) or await self._why_private(url, found_on):
                    return None
            return Protego.parse("")
        except (Error, ValueError):
            return None
        finally:
            with suppress(Error):
                await client.dispose()
