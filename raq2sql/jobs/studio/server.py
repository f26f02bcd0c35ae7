"""The studio's web server, which answers only the browser that has its address."""

import secrets
import socket
from collections.abc import Callable
from inspect import signature
from typing import Any

import orjson
from flask import Flask, Response, abort, request
from werkzeug.serving import WSGIRequestHandler, make_server

from raq2sql.jobs.studio.session import Session
from raq2sql.jobs.studio.turns import Superseded
from raq2sql.jobs.viewer.document import as_block, document
from raq2sql.model.errors import Error, InputError, QueryError

_HOST = "127.0.0.1"
_MOST_BYTES = 2**22
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",  # The document has the rest of the policy.
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Log nothing, since each request's address has the token."""


class Server:
    """It listens from when it is made. Port 0 takes any that is free."""

    def __init__(self, session: Session, port: int = 0) -> None:
        # Werkzeug would end the process if it could not bind the port itself.
        try:
            listener = socket.create_server((_HOST, port))
        except OSError as error:
            raise InputError(f"can't listen on port {port}: {error.strerror}", "choose another") from None
        with listener:
            port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
            app = _app(session, port, token)
            server = make_server(_HOST, port, app, True, request_handler=_QuietHandler, fd=listener.fileno())
        self.address = f"http://{_HOST}:{port}/?token={token}"
        self.serve_forever, self.shutdown = server.serve_forever, server.shutdown


def _app(session: Session, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BYTES
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")}

    @app.before_request
    def guard() -> None:
        """Another site can make a browser call this port, even under a name of its own."""
        host = request.headers.get("Host")
        is_ours = host in hosts and request.headers.get("Origin") in (None, f"http://{host}")
        if not (is_ours and secrets.compare_digest(request.args.get("token", "").encode(), token.encode())):
            abort(403, "Open the whole address that raq2sql studio printed.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def index() -> str:
        blocks = {"opening": as_block(session.opening())}
        return document("raq2sql studio", "raq2sql.jobs.studio", blocks, is_served=True)

    @app.post("/<name>")
    def answer(name: str) -> Response:
        answers: dict[str, Callable[..., Any]] = session.answers
        if name not in answers:
            abort(404)
        arguments = request.get_json()
        try:
            signature(answers[name]).bind(**arguments)
        except TypeError as error:
            abort(400, str(error))
        return _json(answers[name](**arguments))

    @app.errorhandler(Error)
    def explain(error: Error) -> Response:
        span = [error.span.start, error.span.end] if isinstance(error, QueryError) and error.span else None
        told = {"message": error.reason, "hint": error.hint, "span": span}
        return _json(told | {"isSuperseded": isinstance(error, Superseded)}, 422)

    return app


def _json(data: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(data), status, mimetype="application/json")
