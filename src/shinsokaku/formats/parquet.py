"""Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text, in_columns
from shinsokaku.formats.decoding import open_seekable
from shinsokaku.formats.names import PathLike, source_name
from shinsokaku.formats.output import spool

_BATCH_ROWS = 1024
_GROUP_BYTES = 32_000_000
"""A row group is held in memory while it is written. Larger ones make queries faster."""


def read_rows(path: PathLike) -> Iterator[Sequence[Any]]:
    """The columns' names, then the cells of each row."""
    with open_seekable(path) as file:
        try:
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            yield table.schema_arrow.names
            for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from zip(*map(_values, batch.columns), strict=True)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise unreadable(path, error) from None


def unreadable(path: PathLike, cause: Exception) -> InputError:
    return InputError(f"is no readable Parquet file ({' '.join(str(cause).split())})", path)


def partition_cells(path: PathLike) -> dict[str, str | None]:
    """The cells that a partitioned data set keeps in the names of a file's folders.

    >>> partition_cells("corpus/year=2020/genre=a%20b/part-0.parquet")
    {'year': '2020', 'genre': 'a b'}
    """
    folders = takewhile(lambda name: "=" in name[1:], reversed(Path(source_name(path)).parent.parts))
    pairs = (map(unquote, name.split("=", 1)) for name in reversed(list(folders)))
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def write_rows(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    def batches() -> Iterator[Any]:
        yield pa.record_batch([pa.nulls(0)] * len(columns), list(columns))
        yield from (pa.record_batch(list(map(to_array, block)), list(columns)) for block in in_columns(rows))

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
    kind = pa.null()

    def packed() -> Iterator[tuple[Any, Any, int]]:
        nonlocal kind
        for batch in batches:
            kind = common_type(kind, pa.struct(batch.schema))
            data = batch.serialize()
            yield batch.schema.serialize(), pa.compress(data, "lz4"), data.size

    def unpacked(schema: Any, data: Any, size: int) -> Any:
        batch = pa.ipc.read_record_batch(pa.decompress(data, size, "lz4"), pa.ipc.read_schema(schema))
        return pa.RecordBatch.from_struct_array(converted(batch.to_struct_array(), kind))

    with spool(packed()) as waiting:
        write_groups(stream, pa.schema(kind), (unpacked(*batch) for batch in waiting))


def write_groups(stream: BinaryIO, schema: Any, batches: Iterable[Any]) -> None:
    """Write Arrow batches that have one schema."""
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            if (size := size + batch.nbytes) >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))


def _values(column: Any) -> list[Any]:
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":  # finer than Python's datetime
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    values: list[Any] = column.to_pylist()
    return values


def _as_text(values: Iterable[Any]) -> Any:
    return pa.array([None if value is None else cell_text(value) for value in values], pa.string())


def common_type(first: Any, second: Any) -> Any:
    """A type that holds the values of both: text, if no other does."""
    if first == second or pa.types.is_null(second):
        return first
    if pa.types.is_null(first):
        return second
    if pa.types.is_struct(first) and pa.types.is_struct(second):
        fields = {field.name: field.type for field in first}
        for field in second:
            fields[field.name] = common_type(fields.get(field.name, pa.null()), field.type)
        return pa.struct(fields)
    try:
        schemas = [pa.schema({"cell": first}), pa.schema({"cell": second})]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()


def converted(array: Any, kind: Any) -> Any:
    """An array in a type from `common_type`."""
    if array.type == kind:
        return array
    if pa.types.is_null(array.type):
        return pa.nulls(len(array), kind)
    if pa.types.is_string(kind):
        return _as_text(array.to_pylist())
    if pa.types.is_struct(kind):
        own = dict(zip((field.name for field in array.type), array.flatten(), strict=True))
        fields = [converted(own.get(field.name, pa.nulls(len(array))), field.type) for field in kind]
        return pa.StructArray.from_arrays(fields, fields=list(kind), mask=array.is_null())
    return array.cast(kind, safe=False)
