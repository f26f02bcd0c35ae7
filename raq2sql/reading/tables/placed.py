"""Find the tables in text that is only placed, by the gutters between its columns."""

from collections.abc import Iterator

from raq2sql.reading.tables.boxes import Box

Line = list[Box]


def tables_in_text(boxes: list[Box]) -> Iterator[list[Box]]:
    return iter(())
