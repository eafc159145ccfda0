"""A reviewer's labels, kept as the JSON Lines that `train` reads."""

import os
import re
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.formats import jsonl
from shinsokaku.formats.decoding import read_lines
from shinsokaku.formats.names import PathLike
from shinsokaku.roles import PARTICLES

TEACHABLE = re.compile(f"(?:{'|'.join(PARTICLES)})\\S{{0,7}}")
"""A marker that `train` can place. One that a line break cuts in two is not."""

_Mark = tuple[int, str, str]
_Place = tuple[str, int]


class Corrections:
    """The file is the only state: every change reads it, and is on the disk before it is acknowledged."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).absolute()
        self._lock = threading.Lock()
        if self.path.suffix.lower() != ".jsonl":
            raise InputError("the name of a file of corrections must end in .jsonl", path)
        if not self.path.parent.is_dir():
            raise InputError("its folder does not exist", path)
        self._read()  # a file of anything else is refused now, and never written over

    def labels(self) -> dict[_Place, str]:
        """The label at each sentence and offset."""
        with self._lock:
            return _labels(self._read())

    def set(self, text: str, offset: int, particle: str, label: str | None, classes: Collection[str]) -> int:
        """Label a particle, or with None take its label away. Returns the number of labels in the file."""
        if label is not None and label not in classes:
            raise InputError(f"{label!r} is no label of this model; use one of: {', '.join(classes)}")
        if offset < 0 or not text.startswith(particle, offset) or not TEACHABLE.fullmatch(particle):
            raise InputError(
                f"the sentence has no particle {particle!r} that can be labelled at offset {offset}"
            )
        with self._lock:
            records = self._read()
            own = [record for record in records if record["text"] == text]
            if not own:
                records += (own := [{"text": text, "labels": []}])
            for record in own:
                record["labels"] = [mark for mark in record["labels"] if mark[0] != offset]
            if label is not None:
                own[0]["labels"] = sorted([*own[0]["labels"], (offset, particle, label)])
            kept = [record for record in records if record["labels"] or record["text"] != text]
            with replacing(self.path) as temporary, temporary.open("wb") as stream:
                jsonl.write_objects(stream, [kept])
                stream.flush()
                os.fsync(stream.fileno())
            return len(_labels(kept))

    def _read(self) -> list[dict[str, Any]]:
        if not self.path.exists():
            return []
        records = []
        for line, record in jsonl.read_objects(read_lines(self.path, "utf-8"), self.path, dict[str, Any]):
            try:
                _, marks = msgspec.convert(
                    (record.get("text"), record.get("labels")), tuple[str, list[_Mark]]
                )
            except msgspec.ValidationError:
                raise InputError(
                    "holds no corrections; name another file with --corrections", self.path, line
                ) from None
            records.append(record | {"labels": marks})
        return records


def _labels(records: list[dict[str, Any]]) -> dict[_Place, str]:
    return {(record["text"], offset): label for record in records for offset, _, label in record["labels"]}
