"""Reading the text that users write."""

import json
import re
from os import PathLike

from raq2sql.model.errors import InputError


def read_text(path: str | PathLike[str] | int, most_bytes: int = 2**28) -> str:
    """UTF-8, or UTF-16 as Windows tools save it, with \\n for every line end. 0 is standard input."""
    source, path = path, "standard input" if path == 0 else path
    try:
        with open(source, "rb", closefd=source != 0) as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise InputError(f"{path} is larger than the limit of {most_bytes:,} bytes")
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text", "save it as UTF-8") from None


def plain(text: str, what: str) -> str:
    """Refuse what a shell passes on for bytes that are not UTF-8."""
    if re.search("[\0\ud800-\udfff]", text):
        raise InputError(f"{what} is not plain text", "give it as UTF-8")
    return text
