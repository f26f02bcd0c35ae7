"""The one file that the studio writes."""

from itertools import count
from pathlib import Path

from raq2sql.language.parser import MOST_CHARACTERS
from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path
from raq2sql.model.text_files import plain, read_text
from raq2sql.output import write_texts
from raq2sql.store.connections import explained


class QueryFile:
    """With no name, it is query.raq, or the first like it that does not exist."""

    def __init__(self, name: str | None) -> None:
        names = (f"query{f'-{number}' * (number > 1)}.raq" for number in count(1))
        self.name = name or next(each for each in names if not Path(each).exists())
        self._path = local_path(self.name).absolute()
        if not self._path.parent.is_dir():
            raise InputError(f"can't keep a query in {name}: there is no folder {self._path.parent}")
        self.read()

    def read(self) -> str:
        return read_text(self._path, 4 * MOST_CHARACTERS) if self._path.exists() else ""

    def save(self, query: str, was: str | None) -> bool:
        """Unless `was` is None, it writes only over that text, so that no edit made elsewhere is lost."""
        if was is not None and self.read() not in (was, query):
            return False
        with explained(f"can't write {self.name}"):
            write_texts([plain(query, "the query")], self._path)
        return True
