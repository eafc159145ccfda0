"""An analysed corpus as parts, which a query visits side by side."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from shinsokaku.errors import InputError
from shinsokaku.formats.arrow import partitions
from shinsokaku.formats.cells import plain_name
from shinsokaku.formats.names import STANDARD_STREAM, PathLike, format_of
from shinsokaku.formats.stored import read_analysed
from shinsokaku.queries.parts import FIELDS, WORDS, Field, HeldPart, Part
from shinsokaku.queries.row_groups import ParquetPart, ParquetSource
from shinsokaku.results import Sentence

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_HELD_SENTENCES = 10_000
_MOST_THREADS = 8
_NAMED = {
    **WORDS,
    **{name: FIELDS[name] for name in ("confidence", "row", "sentence")},
    "file": FIELDS["source"],
}


class Store:
    def __init__(self, source: PathLike | Iterable[Sentence]) -> None:
        self.files: list[Path] = []
        self.parts: list[Part] = []
        if not isinstance(source, str | os.PathLike):
            self._hold(source)
        elif os.fspath(source) != STANDARD_STREAM and not Path(source).exists():
            raise InputError("no such file or folder", source)
        elif Path(source).is_dir() or (format_of(source) == "parquet" and Path(source).suffix != ".gz"):
            self._open_parquet(Path(source))
        else:
            self.files = [Path(source)]
            self._hold(read_analysed(source))
        self.user_columns = list({name: None for part in self.parts for name in part.user_columns})

    def field(self, name: str) -> tuple[str, Field]:
        """The column that a user means, with its proper name. Their own columns come before ours."""
        known = {column: ("columns", column) for column in self.user_columns}
        for choices in (known, _NAMED):
            alike = (column for column in choices if plain_name(column) == plain_name(name))
            if (found := name if name in choices else next(alike, None)) is not None:
                return found, choices[found]
        raise InputError(f"there is no column {name!r}; use one of: {', '.join(known | _NAMED)}")

    def _hold(self, sentences: Iterable[Sentence]) -> None:
        remaining = iter(sentences)
        while batch := list(islice(remaining, _HELD_SENTENCES)):
            if not isinstance(batch[0], Sentence):
                raise TypeError(f"a corpus is a path or sentences, not {type(batch[0]).__name__} items")
            self.parts.append(HeldPart(batch))

    def _open_parquet(self, path: Path) -> None:
        self.files = partitions(path) if path.is_dir() else [path]
        for file in self.files:
            source = ParquetSource(file)
            groups = (ParquetPart(source, group) for group in range(source.metadata.num_row_groups))
            self.parts += (part for part in groups if part.sentences)


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Generator[_Result, None, None]:
    """As `map`, on Arrow's number of threads, and only a few items ahead of the reader."""
    threads = min(pa.cpu_count(), _MOST_THREADS)
    remaining = iter(items)
    with ThreadPoolExecutor(threads) as pool:
        running = [pool.submit(work, item) for item in islice(remaining, threads)]
        while running:
            result = running.pop(0).result()
            running += (pool.submit(work, item) for item in islice(remaining, 1))
            yield result
