"""A studio in a thread of the test's own process."""

from contextlib import contextmanager
from threading import Thread

from raq2sql.jobs.studio.query_file import QueryFile
from raq2sql.jobs.studio.server import Server
from raq2sql.jobs.studio.session import Session


@contextmanager
def serving(store, file, **scope):
    """Gives its address."""
    server = Server(Session(store.target(**scope), QueryFile(str(file)), None, "raq2sql run"))
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield server.address
    finally:
        server.shutdown()
