"""Write files.tar.xz: a store, its spool and an export, as raq2sql 0.1.0 leaves them.

Run it with that release installed, in an empty folder.
"""

import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import duckdb

from raq2sql import Store

TOKEN = "Zq7Xw2Lp9Rt4Vb6Nm1Kc"
PAGE = """<!doctype html><html lang=en><meta charset=utf-8><title>Kettle</title>
<h1 id=name class="big  title">Kettle – Größe M</h1>
<table><tr><th>Price<td>${price}<tr><th>Weight<td>3 kg<tr><th>Cycles<td>10<sup>4</sup></table>
<p style="width: 90px">It boils water, and this sentence takes several lines.</p>
<a href="#top">Top</a>"""
price = "12.50"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if "gone" in self.path else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE.format(price=price).encode())


server = HTTPServer(("127.0.0.1", 8123), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
site = "http://127.0.0.1:8123"
kettle, store = f"{site}/kettle?api_key={TOKEN}", Store("shop.db", warn=False)

store.capture([kettle, f"{site}/gone?api_key={TOKEN}"], at="2026-03-01", screenshot=True)
store.export("archive")
store.capture(kettle, at="2026-03-02")  # unchanged, so it points to the first batch
store.export("archive")
with duckdb.connect("shop.db") as client:
    client.execute("CREATE TABLE notes AS SELECT 'mine' AS note, 1::VARIANT AS newer_type")
    client.execute("CREATE TABLE records AS SELECT 'also mine' AS note")
    client.execute("CREATE VIEW headings AS SELECT DISTINCT text FROM phrases WHERE tag = 'h1'")
price = "14.00"
with duckdb.connect("shop.db", read_only=True):  # so this one stays in the spool
    store.capture(kettle, at="2026-03-03")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


with tarfile.open("files.tar.xz", "w:xz") as archive:
    for name in ("shop.db", "shop.db.spool", "archive"):
        archive.add(name, filter=anonymous)
