"""A stretch of a corpus as columns with one value for each argument.

Arrow decodes only the Parquet leaves that a query names, and keeps words as dictionary codes, which NumPy
filters and counts.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from shinsokaku.arrays import Bools, Ints
from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text
from shinsokaku.results import Sentence

Field = tuple[str, ...]
"""The path to a value in a stored sentence. A sentence's own values count for each of its arguments."""

WORDS: dict[str, Field] = {
    **{
        name: ("arguments", name) for name in ("particle", "role", "deep_case", "head", "runner_up", "entity")
    },
    "predicate": ("arguments", "predicate", "lemma"),
    **{name: ("arguments", "predicate", name) for name in ("voice", "attribute")},
    "source": ("source",),
}
FIELDS: dict[str, Field] = {
    **WORDS,
    **{name: ("arguments", name) for name in ("confidence", "start", "end", "particle_start")},
    **{f"predicate_{name}": ("arguments", "predicate", name) for name in ("start", "end")},
    "row": ("row",),
    "sentence": ("text",),
}
"""By their names in flat tables."""


class Coded(NamedTuple):
    codes: Ints  # [arguments], indices in `values`
    values: list[Any]

    def where(self, test: Callable[[Any], Any]) -> Bools:
        passes: Bools = np.fromiter(map(test, self.values), bool, len(self.values))
        return passes[self.codes]

    def at(self, rows: Ints) -> list[Any]:
        return list(map(self.values.__getitem__, self.codes[rows].tolist()))


class Columns(Protocol):
    def coded(self, field: Field) -> Coded:
        """Every argument's value."""

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        """The values of some arguments."""

    def sentence_numbers(self) -> Ints:
        """Each argument's sentence, counted in this part."""


class Part(Protocol):
    sentences: int
    user_columns: list[str]

    def open(self) -> Columns:
        """Columns for one thread, which are kept only as long as the result is."""


def tally(columns: Sequence[Coded], rows: Ints) -> Counter[tuple[Any, ...]]:
    """How often each combination of values occurs among some arguments."""
    shape = [len(column.values) for column in columns]
    keys = np.ravel_multi_index(tuple(column.codes[rows] for column in columns), shape)
    distinct, counts = np.unique(keys, return_counts=True)
    values = (
        map(column.values.__getitem__, codes.tolist())
        for column, codes in zip(columns, np.unravel_index(distinct, shape), strict=True)
    )
    found: Counter[tuple[Any, ...]] = Counter()
    for key, count in zip(zip(*values, strict=True), counts.tolist(), strict=True):
        found[key] += count  # NaN and null have two codes, and one value
    return found


