"""Writing a file without putting the old one at risk."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path


def check_target(path: str | os.PathLike[str]) -> None:
    """Refuse a place that can't be written, or must not be."""
    target = local_path(path)
    if target.is_dir():
        raise InputError(f"can't write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"can't write {path}: there is no folder {target.parent}")
    if target.is_file():
        with target.open("r+b") as file:  # a rename would get round a file's being read-only
            if file.read(12)[8:] == b"DUCK":
                raise InputError(f"won't write over {path}: it is a store", hint="choose another name")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    check_target(path)
    target = local_path(path)
    if target.exists() and not target.is_file():  # It is a pipe or a device.
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(f".raq2sql-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
