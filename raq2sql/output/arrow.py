"""Rows as Arrow and Parquet. Import this only when asked for those, as pyarrow is slow to load."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import pyarrow

from raq2sql.model.errors import InputError
from raq2sql.output.values import Batch, as_text

_TYPES = {
    "BOOLEAN": pyarrow.bool_(),
    "INTEGER": pyarrow.int32(),
    "BIGINT": pyarrow.int64(),
    "DOUBLE": pyarrow.float64(),
    "VARCHAR": pyarrow.string(),
    "DATE": pyarrow.date32(),
    "TIMESTAMP": pyarrow.timestamp("us"),
}
_TYPES |= {f"{name}[]": pyarrow.list_(item) for name, item in _TYPES.items()}
_ROWS_IN_GROUP = 100_000


def are_simple(types: Sequence[str]) -> bool:
    """Whether Python values of these SQL types make the same Arrow columns as the database would."""
    return all(kind in _TYPES for kind in types)


def from_batches(
    columns: Sequence[str], types: Sequence[str], batches: Iterable[Batch]
) -> pyarrow.RecordBatchReader:
    """A column of a type that is not simple becomes text."""

    def array(values: Sequence[Any], kind: str) -> pyarrow.Array:
        if kind in _TYPES:
            return pyarrow.array(values, _TYPES[kind])
        return pyarrow.array([None if value is None else as_text(value) for value in values], "string")

    schema = pyarrow.schema(zip(columns, (_TYPES.get(kind, "string") for kind in types), strict=True))
    arrays = (list(map(array, zip(*batch, strict=True), types)) for batch in batches if batch)
    records = (pyarrow.record_batch(each, schema=schema) for each in arrays)
    return pyarrow.RecordBatchReader.from_batches(schema, records)


def renamed(reader: pyarrow.RecordBatchReader, columns: list[str]) -> pyarrow.RecordBatchReader:
    if reader.schema.names == columns:
        return reader
    schema = pyarrow.schema(field.with_name(name) for field, name in zip(reader.schema, columns, strict=True))
    return pyarrow.RecordBatchReader.from_batches(schema, (batch.rename_columns(columns) for batch in reader))


def write_parquet(reader: pyarrow.RecordBatchReader, file: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    try:
        with ParquetWriter(file, reader.schema, compression="zstd") as writer:
            group, rows = [], 0
            for batch in reader:
                group.append(batch)
                rows += batch.num_rows
                if rows >= _ROWS_IN_GROUP:
                    writer.write_table(pyarrow.Table.from_batches(group))
                    group, rows = [], 0
            writer.write_table(pyarrow.Table.from_batches(group, reader.schema))
    except pyarrow.ArrowNotImplementedError as error:
        raise InputError(
            f"Parquet has no type for one of the columns: {error}", hint="cast that column to VARCHAR"
        ) from None
