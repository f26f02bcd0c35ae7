"""Extract data from web pages by where a reader sees it.

A query passes through `language` (text to a checked plan), `optimiser` and `sql` (plan to a sqlglot tree)
and runs in `storage` (DuckDB); `native` runs the same plan by nested loops, as the reference. A page passes
through `browser` (what Chromium shows) and `page` (boxes and phrases) into `storage`. `running` joins the
two, and `api`, `store` and `cli` are the ways in.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from raq2sql.errors import Error, InputError, PageError, PageWarning, QueryError

if TYPE_CHECKING:
    from raq2sql.api import compare, compile, explain, extract, show
    from raq2sql.browser import capture_live
    from raq2sql.diffing import diff
    from raq2sql.learning import learn
    from raq2sql.results import Result
    from raq2sql.store import Store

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
    "learn",
    "show",
]

_MODULES = {
    "Result": "results",
    "Store": "store",
    "capture_live": "browser",
    "diff": "diffing",
    "learn": "learning",
}


def __getattr__(name: str) -> Any:
    """Names load when first used, so that the command line starts without DuckDB."""
    if name not in __all__:
        raise AttributeError(f"module 'raq2sql' has no attribute {name!r}")
    return getattr(import_module(f"raq2sql.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
