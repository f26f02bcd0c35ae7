"""Choose a page's proxy. Chromium reads the usual variables too, but drops the login in them."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from raq2sql.capture.sources import Login, login_in
from raq2sql.model.errors import InputError

_THIS_MACHINE = ["localhost", "127.0.0.0/8", "[::1]"]


@dataclass(frozen=True)
class Proxy:
    server: str
    login: Login | None = field(repr=False)
    bypass: str  # Chromium's rules for what goes direct


def proxy_for(url: str, chosen: str | None) -> Proxy | None:
    from urllib.request import getproxies_environment  # slow to import

    variables = getproxies_environment()
    direct = variables.get("no", "").replace(",", " ").split()
    if not chosen:
        by_scheme = {scheme: variables.get(scheme, variables.get("all")) for scheme in ("http", "https")}
        chosen = by_scheme.get(urlsplit(url).scheme) or by_scheme["https"] or by_scheme["http"]
        direct += [*_THIS_MACHINE, *(f"{scheme}://*" for scheme, proxy in by_scheme.items() if not proxy)]
    if not chosen:
        return None
    # In NO_PROXY a name stands for its subdomains too.
    names = [name.lstrip(".") for name in direct]
    subdomains = [f"*.{name}" for name in names if name[:1].isalpha() and "/" not in name]
    return parse_proxy(chosen, ",".join(names + subdomains))


async def is_private(url: str, resolve: bool) -> bool:
    """Behind a proxy, names are not this machine's to resolve."""
    import asyncio
    import ipaddress
    import socket

    host = urlsplit(url).hostname or ""
    if f".{host}".endswith(".localhost"):
        return True
    try:
        flags = 0 if resolve else socket.AI_NUMERICHOST
        found = await asyncio.get_running_loop().getaddrinfo(host, None, flags=flags)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(each[4][0]).is_private for each in found)


def parse_proxy(address: str, bypass: str = "") -> Proxy:
    """Messages leave the address out, since it may hold a password."""
    hint = "write one such as http://USER:PASSWORD@HOST:PORT"
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        is_valid = parts.hostname and parts.port != 0 and not parts.path.strip("/") and not parts.fragment
    except ValueError:
        is_valid = False
    if not is_valid or parts.scheme not in ("http", "https", "socks4", "socks5", "socks5h"):
        raise InputError("the proxy is not an http, https or socks address", hint)
    if parts.username and parts.scheme.startswith("socks"):
        raise InputError("Chromium can't log in to a SOCKS proxy", hint)
    return Proxy(
        f"{parts.scheme.removesuffix('h')}://{parts.netloc.rpartition('@')[2]}", login_in(parts), bypass
    )
