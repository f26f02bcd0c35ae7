"""Hide the credentials in an address, and tell whether two addresses are one page.

A secret is replaced by a digest of itself, so links that differ only in their token stay two pages, and a
page has the same name in every run. Stores hold these names, so a change to the digest splits histories.
"""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote, urlsplit

# Each of these matches the whole of a parameter's name, in lower case and without punctuation.
_SESSION = r".*(session|sessid|sessionid|sessionkey|sessiontoken)|aspsessionid.*|cfid|cftoken"
_SIGNATURE = r".*(signature|credentials?|hmac|accesskeyid)|sig|hdnts|hdnea"
_PASSWORD = r".*(password|passwd|passwort|pwd|passcode|passphrase)|pass|pw|pin|t?otp"
_SECRET_NAME = re.compile(
    rf"{_SESSION}|{_SIGNATURE}|{_PASSWORD}|.*(token|secret|jwt|auth|authorization|bearer|csrf|xsrf)"
    r"|.*(api|app|access|auth|client|consumer|licen[cs]e|private|secret|subscription)key"
    r"|(access|auth)code|saml(response|art)|.*assertion"
)
# `?key=kettle` and `?code=DE` are ordinary, so under these names only a value that looks random is a secret.
_DOUBTFUL_NAME = re.compile(r".*key|code|sid|ticket|appid|nonce")
# These say who asks, when, or from where. They don't say which page.
_INCIDENTAL_NAME = re.compile(
    rf"{_SESSION}|{_SIGNATURE}|sid|nonce|.*[cx]srf.*|(access|id|refresh)token|expires|x(amz|goog).*"
    r"|utm.*|.*clid|[gw]braid|mc[ce]id|ga|gl|hsenc|hsmi|igshid|mkttok|srsltid"
)

