"""Parquet."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.decoding import open_seekable
from shinsokaku.formats.names import PathLike

_BATCH_ROWS = 1024
_GROUP_BYTES = 16_000_000
"""A row group is held in memory while it is written."""


def read_rows(path: PathLike) -> Iterator[Sequence[Any]]:
    """The columns' names, then the cells of each row."""
    with open_seekable(path) as file:
        try:
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            yield table.schema_arrow.names
            for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from zip(*map(_values, batch.columns), strict=True)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(f"is no readable Parquet file ({' '.join(str(error).split())})", path) from None


def write_rows(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    def batches() -> Iterator[Any]:
        yield pa.record_batch([pa.nulls(0)] * len(columns), list(columns))
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH_ROWS)):
            yield pa.record_batch(list(map(to_array, zip(*batch, strict=True))), list(columns))

    write_batches(stream, batches())


def to_array(values: Sequence[Any]) -> Any:
    """An Arrow column of the values' own type; of text if they have several, or are objects."""
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) <= 1 or kinds == {int, float}:
        try:
            array = pa.array(values)
            if "struct<>" not in str(array.type):  # which Parquet cannot hold
                return array
        except (pa.ArrowException, OverflowError):
            pass
    return _as_text(values)


def write_batches(stream: BinaryIO, batches: Iterable[Any]) -> None:
    """Write at least one Arrow batch. They wait on disk until the last has settled the columns and types."""
    with tempfile.TemporaryFile() as spool:
        kind = pa.null()
        parts: list[tuple[Any, int]] = []  # each batch's schema and size
        for batch in batches:
            kind = _common_type(kind, pa.struct(batch.schema))
            same = parts and parts[-1][0] == batch.schema
            parts.append((parts[-1][0] if same else batch.schema, spool.write(batch.serialize())))
        spool.seek(0)
        schema = pa.schema(kind)
        with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
            group, size = [], 0
            for number, (own_schema, length) in enumerate(parts, 1):
                rows = pa.ipc.read_record_batch(spool.read(length), own_schema).to_struct_array()
                group.append(pa.RecordBatch.from_struct_array(_converted(rows, kind)))
                size += length
                if size >= _GROUP_BYTES or number == len(parts):
                    writer.write_table(pa.Table.from_batches(group, schema))
                    group, size = [], 0


def _values(column: Any) -> list[Any]:
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":  # finer than Python's datetime
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    values: list[Any] = column.to_pylist()
    return values


def _as_text(values: Iterable[Any]) -> Any:
    return pa.array([None if value is None else cell_text(value) for value in values], pa.string())


def _common_type(first: Any, second: Any) -> Any:
    if first == second or pa.types.is_null(second):
        return first
    if pa.types.is_null(first):
        return second
    if pa.types.is_struct(first) and pa.types.is_struct(second):
        fields = {field.name: field.type for field in first}
        for field in second:
            fields[field.name] = _common_type(fields.get(field.name, pa.null()), field.type)
        return pa.struct(fields)
    try:
        schemas = [pa.schema({"cell": first}), pa.schema({"cell": second})]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()


def _converted(array: Any, kind: Any) -> Any:
    if array.type == kind:
        return array
    if pa.types.is_null(array.type):
        return pa.nulls(len(array), kind)
    if pa.types.is_string(kind):
        return _as_text(array.to_pylist())
    if pa.types.is_struct(kind):
        own = dict(zip((field.name for field in array.type), array.flatten(), strict=True))
        fields = [_converted(own.get(field.name, pa.nulls(len(array))), field.type) for field in kind]
        return pa.StructArray.from_arrays(fields, fields=list(kind), mask=array.is_null())
    return array.cast(kind, safe=False)
