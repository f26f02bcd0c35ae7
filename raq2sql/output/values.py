"""One value of any SQL type, as text or as JSON."""

import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

Batch = list[tuple[Any, ...]]


def hashable(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """The row with a tuple in place of each list."""
    return tuple(tuple(value) if isinstance(value, list) else value for value in row)


def as_text(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if math.isfinite(value):
            return repr(value).removesuffix(".0")
        case float():
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
        case Decimal():
            return f"{value:f}"
        case datetime():
            return f"{(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value).isoformat()}Z"
        case date() | time():
            return value.isoformat()
        case timedelta():
            return f"-{-value}" if value.days < 0 else str(value)
        case bytes():
            return value.replace(b"\\", b"\\\\").decode(errors="backslashreplace")
        case list() | tuple() | dict():
            import orjson

            return orjson.dumps(as_json(value)).decode()
    return str(value)


def as_json(value: Any) -> Any:
    """The value in types that orjson writes with no loss. It would write NaN as null."""
    match value:
        case None | str() | bool():
            return value
        case float() if math.isfinite(value):
            return value
        case int() | Decimal():
            import orjson

            return orjson.Fragment(as_text(value))
        case list() | tuple():
            return [as_json(item) for item in value]
        case dict():
            return {as_text(key): as_json(item) for key, item in value.items()}
    return as_text(value)
