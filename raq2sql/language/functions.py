"""The types of values, and what each function takes and gives.

A new function is one entry here, one in compiler/functions.py and one in interpreter/functions.py.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

Type = Literal[
    "text", "number", "boolean", "date", "list of text", "list of number", "list of boolean", "list of date"
]
# A "string" and a "pattern" are constants. Given a list for a "text", a "box" or "any", a function maps.
Parameter = Literal["text", "box", "any", "string", "pattern", "list", "list of text"]


class Signature(NamedTuple):
    usage: str
    parameters: tuple[Parameter, ...]
    result: Type | None  # None for the type of its arguments
    repeats: bool = False  # whether the last argument may come again


FUNCTIONS = {
    "number": Signature("number(x)", ("text",), "number"),
    "date": Signature("date(x)", ("text",), "date"),
    "currency": Signature("currency(x)", ("text",), "text"),
    "meta": Signature('meta("og:type")', ("string",), "text"),
    "embedded": Signature('embedded("Product", "offers.price")', ("string", "string"), "text"),
    "extract": Signature('extract(x, "regex")', ("text", "pattern"), "text"),
    "markdown": Signature("markdown(box)", ("box",), "text"),
    "coalesce": Signature("coalesce(a, b, …)", ("any", "any"), None, repeats=True),
    "join": Signature('join(list, "; ")', ("list of text", "string"), "text"),
    "count": Signature("count(list)", ("list",), "number"),
}

# These read the page's metadata, and no box.
OF_THE_PAGE = ("meta", "embedded")


@lru_cache(4096)
def extracted_group(pattern: str) -> int:
    """The group that `extract` takes: the first, or else the whole match. A bad pattern raises re2.error."""
    import re2

    options = re2.Options()
    options.log_errors = False
    return int(min(re2.compile(pattern, options).groups, 1))
