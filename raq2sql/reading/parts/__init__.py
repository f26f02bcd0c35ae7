"""Make one long page of the parts of a list: the first part, with the rows of the others added to its own."""

from dataclasses import replace

from raq2sql.model.seen import Seen
from raq2sql.reading.parts.boxes import Part
from raq2sql.reading.parts.matching import find_holders
from raq2sql.reading.parts.selecting import new_items
from raq2sql.reading.parts.splicing import with_rows


def join_parts(seen: Seen) -> Seen:
    if not seen.later_parts:
        return seen
    joined = replace(seen, later_parts=[])
    parts = Part.each_of([joined, *seen.later_parts])
    every = find_holders(parts)
    # The last first, so that the ids of the others stay true.
    for holders in sorted(every, key=lambda each: -each[0].element):
        joined = with_rows(joined, holders, new_items(holders, every))
    return joined
