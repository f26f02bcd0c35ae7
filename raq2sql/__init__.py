"""Extract data from web pages by where a reader sees it.

A page passes through `capture` (what Chromium shows) into `store`, and `reading` finds its phrases, fields,
tables, records and sections. A query passes through `language` (text to a checked plan) and `compiler` (plan
to SQL), or `interpreter` (the reference). `engine` runs a plan on snapshots, each folder of `jobs` does one
job with its rows, and `api` and `cli` are the ways in.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from raq2sql.model.errors import Error, InputError, PageError, PageWarning, QueryError

if TYPE_CHECKING:
    from raq2sql.api.learning import learn
    from raq2sql.api.pages import compare, compile, explain, extract, fields, records, show, tables
    from raq2sql.api.store import Store
    from raq2sql.capture import capture_live
    from raq2sql.jobs.diff import diff
    from raq2sql.jobs.mend import mend
    from raq2sql.output.results import Result

__all__ = [
    "Error",
    "InputError",
    "PageError",
    "PageWarning",
    "QueryError",
    "Result",
    "Store",
    "capture_live",
    "compare",
    "compile",
    "diff",
    "explain",
    "extract",
    "fields",
    "learn",
    "mend",
    "records",
    "show",
    "tables",
]

_MODULES = {
    "Result": "output.results",
    "Store": "api.store",
    "capture_live": "capture",
    "diff": "jobs.diff",
    "learn": "api.learning",
    "mend": "jobs.mend",
}


def __getattr__(name: str) -> Any:
    """Names load when first used, so that the command line starts without DuckDB."""
    if name not in __all__:
        raise AttributeError(f"module 'raq2sql' has no attribute {name!r}")
    return getattr(import_module(f"raq2sql.{_MODULES.get(name, 'api.pages')}"), name)


def __dir__() -> list[str]:
    return __all__