_MASK = re.compile(r"masked-[0-9a-f]{12}")
_RANDOM = re.compile(r"[A-Za-z]\d|\d[A-Za-z]|[A-Za-z\d]{20}")
_JSON_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*")
_PATH_PARAMETER = re.compile(r"(?<=;)([^=;/]+)=([^;/]*)")
_PARAMETER = re.compile(r"(?<=[?&;#])([^=?&;#/]+)=([^&#]*)")
_ADDRESS = re.compile(r"([a-z][a-z0-9+.-]*://)(?:[^/?#]*@)?([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_DEEPEST_NESTING = 8


def masked(url: str) -> str:
    """The address without `user:password@`, and with a mask for each secret. Other names stay as they are."""
    return _mask_address(url, {})


def unmasked(url: str, original: str) -> str:
    """The address with the secrets of `original` in place of their masks, as its page had written it."""
    masks: dict[tuple[str, str], str] = {}
    _mask_address(original, masks)
    for (_, secret), mask in masks.items():
        url = url.replace(mask, quote(secret, safe=""))
    return url


def masked_message(text: str) -> str:
    """The text with each address in it masked."""
    return re.sub(r"""\b(?:https?|wss?)://[^\s"<>]*[^\s"<>'.,:;)]""", lambda url: masked(url[0]), text)


def secret_hider(*urls: str, only_named: bool = False) -> Callable[[str], str] | None:
    """A function that masks these addresses' secrets where a text repeats them, if they have any.

    A word or a short secret may be there by chance, so it counts only in `name=secret`. With `only_named`,
    that holds for every secret.
    """
    masks: dict[tuple[str, str], str] = {}
    for url in urls:
        _mask_address(url, masks)
    patterns = []
    for (name, secret), mask in sorted(masks.items(), key=lambda item: -len(item[0][1])):
        # Any character may be percent-encoded, and again for each address that it is nested in.
        pattern = "".join(f"(?:{re.escape(each)}|(?i:{_encoded(each)}))" for each in secret)
        stands_alone = not only_named and len(secret) >= (8 if _RANDOM.search(secret) else 20)
        before = "()" if stands_alone else rf"({re.escape(name)}(?:=|%(?:25)*3[Dd]))"
        after = "" if stands_alone else "(?![A-Za-z0-9-])"
        patterns.append((re.compile(before + pattern + after), rf"\g<1>{mask}"))

    def hide(text: str) -> str:
        for pattern, mask in patterns:
            text = pattern.sub(mask, text)
        return text

    return hide if patterns else None


def same_page(one: str, other: str) -> bool:
    """Sessions, signatures, tracking, fragments, a step to https and the order of parameters don't count."""
    try:
        return _page_key(one) == _page_key(other)
    except ValueError:
        return one == other


def origin_of(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    host = parts.hostname or ""
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    return parts.scheme, host, parts.port or (443 if parts.scheme == "https" else 80)


def is_own_origin(asked: str, requested: str) -> bool:
    """The same origin, or its step up from http to https: where the user's headers and login may go."""
    one, other = origin_of(asked), origin_of(requested)
    return one == other or (one, other) == (("http", one[1], 80), ("https", one[1], 443))


def _page_key(url: str) -> tuple[object, ...]:
    parts = urlsplit(url)
    _, host, port = origin_of(url)
    parameters = [*_PATH_PARAMETER.findall(parts.path), *parse_qsl(parts.query, keep_blank_values=True)]
    path = re.sub(r";[^=;/]+=[^;/]*", "", parts.path)
    kept = [(name, value) for name, value in parameters if not _is_incidental(_plain(name), value)]
    return host.removeprefix("www."), 443 if port == 80 else port, unquote(path).rstrip("/"), sorted(kept)


def _is_incidental(name: str, value: str) -> bool:
    is_ordinary = name.endswith(("session", "sid")) and not (
        _MASK.fullmatch(value) or _is_secret(name, value)
    )
    return bool(_INCIDENTAL_NAME.fullmatch(name)) and not is_ordinary


def _mask_address(url: str, masks: dict[tuple[str, str], str]) -> str:
    """`masks` gains the mask of each name and secret that is found."""
    if not (address := _ADDRESS.fullmatch(url)):
        return url
    scheme, host, rest = address.groups()

    def mask(name: str, secret: str) -> str:
        masks[name, secret] = _mask(host.lower().partition(":")[0], secret, _plain(name))
        return masks[name, secret]

    def in_parameter(parameter: re.Match[str], depth: int) -> str:
        name, written = parameter.groups()
        value = unquote(written)
        if _is_secret(_plain(name), value):
            return f"{name}={mask(name, value)}"
        # The value may be an address, as in `?next=%2Forders%3Ftoken%3D...`.
        if depth < _DEEPEST_NESTING and (inner := within(value, depth + 1)) != value:
            return f"{name}={inner if value == written else quote(inner, safe='')}"
        return parameter[0]

    def within(text: str, depth: int) -> str:
        path = re.split("[?#]", text)[0]
        query = _PARAMETER.sub(lambda found: in_parameter(found, depth), text[len(path) :])
        path = _PATH_PARAMETER.sub(lambda found: in_parameter(found, depth), path)
        return re.sub(r"^(\w+://)[^/]*@", r"\1", path) + query

    return scheme + host + _JSON_WEB_TOKEN.sub(lambda token: mask("", token[0]), within(rest, 0))


def _is_secret(name: str, value: str) -> bool:
    if not value or _MASK.fullmatch(value):
        return False
    if name.endswith("session") and re.fullmatch(r"\d{1,4}([-/]\d{1,4})?", value):
        return False  # a parliament's or a school's
    if _DOUBTFUL_NAME.fullmatch(name) and len(value) >= 16 and not re.search(r"\s", value):
        return bool(_RANDOM.search(value) or _SECRET_NAME.fullmatch(name))
    return bool(_SECRET_NAME.fullmatch(name))


@lru_cache(maxsize=4096)
def _mask(host: str, secret: str, name: str) -> str:
    """What could be guessed gets a hash that is slow to try, as passwords do. The host is its salt."""
    is_guessable = len(secret) < 16 or re.fullmatch(_PASSWORD, name)
    data, salt = secret.encode(errors="replace"), f"raq2sql {host}".encode(errors="replace")
    digest = hashlib.scrypt(data, salt=salt, n=2**14 if is_guessable else 2, r=8, p=2, dklen=6)
    return f"masked-{digest.hex()}"


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unquote(name).lower())


def _encoded(character: str) -> str:
    return "".join(f"%(?:25)*{byte:02x}" for byte in character.encode(errors="replace"))
