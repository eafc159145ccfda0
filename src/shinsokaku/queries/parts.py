"""A stretch of a corpus as columns with one value for each argument.

Arrow decodes only the Parquet leaves that a query names, and keeps words as dictionary codes, which NumPy
filters and counts.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from shinsokaku.arrays import Ints
from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.parquet import unreadable
from shinsokaku.formats.stored import FORMAT_VERSION, read_analysed
from shinsokaku.queries.coded import ArrowVocabulary, Coded, Vocabulary, to_arrow, to_numpy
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


class HeldPart:
    """Sentences in memory."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = len(sentences)
        self.user_columns = list({name: None for sentence in sentences for name in sentence.columns or ()})
        self._sentence = np.repeat(np.arange(len(sentences)), [len(found.arguments) for found in sentences])
        self._columns: dict[Field, Coded] = {
            ("columns", name): self._spread([(sentence.columns or {}).get(name) for sentence in sentences])
            for name in self.user_columns
        }
        arguments = [argument for sentence in sentences for argument in sentence.arguments]
        for field in FIELDS.values():
            if field[0] == "arguments":
                self._columns[field] = Coded.of(reduce(_attributes, field[1:], arguments))
            else:
                self._columns[field] = self._spread(_attributes(sentences, field[0]))

    def open(self) -> Columns:
        return self

    def coded(self, field: Field) -> Coded:
        return self._columns.get(field) or Coded.of([None]).take(np.zeros_like(self._sentence))

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        return self.coded(field).at(rows)

    def sentence_numbers(self) -> Ints:
        return self._sentence

    def _spread(self, values: list[Any]) -> Coded:
        return Coded.of(list(map(_scalar, values))).take(self._sentence)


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

    def read(self, file: Any, group: int, field: Field) -> Any:
        """The field's top-level column with that leaf alone, or None if the file lacks it."""
        if (leaf := self._leaves.get(field)) is None:
            return None
        try:
            chunks = file.read_row_group(group, [leaf], use_threads=False).column(0).chunks
        except (pa.ArrowException, OSError) as error:
            raise unreadable(self.path, error) from None
        return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)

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
    def __init__(self, read: Callable[[Field], Any]) -> None:
        self._read = read
        self._arrays: dict[Field, Any] = {}
        self._sentence: Ints | None = None

    def coded(self, field: Field) -> Coded:
        array = self._array(field)
        if array is None:
            return Coded.of([None]).take(np.zeros_like(self.sentence_numbers()))
        if not (pa.types.is_dictionary(array.type) or pa.types.is_nested(array.type)):
            array = array.dictionary_encode()
        if not pa.types.is_dictionary(array.type):
            coded = Coded.of(list(map(_scalar, array.to_pylist())))
        elif field in WORDS.values():
            coded = Coded(to_numpy(array.indices, len(array.dictionary)), ArrowVocabulary(array.dictionary))
        else:
            distinct = Coded.of([*map(_scalar, array.dictionary.to_pylist()), None])
            coded = distinct.take(to_numpy(array.indices, -1))
        return coded if field[0] == "arguments" else coded.take(self.sentence_numbers())

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        array = self._array(field)
        if array is None:
            return [None] * len(rows)
        if field[0] == "arguments":
            taken = array.take(to_arrow(rows))
            return list((taken.dictionary_decode() if field in WORDS.values() else taken).to_pylist())
        sentences, codes = np.unique(self.sentence_numbers()[rows], return_inverse=True)
        return Vocabulary(array.take(to_arrow(sentences)).to_pylist()).decode(codes)  # one copy of each text

    def sentence_numbers(self) -> Ints:
        if self._sentence is None:
            self._array(FIELDS["role"])
        assert self._sentence is not None
        return self._sentence

    def _array(self, field: Field) -> Any:
        if field not in self._arrays:
            array = self._read(field)
            if array is not None:
                if field[0] == "arguments":
                    if self._sentence is None:
                        self._sentence = to_numpy(array.value_parent_indices(), 0)
                    array = array.flatten()
                for name in field[1:]:
                    array = array.flatten()[array.type.get_field_index(name)]
            self._arrays[field] = None if array is None or pa.types.is_null(array.type) else array
        return self._arrays[field]


def _attributes(items: Sequence[Any], name: str) -> list[Any]:
    return [item and getattr(item, name) for item in items]


def _scalar(cell: Any) -> Any:
    """A user's cell as something to count by: None for NaN, and text for a list or an object."""
    return (
        cell_text(cell) if isinstance(cell, list | tuple | dict | bytes) else cell if cell == cell else None
    )
