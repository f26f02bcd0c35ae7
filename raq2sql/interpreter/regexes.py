"""RE2 expressions, each compiled once."""

from functools import lru_cache
from typing import Any

import re2


@lru_cache(4096)
def regex(pattern: str) -> Any:
    return re2.compile(pattern)
