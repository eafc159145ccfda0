"""A run's output folder: its parts, the record of what they are made of, and its unfinished work."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.formats.names import RUN_RECORD, UNFINISHED, PathLike
from shinsokaku.formats.output import needing_room

_FORMAT_VERSION = 1
_ADVICE = "write to another folder, or delete this one to start again"


class Record(msgspec.Struct):
    """All that decides the parts. It is written before the first of them, and never changed."""

    settings: dict[str, Any]
    inputs: list[tuple[str, str]]
    """Each file's name and SHA-256."""
    parts: int
    format: int = _FORMAT_VERSION


class Folder:
    def __init__(self, path: PathLike) -> None:
        self._name = path
        self.path = Path(path).absolute()
        self.unfinished = self.path / UNFINISHED

    def part(self, number: int) -> Path:
        return self.path / f"part-{number:06}.parquet"

    def check(self, settings: dict[str, Any], inputs: list[tuple[str, str]] | None = None) -> Record | None:
        """The record of an earlier run here, if any. One with other settings or inputs is an error."""
        record = self._record()
        if record is None:
            return None
        for name, value in msgspec.json.decode(msgspec.json.encode(settings)).items():
            if value != (earlier := record.settings.get(name)):
                raise InputError(f"was made with {name} {earlier!r}, not {value!r}; {_ADVICE}", self._name)
        if inputs is not None and inputs != record.inputs:
            raise InputError(
                f"was made from other input: {_change(record.inputs, inputs)}; {_ADVICE}", self._name
            )
        return record

    def has_all_parts(self, record: Record) -> bool:
        return all(self.part(number).exists() for number in range(record.parts))

    def open(self) -> None:
        with needing_room(self._name):
            self.unfinished.mkdir(parents=True, exist_ok=True)

    def claim(self, record: Record) -> None:
        if self.check(record.settings, record.inputs) is None:
            with writing(self.path / RUN_RECORD) as stream:
                stream.write(msgspec.json.format(msgspec.json.encode(record)))

    def finish(self) -> None:
        for left in self.path.glob(".*.part"):  # by a process that was killed as it wrote
            left.unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.unfinished)

    def _record(self) -> Record | None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError("is a file; name a folder for the parts", self._name)
        if not (self.path / RUN_RECORD).exists():
            if any(not entry.name.startswith(".") for entry in self.path.glob("*")):
                raise InputError("holds other files; name a new or empty folder", self._name)
            return None
        try:
            return msgspec.json.decode((self.path / RUN_RECORD).read_bytes(), type=Record)
        except msgspec.DecodeError:
            raise InputError(f"its {RUN_RECORD} is damaged; {_ADVICE}", self._name) from None


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that is whole if it exists, even after a loss of power."""
    with needing_room(path), replacing(path) as temporary, temporary.open("wb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def _change(earlier: list[tuple[str, str]], inputs: list[tuple[str, str]]) -> str:
    before, now = dict(earlier), dict(inputs)
    new_names = {digest: name for name, digest in inputs if name not in before}
    for name in before | now:
        if name not in now and before[name] in new_names:
            return f"{name} is now named {new_names[before[name]]}"
        if before.get(name) != now.get(name):
            return f"{name} {'is new' if name not in before else 'has changed' if name in now else 'is gone'}"
    return "the files are in another order"
