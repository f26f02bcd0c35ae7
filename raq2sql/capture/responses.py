"""A response that raq2sql gives the browser itself: from a file, an archive or the cache."""

from base64 import b64encode
from dataclasses import dataclass, replace

from raq2sql.capture.markup import mend_html, missing_charset
from raq2sql.capture.worlds import Json


@dataclass(frozen=True)
class Response:
    status: int
    headers: list[tuple[str, str]]  # the names are in lower case
    body: bytes = b""

    @classmethod
    def of(cls, paused: Json) -> "Response":
        """The head of what a server sent."""
        headers = [(each["name"].lower(), each["value"]) for each in paused.get("responseHeaders", ())]
        return cls(paused.get("responseStatusCode", 0), headers)

    def header(self, name: str) -> str:
        return ", ".join(value for each, value in self.headers if each == name)

    def with_body(self, body: bytes) -> "Response":
        """The browser gives and takes a body decoded, so the headers about its encoding go."""
        of_the_wire = ("content-encoding", "transfer-encoding", "content-length")
        return Response(self.status, [each for each in self.headers if each[0] not in of_the_wire], body)

    def unstorable(self) -> "Response":
        """Or else the tab would keep it in memory, and give it to its next page unasked."""
        return replace(self, headers=[*self.headers, ("cache-control", "no-store")])

    def for_devtools(self) -> Json:
        return {
            "responseCode": self.status,
            "responsePhrase": "OK" if self.status == 200 else " ",  # an unusual code is refused without one
            "responseHeaders": [{"name": name, "value": value} for name, value in self.headers],
            "body": b64encode(self.body).decode(),
        }

    @property
    def lacks_charset(self) -> bool:
        named = self.header("content-type").lower()
        is_text = named.partition(";")[0].strip() in ("text/html", "text/plain", "")
        return self.status == 200 and is_text and "charset" not in named

    def mended(self) -> "Response":
        """A document that names no charset is mended as a saved file is."""
        if not self.lacks_charset:
            return self
        kind = self.header("content-type").lower().partition(";")[0].strip()
        kind = kind or ("text/html" if self.body.lstrip().startswith(b"<") else "text/plain")
        mended = (
            mend_html(self.body) if kind == "text/html" else (kind + missing_charset(self.body), self.body)
        )
        if mended == (kind, self.body):
            return self
        others = [each for each in self.headers if each[0] != "content-type"]
        return replace(self, headers=[*others, ("content-type", mended[0])], body=mended[1])
