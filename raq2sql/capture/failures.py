"""Why a page failed, in a user's words, and whether another attempt may help."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from playwright.async_api import Response

from raq2sql.model.errors import PageError

_NETWORK_ERRORS = {
    "NAME_NOT_RESOLVED": "the host was not found",
    "CONNECTION_REFUSED": "the connection was refused",
    "EMPTY_RESPONSE": "the server sent nothing",
    "TOO_MANY_REDIRECTS": "too many redirects",
    "ABORTED": "the server sent no page",
    "PROXY_CONNECTION_FAILED": "the proxy can't be reached",
    "TUNNEL_CONNECTION_FAILED": "the proxy refused the connection",
    "CERT_AUTHORITY_INVALID": "the site's certificate is from an unknown authority: to trust a private one, "
    "add it to the system's certificates, or on Linux to Chromium's with "
    "`certutil -d sql:$HOME/.pki/nssdb -A -t C -n NAME -i CA.pem`",
}
_LASTING_ERRORS = re.compile(
    r"net::ERR_(TOO_MANY_|ABORTED|CERT_|UNSAFE_|INVALID_|FILE_|BLOCKED_BY_(CSP|CLIENT))"
)


class TransientError(PageError):
    """A failure that another attempt may not meet."""


def is_transient_status(status: int) -> bool:
    return status >= 500 or status in (408, 429)


def is_transient_network_error(code: str) -> bool:
    return code.startswith("net::") and not _LASTING_ERRORS.match(code)


def http_failure(response: Response) -> PageError:
    reason = f"HTTP {response.status} {response.status_text}".strip()
    if response.status == 407:
        reason += ": give the proxy's login as --proxy http://USER:PASSWORD@HOST:PORT"
    return TransientError(reason) if is_transient_status(response.status) else PageError(reason)


def network_failure(code: str, otherwise: str = "the page could not be loaded") -> PageError:
    reason = f"{_NETWORK_ERRORS.get(code.removeprefix('net::ERR_'), otherwise)} ({code})"
    return TransientError(reason) if is_transient_network_error(code) else PageError(reason)


def browser_failure(message: str) -> PageError:
    """The failure that one of Playwright's messages stands for."""
    if code := re.search(r"net::ERR_\w+", message):
        return network_failure(code[0])
    if "Download is starting" in message:
        return PageError("the address is a download, not a page")
    if "crashed" in message.lower():
        return TransientError("the tab crashed")
    return TransientError("the browser closed" if "has been closed" in message else message)


def retry_after(response: Response) -> float:
    """The seconds that a server asks to be left alone. A date counts by the server's own clock."""
    asked = response.headers.get("retry-after", "").strip()
    if asked.isdecimal():
        return float(asked)
    if (until := http_date(asked)) is None:
        return 0
    return (until - (http_date(response.headers.get("date", "")) or datetime.now(UTC))).total_seconds()


def http_date(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(text)
        return date if date.tzinfo else date.replace(tzinfo=UTC)
    return None
