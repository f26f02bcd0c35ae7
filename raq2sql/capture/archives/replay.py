"""Answer one visit's requests from the archive that holds its page."""

import re
from base64 import b64decode
from datetime import UTC, datetime

from raq2sql.capture.archives import ArchivedPage
from raq2sql.capture.archives.records import request_key
from raq2sql.capture.responses import Response
from raq2sql.capture.sources import shortened
from raq2sql.capture.worlds import Json
from raq2sql.model.errors import PageError

# A page that was sent as a download is shown, and the browser refuses a name such as `:status`.
_NOT_REPLAYED = re.compile(r"content-disposition|.*[^\w-].*")
_DAY = 86_400


class Replay:
    def __init__(self, page: ArchivedPage) -> None:
        self.page = page
        self.redirects: set[int] = set()
        self.warnings: list[str] = []

    def answer(self, paused: Json, is_the_page: bool) -> Response:
        """Raises PageError where the archive has no answer."""
        request, archive = paused["request"], self.page.archive
        asked = {name.lower(): value for name, value in request["headers"].items()}
        if "access-control-request-method" in asked:
            return _permission(asked)
        sent = b"".join(b64decode(each.get("bytes", "")) for each in request.get("postDataEntries", ()))
        key = request_key(request["method"], sent)
        places = [self.page.place] if is_the_page else archive.nearest(request["url"], key, self.page)
        if not places:
            raise PageError(f"the page led on to {shortened(request['url'])}, which the archive lacks")
        # An address may lead back to itself once it has set a cookie.
        place = next((each for each in places if each not in self.redirects), places[0])
        record, body = archive.response(place)
        if record.status < 200:
            raise PageError("the request failed when it was archived")
        if record.header("location"):
            self.redirects.add(place)
        is_data = paused["resourceType"] in ("XHR", "Fetch", "Document")
        if is_data and abs(record.time - self.page.time) > _DAY:
            day = datetime.fromtimestamp(record.time, UTC).date()
            self.warnings.append(f"the archive's nearest copy of {shortened(record.url)} is from {day}")
        headers = [
            (name, re.sub(r"[\0\r\n]", " ", value))
            for name, value in record.headers
            if name and not _NOT_REPLAYED.fullmatch(name)
        ]
        return Response(record.status, headers).with_body(body).unstorable()


def _permission(asked: dict[str, str]) -> Response:
    """Archives seldom keep a CORS preflight. The response itself still has to allow the page."""
    allowed = {
        "origin": asked.get("origin", "*"),
        "methods": asked["access-control-request-method"],
        "headers": asked.get("access-control-request-headers", ""),
        "credentials": "true",
    }
    return Response(204, [(f"access-control-allow-{name}", value) for name, value in allowed.items()])
