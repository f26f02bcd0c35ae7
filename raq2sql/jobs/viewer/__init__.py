"""The viewer that `show`, the diff report and the studio share.

Python gives a page as data (`drawing`, `boxes`), and `document` puts that in one HTML file with the scripts.
These are plain JavaScript, joined into one scope. They build every element themselves, so text stays text.
"""

from base64 import b64encode
from struct import unpack
from typing import Any

from raq2sql.jobs.viewer.drawing import drawing
from raq2sql.reading.parts import join_parts
from raq2sql.store import Database, contents


def page_data(database: Database, snapshot_id: str) -> dict[str, Any]:
    """What a `PageView` shows: a snapshot's drawing, and its screenshot if it has one."""
    data = drawing(join_parts(database.seen(contents.layout_of(database, snapshot_id))))
    if (image := contents.screenshot(database, snapshot_id))[1:4] == b"PNG":
        width, height = unpack(">II", image[16:24])
        href = f"data:image/png;base64,{b64encode(image).decode()}"
        data["screenshot"] = {"width": width, "height": height, "href": href}
    return data