class HeldPart:
    """Sentences in memory."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = len(sentences)
        self.user_columns = list({name: None for sentence in sentences for name in sentence.columns or ()})
        self._sentence = np.repeat(np.arange(len(sentences)), [len(found.arguments) for found in sentences])
        self._columns = {
            ("columns", name): self._spread([(sentence.columns or {}).get(name) for sentence in sentences])
            for name in self.user_columns
        }
        arguments = [argument for sentence in sentences for argument in sentence.arguments]
        for field in FIELDS.values():
            if field[0] == "arguments":
                self._columns[field] = _encoded(reduce(_attributes, field[1:], arguments))
            else:
                self._columns[field] = self._spread(_attributes(sentences, field[0]))

    def open(self) -> Columns:
        return self

    def coded(self, field: Field) -> Coded:
        return self._columns.get(field) or Coded(np.zeros_like(self._sentence), [None])

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        return self.coded(field).at(rows)

    def sentence_numbers(self) -> Ints:
        return self._sentence

    def _spread(self, values: list[Any]) -> Coded:
        codes, distinct = _encoded(list(map(_scalar, values)))
        return Coded(codes[self._sentence], distinct)


class ParquetSource:
    """A Parquet file's layout. The file is open only while a column is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._signature = self._sign()
        try:
            self.metadata = pq.read_metadata(path)
        except pa.ArrowException as error:
            raise self._damaged(error) from None
        schema = self.metadata.schema.to_arrow_schema()
        has_columns = "columns" in schema.names and pa.types.is_struct(schema.field("columns").type)
        self.user_columns = [field.name for field in schema.field("columns").type] if has_columns else []
        self._leaves = {("columns", name): f"columns.{name}" for name in self.user_columns}
        for leaf in self.metadata.schema:
            first, *rest = leaf.path.split(".")
            field = (first, *rest[2:])  # writers differ in the names of a list's two inner levels
            if field in FIELDS.values():
                self._leaves[field] = leaf.path
        if not {FIELDS["sentence"], FIELDS["particle"], FIELDS["role"]} <= self._leaves.keys():
            raise InputError(
                "is no stored analysis; make one with: shinsokaku analyze FILE -o X.parquet", path
            )

    def read(self, group: int, field: Field) -> Any:
        """The field's top-level column with that leaf alone, or None if the file lacks it."""
        if (leaf := self._leaves.get(field)) is None:
            return None
        if self._sign() != self._signature:
            raise InputError("has changed since it was opened; open it again", self.path)
        as_codes = [leaf] if field in WORDS.values() else None
        try:
            with pq.ParquetFile(
                self.path, metadata=self.metadata, read_dictionary=as_codes, pre_buffer=False
            ) as file:
                chunks = file.read_row_group(group, [leaf], use_threads=False).column(0).chunks
            return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)
        except (pa.ArrowException, OSError) as error:
            raise self._damaged(error) from None

    def _sign(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def _damaged(self, error: Exception) -> InputError:
        return InputError(f"is no readable Parquet file ({' '.join(str(error).split())})", self.path)


class ParquetPart:
    """A row group."""

    def __init__(self, source: ParquetSource, group: int) -> None:
        self.sentences: int = source.metadata.row_group(group).num_rows
        self.user_columns = source.user_columns
        self._source, self._group = source, group
        self._arrays: dict[Field, Any] = {}
        self._sentence: Ints | None = None

    def open(self) -> Columns:
        return ParquetPart(self._source, self._group)

    def coded(self, field: Field) -> Coded:
        array = self._array(field)
        if array is None:
            return Coded(np.zeros_like(self.sentence_numbers()), [None])
        if pa.types.is_string(array.type) or pa.types.is_floating(array.type):
            array = array.dictionary_encode()
        if pa.types.is_dictionary(array.type):
            values = [*array.dictionary.to_pylist(), None]
            missing = _to_arrow(np.array([len(values) - 1]))[0]
            codes = np.from_dlpack(array.indices.cast(pa.int64()).fill_null(missing))
            if field[0] == "columns":
                values = list(map(_scalar, values))
        else:
            cells = array.to_pylist()
            codes, values = _encoded(cells if pa.types.is_integer(array.type) else list(map(_scalar, cells)))
        return Coded(codes if field[0] == "arguments" else codes[self.sentence_numbers()], values)

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        array = self._array(field)
        if array is None:
            return [None] * len(rows)
        if field[0] == "arguments":
            taken = array.take(_to_arrow(rows))
            cells: list[Any] = (taken.dictionary_decode() if field in WORDS.values() else taken).to_pylist()
            return cells
        sentences, codes = np.unique(self.sentence_numbers()[rows], return_inverse=True)
        return Coded(codes, array.take(_to_arrow(sentences)).to_pylist()).at(np.arange(len(rows)))

    def sentence_numbers(self) -> Ints:
        if self._sentence is None:
            self._array(FIELDS["role"])
        assert self._sentence is not None
        return self._sentence

    def _array(self, field: Field) -> Any:
        if field not in self._arrays:
            array = self._source.read(self._group, field)
            if array is not None:
                if field[0] == "arguments":
                    if self._sentence is None:
                        self._sentence = np.from_dlpack(array.value_parent_indices())
                    array = array.flatten()
                for name in field[1:]:
                    array = array.flatten()[array.type.get_field_index(name)]
            self._arrays[field] = None if array is None or pa.types.is_null(array.type) else array
        return self._arrays[field]


def _to_arrow(numbers: Ints) -> Any:
    """As `pa.array`, which would first import pandas: a third of a second."""
    data = pa.py_buffer(np.ascontiguousarray(numbers, np.int64))
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, data])


def _attributes(items: Sequence[Any], name: str) -> list[Any]:
    return [item and getattr(item, name) for item in items]


def _encoded(values: list[Any]) -> Coded:
    distinct = {value: code for code, value in enumerate(dict.fromkeys([*values, None]))}
    return Coded(np.fromiter(map(distinct.__getitem__, values), np.int32, len(values)), list(distinct))


def _scalar(cell: Any) -> Any:
    """A user's cell as something to count by: None for NaN, and text for a list or an object."""
    return (
        cell_text(cell) if isinstance(cell, list | tuple | dict | bytes) else cell if cell == cell else None
    )
