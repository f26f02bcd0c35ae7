"""Paths that users give."""

import os
import re
from pathlib import Path

from raq2sql.model.errors import InputError

# A Path has already turned "s3://bucket" into "s3:/bucket". A single letter is a Windows drive.
_ADDRESS = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+):[/\\]")


def local_path(given: str | os.PathLike[str]) -> Path:
    """The path, with ~ expanded. An address is refused, or it would become a local folder such as `s3:`."""
    text = os.fspath(given)
    if address := _ADDRESS.match(text):
        raise InputError(
            f"this must be a path on this machine, not an address ({address[1]}://…)",
            "use a local path, and copy the files with another tool",
        )
    return Path(os.path.expanduser(text))
