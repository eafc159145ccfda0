"""A run from files to a folder of Parquet parts, which can be stopped at any moment and resumed."""

import dataclasses
import functools
import hashlib
import os
from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from shinsokaku.analyzer import Analyzer, batches
from shinsokaku.distributed import tasks
from shinsokaku.distributed.cluster import run_all
from shinsokaku.distributed.folder import Folder, Record
from shinsokaku.errors import InputError
from shinsokaku.formats import parquet
from shinsokaku.formats.names import STANDARD_STREAM, PathLike, source_name
from shinsokaku.formats.reading import Reader
from shinsokaku.workers import Parcel

PART_CHARACTERS = 2_000_000
_GROUP_BYTES = 12
"""One task reads consecutive small files: this many bytes of them for each character of a part."""


class Run:
    """Files and folders to analyse into `folder`. Making one checks them; `complete` does what remains."""

    def __init__(
        self,
        paths: PathLike | Iterable[PathLike],
        folder: PathLike,
        analyzer: Analyzer | None = None,
        reader: Reader | None = None,
        *,
        part_size: int | None = None,
    ) -> None:
        analyzer, self._reader = analyzer or Analyzer(), reader or Reader()
        self._size = PART_CHARACTERS if part_size is None else part_size
        if self._size < 1:
            raise InputError(f"a part's size must be 1 or more, not {part_size}")
        self._folder, self._home, self._parcel = Folder(folder), Path.cwd(), Parcel(analyzer)
        self._settings = {
            **self._parcel.versions,
            **analyzer.options,
            **dataclasses.asdict(self._reader),
            "part_size": self._size,
        }
        self._folder.check(self._settings)
        files = self._reader.files(paths, self._folder.path)
        for file in files:
            if os.fspath(file) == STANDARD_STREAM or not Path(file).is_file():
                raise InputError("a cluster cannot read a stream; save it as a file", file)
        if not files:
            raise InputError("there is no file to analyse")
        self._groups = list(batches(files, os.path.getsize, _GROUP_BYTES * self._size))

    def complete(self, client: Any, *, progress: bool = False) -> None:
        """Write the parts that are missing, on the cluster of a `distributed.Client`."""
        on_workers = partial(run_all, client, progress=progress)
        digests = on_workers([partial(tasks.digest, group, self._home) for group in self._groups], "checking")
        inputs = [
            list(zip(map(source_name, group), found, strict=True))
            for group, found in zip(self._groups, digests, strict=True)
        ]
        all_inputs = list(chain.from_iterable(inputs))
        record = self._folder.check(self._settings, all_inputs)
        if record and self._folder.has_all_parts(record):
            self._folder.finish()  # in case that was cut short
            return
        self._folder.open()

        cuts = [
            partial(tasks.cut, group, self._home, self._reader, self._size, self._stem(named))
            for group, named in zip(self._groups, inputs, strict=True)
        ]
        pieces, types = zip(*chain.from_iterable(on_workers(cuts, "reading")), strict=True)
        self._folder.claim(Record(self._settings, all_inputs, len(pieces)))

        columns_type = functools.reduce(parquet.common_type, types)
        parts = map(self._folder.part, range(len(pieces)))
        missing = [
            partial(tasks.analyse, piece, part, self._parcel, columns_type)
            for piece, part in zip(pieces, parts, strict=True)
            if not part.exists()
        ]
        on_workers(missing, "analysing", done=len(pieces) - len(missing))
        self._folder.finish()

    def _stem(self, inputs: list[tuple[str, str]]) -> Path:
        """The start of the names of a group's pieces, which no other files or settings would share."""
        key = hashlib.sha256(msgspec.json.encode([self._settings, inputs])).hexdigest()
        return self._folder.unfinished / key[:24]
