"""A web site for capture tests, and ways to look at what was captured."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from raq2sql.capture import CaptureOptions, capture
from raq2sql.reading import read


class Site(ThreadingHTTPServer):
    """`routes` maps a path to HTML, or to a function of the request."""

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), Request)
        self.routes = routes
        self.requests = []
        self.connections = 0
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.other_url = f"http://localhost:{self.server_port}"  # to a browser, another site

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def headers_sent_to(self, path):
        return [headers for asked, headers in self.requests if asked == path]


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.split("?")[0]
        self.server.requests.append((path, self.headers))
        route = self.server.routes.get(path, reply("Not here", 404))
        with suppress(ConnectionError):
            (route if callable(route) else reply(route))(self)

    def log_message(self, *_):
        pass


def reply(body, status=200, delay=0, **headers):
    def answer(request):
        time.sleep(delay)
        data = body.encode() if isinstance(body, str) else body
        request.send_response(status)
        usual = {"Content_Type": "text/html; charset=utf-8", "Content_Length": len(data)}
        for name, value in (usual | headers).items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(data)

    return answer


def hang(request):
    request.server.closing.wait()


@contextmanager
def serve(routes, tls=None):
    with Site(routes) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


def by_name(pages, **options):
    """Snapshots by the last part of their page's name, less its suffix."""
    snapshots = capture(pages, CaptureOptions(**options))
    return {each.page.replace("\\", "/").rsplit("/", 1)[-1].split(".")[0]: each for each in snapshots}


def text_of(snapshot):
    assert snapshot.error is None
    return read(snapshot.seen)["layouts"]["text"][0].decode()


def rows_of(snapshot, table):
    """The elements or runs of a snapshot, each with its text."""
    assert snapshot.error is None
    if table == "runs":
        return _rows(vars(snapshot.seen.runs))
    tables, text = read(snapshot.seen), text_of(snapshot).encode()
    attrs = tables["layout_attributes"]["attrs"]
    return [
        row
        | {"text": text[row["text_start"] :][: row["text_length"]].decode(), "attrs": attrs[row["attrs_id"]]}
        for row in _rows(tables["layout_boxes"])
    ]


def _rows(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def element(snapshot, id):
    (found,) = [row for row in rows_of(snapshot, "elements") if row["id"] == id]
    return found
