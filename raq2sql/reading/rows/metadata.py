"""The rows of <meta> elements and embedded data."""

from collections.abc import Iterator
from typing import Any

from raq2sql.model.folding import metadata_key
from raq2sql.reading.metadata import find_data
from raq2sql.reading.page import Page


def metadata_rows(page: Page) -> Iterator[dict[str, Any]]:
    tags = page.tree.elements.tag
    titles = (page.join(page.phrases_in(element)) for element, tag in enumerate(tags) if tag == "h1")
    for datum in find_data(page.tree.metadata, titles):
        names = [datum.type, datum.path] if datum.type else [datum.path]
        yield datum._asdict() | {"lookup_key": metadata_key(*names)}
