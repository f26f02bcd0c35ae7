"""The rows that a query gives, read as they come."""

import html
import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from os import PathLike
from typing import TYPE_CHECKING, Any, BinaryIO, overload

from raq2sql import output
from raq2sql.model.errors import InputError
from raq2sql.model.wording import counted, printable
from raq2sql.output import Batch
from raq2sql.output.table import table_lines
from raq2sql.output.values import as_text

if TYPE_CHECKING:
    import pandas
    import pyarrow

Row = dict[str, Any]

_ROWS_IN_MEMORY = 200_000
_ROWS_IN_PREVIEW = 20


@dataclass(frozen=True)
class Notice:
    """Something to know before trusting the rows, about one page or about them all."""

    page: str | None
    message: str
    failed: bool = False
    always_named: bool = True  # false where pages with the same message may be summed up in one line

    def __str__(self) -> str:
        return f"{self.page}: {self.message}" if self.page else self.message


class Result:
    """Rows that iterate as dicts, and convert to Arrow, pandas and files.

    The query runs when the rows are first asked for. Once read to the end they are kept, so they stay
    the same while the store changes, and `notices` is complete. Times are naive and in UTC.
    """

    def __init__(
        self,
        columns: Sequence[str],
        types: Sequence[str],
        batches: Callable[[], Iterator[Batch]],
        arrow: "Callable[[], pyarrow.RecordBatchReader] | None" = None,
        notices: list[Notice] | None = None,
    ) -> None:
        self.columns = _distinct(columns)
        self.types = list(types)
        self.notices = [] if notices is None else notices  # shared, so that `batches` can add to it
        self._read_batches = batches
        self._read_arrow = arrow
        self._kept: _KeptBatches | None = None

    def batches(self, keep: bool = True) -> Iterator[Batch]:
        """The rows as lists of tuples. `keep=False` saves the cost of keeping them for another pass."""
        if self._kept is not None:
            yield from self._kept
        elif not keep:
            yield from self._read_batches()
        else:
            kept = _KeptBatches()
            for batch in self._read_batches():
                kept.add(batch)
                yield batch
            self._kept = kept

    def __iter__(self) -> Iterator[Row]:
        return map(dict, map(zip, repeat(self.columns), chain.from_iterable(self.batches())))

    def __len__(self) -> int:
        return self._kept.row_count if self._kept is not None else sum(map(len, self.batches()))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return dict(zip(self.columns, self._tuples[index], strict=True))

    @cached_property
    def _tuples(self) -> Batch:
        return list(chain.from_iterable(self.batches()))

    def arrow_reader(self) -> "pyarrow.RecordBatchReader":
        """The rows as a stream of Arrow batches."""
        from raq2sql.output import arrow

        if self._read_arrow and not (self._kept is not None and arrow.are_simple(self.types)):
            return arrow.renamed(self._read_arrow(), self.columns)
        return arrow.from_batches(self.columns, self.types, self.batches())

    def to_arrow(self) -> "pyarrow.Table":
        return self.arrow_reader().read_all()

    def to_pandas(self) -> "pandas.DataFrame":
        try:
            import pandas  # noqa: F401
        except ImportError:
            raise InputError("pandas is not installed", hint="pip install pandas") from None
        return self.to_arrow().to_pandas()

    def write(self, path: str | PathLike[str] | None = None, format: str | None = None) -> None:
        """Write to a file, whole or not at all, or to standard output.

        The format is table, csv, json, jsonl or parquet; by default, the one that the file's name says.
        """
        output.write(output.Rows(self.columns, self.types, self.batches, self.arrow_reader), path, format)

    def __repr__(self) -> str:
        rows, remarks = self._preview()
        return "\n".join([*table_lines(self.columns, [rows]), *remarks])

    def _repr_html_(self) -> str:
        def cells(tag: str, texts: Iterable[str]) -> str:
            return "".join(f"<{tag}>{html.escape(printable(text))}</{tag}>" for text in texts)

        rows, remarks = self._preview()
        body = "".join(f"<tr>{cells('td', map(as_text, row))}</tr>" for row in rows)
        # Those classes stop a notebook from typesetting what stands between two prices as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table><thead><tr>{cells("th", self.columns)}</tr>'
            f"</thead><tbody>{body}</tbody></table>{cells('p', remarks)}</div>"
        )

    def _preview(self) -> tuple[Batch, list[str]]:
        count = len(self)
        rows = [tuple(row.values()) for row, _ in zip(self, range(_ROWS_IN_PREVIEW), strict=False)]
        total = counted(count, "row")
        remarks = [total if count == len(rows) else f"the first {len(rows)} of {total}"]
        remarks += [printable(str(notice)) for notice in self.notices[:_ROWS_IN_PREVIEW]]
        if len(self.notices) > _ROWS_IN_PREVIEW:
            remarks.append(f"and {len(self.notices) - _ROWS_IN_PREVIEW:,} more in .notices")
        return rows, remarks


class _KeptBatches:
    """The first rows in memory and the rest in a nameless file, so that no result is too large to keep."""

    def __init__(self) -> None:
        self.row_count = 0
        self._in_memory: list[Batch] = []
        self._offsets: list[int] = []

    @cached_property
    def _file(self) -> BinaryIO:
        import tempfile

        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def add(self, batch: Batch) -> None:
        self.row_count += len(batch)
        if self.row_count <= _ROWS_IN_MEMORY:
            self._in_memory.append(batch)
        else:
            self._offsets.append(self._file.tell())
            pickle.dump(batch, self._file)

    def __iter__(self) -> Iterator[Batch]:
        yield from self._in_memory
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)


def _distinct(columns: Sequence[str]) -> list[str]:
    """SQL lets two columns share a name, and a dict would lose one of them."""
    names: list[str] = []
    for column in columns:
        name, copies = column, 0
        while name in names or (copies and name in columns):
            copies += 1
            name = f"{column}_{copies}"
        names.append(name)
    return names
