"""A column as small numbers that stand for its distinct values."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa

from shinsokaku.arrays import Bools, Ints


class Words:
    """Distinct words to look for."""

    def __init__(self, words: Iterable[str]) -> None:
        self.index = {word: place for place, word in enumerate(dict.fromkeys(words))}

    @cached_property
    def array(self) -> Any:
        encoded = [word.encode("utf-8", "replace") for word in self.index]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return pa.StringArray.from_buffers(
            len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
        )


Test = Words | Callable[[Any], Any]


class Vocabulary:
    """A column's distinct values, None among them."""

    def __init__(self, values: list[Any]) -> None:
        self.values, self.size = values, len(values)

    def decode(self, codes: Ints) -> list[Any]:
        return list(map(self.values.__getitem__, codes.tolist()))

    def places(self, words: Words) -> Ints:
        """Each value's place among the words, or -1."""
        return np.fromiter(map(words.index.get, self.values, repeat(-1)), np.int64, self.size)

    def passing(self, test: Test) -> Bools:
        if isinstance(test, Words):
            return self.places(test) >= 0
        return np.fromiter(map(test, self.values), np.bool_, self.size)


class ArrowVocabulary(Vocabulary):
    """Words that stay in Arrow until they are asked for, since a row group has tens of thousands of nouns."""

    def __init__(self, dictionary: Any) -> None:
        self._array = pa.concat_arrays([dictionary, pa.nulls(1, dictionary.type)])
        self.size = len(self._array)

    @cached_property
    def values(self) -> list[Any]:  # type: ignore[override]
        return list(self._array.to_pylist())

    def decode(self, codes: Ints) -> list[Any]:
        return list(self._array.take(to_arrow(codes)).to_pylist())

    def places(self, words: Words) -> Ints:
        from pyarrow.compute import index_in

        return to_numpy(index_in(self._array, words.array.cast(self._array.type)), -1)


class Coded:
    def __init__(self, codes: Ints, vocabulary: Vocabulary) -> None:
        self.codes = codes  # [arguments]
        self.vocabulary = vocabulary

    @classmethod
    def of(cls, values: list[Any]) -> "Coded":
        distinct = {value: code for code, value in enumerate(dict.fromkeys([*values, None]))}
        codes: Any = np.fromiter(map(distinct.__getitem__, values), np.int32, len(values))
        return cls(codes, Vocabulary(list(distinct)))

    def take(self, rows: Ints) -> "Coded":
        return Coded(self.codes[rows], self.vocabulary)

    def where(self, test: Test) -> Bools:
        return self.vocabulary.passing(test)[self.codes]

    def at(self, rows: Ints) -> list[Any]:
        return self.vocabulary.decode(self.codes[rows])


def joined(pieces: Iterable[Coded]) -> Coded:
    """Pieces of a column end to end, with one vocabulary: of the values that occur in them."""
    index: dict[Any, int] = {}
    codes = [np.zeros(0, np.int64)]
    for piece in pieces:
        used = np.flatnonzero(np.bincount(piece.codes))
        renumbered = np.zeros(piece.vocabulary.size, np.int64)
        renumbered[used] = [index.setdefault(value, len(index)) for value in piece.vocabulary.decode(used)]
        codes.append(renumbered[piece.codes])
    return Coded(np.concatenate(codes), Vocabulary(list(index)))


def tally(columns: Sequence[Coded], rows: Ints) -> Counter[tuple[Any, ...]]:
    """How often each combination of values occurs among some arguments."""
    shape = [column.vocabulary.size for column in columns]
    keys = np.ravel_multi_index(tuple(column.codes[rows] for column in columns), shape)
    distinct, counts = np.unique(keys, return_counts=True)
    codes = np.unravel_index(distinct, shape)
    values = (column.vocabulary.decode(own) for column, own in zip(columns, codes, strict=True))
    return Counter(dict(zip(zip(*values, strict=True), counts.tolist(), strict=True)))


def to_arrow(numbers: Ints) -> Any:
    """As `pa.array`, which would first import pandas: a third of a second."""
    data = pa.py_buffer(np.ascontiguousarray(numbers, np.int64))
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, data])


def to_numpy(numbers: Any, for_null: int) -> Ints:
    """As `numbers.to_numpy`, which would import pandas too."""
    validity, data = numbers.buffers()
    places = slice(numbers.offset, numbers.offset + len(numbers))
    values = np.frombuffer(data or b"", str(numbers.type), places.stop)[places].astype(np.int64)
    if numbers.null_count:
        values[np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[places] == 0] = for_null
    return values
