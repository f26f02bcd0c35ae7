"""A query as a user gives it: text or a file, and parameters."""

import os
import re
from collections.abc import Mapping

from raq2sql.language.checker import check
from raq2sql.language.parser import MOST_CHARACTERS
from raq2sql.language.plan import Plan
from raq2sql.model.text_files import read_text

Query = str | os.PathLike[str]
Parameters = Mapping[str, object] | None


def load_plan(query: Query, params: Parameters = None) -> Plan:
    if not isinstance(query, str) or _names_a_file(query):
        query = read_text(query, most_bytes=4 * MOST_CHARACTERS)
    return check(query, params)


def _names_a_file(query: str) -> bool:
    """Every query has a bracket, so a lone word or a name in .raq is a file even where it is missing."""
    return os.path.exists(query) or bool(re.fullmatch(r"[^\s(\0]+|[^\n*\"\0]*\.raq", query))
