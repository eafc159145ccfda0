"""Parquet's row groups as the parts of a corpus.

Arrow decodes only the leaves that a query names, and keeps words as dictionary codes, which NumPy filters and
counts.
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from shinsokaku.arrays import Ints, owners
from shinsokaku.errors import InputError
from shinsokaku.formats.parquet import unreadable
from shinsokaku.formats.stored import FORMAT_VERSION, read_analysed
from shinsokaku.queries.coded import ArrowVocabulary, Coded, Vocabulary, to_arrow, to_numpy
from shinsokaku.queries.parts import FIELDS, WORDS, Columns, Field, countable


class ParquetSource:
    """A Parquet file's layout. The file is open only while a query reads it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._signature = self._sign()
        try:
            self.metadata = pq.read_metadata(path)
        except pa.ArrowException as error:
            raise unreadable(self.path, error) from None
        schema = self.metadata.schema.to_arrow_schema()
        has_columns = "columns" in schema.names and pa.types.is_struct(schema.field("columns").type)
        self.user_columns = [field.name for field in schema.field("columns").type] if has_columns else []
        self._leaves: dict[Field, str] = {("columns", name): f"columns.{name}" for name in self.user_columns}
        for leaf in self.metadata.schema:
            first, *rest = leaf.path.split(".")
            field = (first, *rest[2:])  # writers differ in the names of a list's two inner levels
            if field in FIELDS.values():
                self._leaves[field] = leaf.path
        if not {FIELDS["sentence"], FIELDS["particle"], FIELDS["role"]} <= self._leaves.keys():
            raise InputError(
                "is no stored analysis; make one with: shinsokaku analyze FILE -o X.parquet", path
            )
        self._check_format()

    def open(self) -> Any:
        if self._sign() != self._signature:
            raise InputError("has changed since it was opened; open it again", self.path)
        as_codes = [leaf for field, leaf in self._leaves.items() if field in WORDS.values()]
        return pq.ParquetFile(self.path, metadata=self.metadata, read_dictionary=as_codes, pre_buffer=False)

    def read(self, file: Any, group: int, fields: list[Field]) -> tuple[dict[Field, Any], Any]:
        """The values of those fields that the file has, and the list of arguments if any is theirs."""
        fields = [field for field in fields if field in self._leaves]
        try:
            table = file.read_row_group(group, list(map(self._leaves.get, fields)), use_threads=False)
        except (pa.ArrowException, OSError) as error:
            raise unreadable(self.path, error) from None
        arrays: dict[Field, Any] = {
            (name,): column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
        if (arguments := arrays.get(("arguments",))) is not None:
            arrays["arguments",] = arguments.flatten()
        for parent in sorted({field[:depth] for field in fields for depth in range(1, len(field))}):
            children = zip(arrays[parent].type, arrays[parent].flatten(), strict=True)
            arrays.update(((*parent, child.name), values) for child, values in children)
        filled = (field for field in fields if not pa.types.is_null(arrays[field].type))
        return {field: arrays[field] for field in filled}, arguments

    def _check_format(self) -> None:
        """By its first sentence. The reader of stored analyses refuses a format that it does not know."""
        with self.open() as file:
            first = next(file.iter_batches(1, columns=["versions"], use_threads=False), None)
        versions = first.to_pylist()[0].get("versions") if first else None
        if versions and ("format", str(FORMAT_VERSION)) not in versions:
            next(read_analysed(self.path))

    def _sign(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns


class ParquetPart:
    """A row group."""

    def __init__(self, source: ParquetSource, group: int) -> None:
        self.sentences: int = source.metadata.row_group(group).num_rows
        self.user_columns = source.user_columns
        self._source, self._group = source, group

    def open(self) -> Columns:
        return _ParquetColumns(partial(self._source.read, self._source.open(), self._group))


class _ParquetColumns:
    def __init__(self, read: Callable[[list[Field]], tuple[dict[Field, Any], Any]]) -> None:
        self._read = read
        self._arrays: dict[Field, Any] = {}
        self._arguments: Any = None

    def load(self, fields: Iterable[Field]) -> None:
        if missing := [field for field in dict.fromkeys(fields) if field not in self._arrays]:
            arrays, arguments = self._read(missing)
            self._arrays |= dict.fromkeys(missing) | arrays
            self._arguments = self._arguments if arguments is None else arguments

    def coded(self, field: Field) -> Coded:
        array = self._array(field)
        if array is None:
            return Coded.of([None]).take(np.zeros(self.bounds()[-1], int))
        if not (pa.types.is_dictionary(array.type) or pa.types.is_nested(array.type)):
            array = array.dictionary_encode()
        if not pa.types.is_dictionary(array.type):
            coded = Coded.of(list(map(countable, array.to_pylist())))
        elif field in WORDS.values():
            coded = Coded(to_numpy(array.indices, len(array.dictionary)), ArrowVocabulary(array.dictionary))
        else:
            distinct = Coded.of([*map(countable, array.dictionary.to_pylist()), None])
            coded = distinct.take(to_numpy(array.indices, -1))
        return coded if field[0] == "arguments" else coded.take(owners(self.bounds()))

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        array = self._array(field)
        if array is None:
            return [None] * len(rows)
        if field[0] == "arguments":
            taken = array.take(to_arrow(rows))
            return list((taken.dictionary_decode() if field in WORDS.values() else taken).to_pylist())
        sentences, codes = np.unique(self.bounds().searchsorted(rows, "right") - 1, return_inverse=True)
        return Vocabulary(array.take(to_arrow(sentences)).to_pylist()).decode(codes)  # one copy of each text

    def bounds(self) -> Ints:
        if self._arguments is None:
            self.load([FIELDS["role"]])
        return to_numpy(self._arguments.offsets, 0)

    def _array(self, field: Field) -> Any:
        self.load([field])
        return self._arrays[field]
