"""Saved pages as a web site on this machine, with a delay on each request."""

import multiprocessing
import re
import time
from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

DELAY = 0.03
_OUTSIDE = re.compile(rb"""(?:https?:(?:\\?/){2}|(?<=["'(])//(?=\w))(?!www\.w3\.org)""", re.IGNORECASE)
# Stops the requests whose addresses a script has put together.
_ONLY_HERE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
# What the pages name was seldom saved with them. These stand in, by the kind that the browser asks for.
_STAND_INS = {
    "style": ("text/css", b""),
    "script": ("text/javascript", b""),
    "image": ("image/gif", b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")),
}


class Site(ThreadingHTTPServer):
    """Page N is at /N/ and its file's name."""

    request_queue_size = 256

    def __init__(self, pages: Sequence[Path], requests: Any) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        # Each is kept as the pieces between the beginnings of its outside addresses.
        self.pages = {f"/{n}/{page.name}": _OUTSIDE.split(page.read_bytes()) for n, page in enumerate(pages)}
        self.requests = requests

    def handle_error(self, *_: object) -> None:
        """A browser drops connections as it likes."""


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Site

    def do_GET(self) -> None:
        with self.server.requests.get_lock():
            self.server.requests.value += 1
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        time.sleep(DELAY)
        kind, body = _STAND_INS.get(self.headers.get("Sec-Fetch-Dest", ""), ("text/html", b""))
        if pieces := self.server.pages.get(unquote(urlsplit(self.path).path)):
            kind = "text/html; charset=utf-8"
            body = f"http://{self.headers['Host']}/outside/".encode().join(pieces)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-cache" if "html" in kind else "max-age=3600")
        self.send_header("Content-Security-Policy", _ONLY_HERE)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(pages: Sequence[Path]) -> Iterator[tuple[int, Any]]:
    """The port, and the count of requests. In a process of its own, the server slows no contender."""
    requests, ports = multiprocessing.Value("i"), multiprocessing.SimpleQueue()
    server = multiprocessing.Process(target=_serve, args=(pages, requests, ports), daemon=True)
    server.start()
    try:
        yield ports.get(), requests
    finally:
        server.terminate()


def _serve(pages: Sequence[Path], requests: Any, ports: Any) -> None:
    with Site(pages, requests) as site, suppress(KeyboardInterrupt):
        ports.put(site.server_port)
        site.serve_forever()
