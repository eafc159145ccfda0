"""Sentences of the corpus, and the files of a built corpus."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError

LABELLED = "joined.jsonl.gz"
UNLABELLED = "unlabelled.jsonl.gz"
ADDED = "added.jsonl.gz"
TREEBANK = "treebank.jsonl.gz"

Mark: TypeAlias = tuple[int, str, str]
"""A particle's offset in its sentence, the particle, and its label."""
_Row = TypeVar("_Row")


class Record(msgspec.Struct, kw_only=True):
    """A sentence and its labelled particles. A particle with no label is unknown, not NON."""

    sentence: str = ""
    source: str = ""
    document: str = ""
    split: str = "train"
    sample: str = "random"
    text: str
    labels: list[Mark]

    @property
    def is_typical(self) -> bool:
        """Whether it may count toward class frequencies: neither picked as hard nor written to order."""
        return self.sample not in ("hard", "written")


class AddedRecord(Record, kw_only=True):
    """A train sentence that was labelled, or re-read, in a later round."""

    round: int


def sentence_id(text: str) -> str:
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()[:12]


def write_rows(path: Path, rows: Iterable[msgspec.Struct]) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(gzip.compress(msgspec.json.Encoder().encode_lines(rows), 4, mtime=0))


def read_rows(path: Path, kind: type[_Row]) -> list[_Row]:
    """One of the files that `corpus build` writes."""
    if not path.is_file():
        raise InputError(f"no such file; run: shinsokaku corpus build -o {path.parent}", path)
    try:
        return msgspec.json.Decoder(kind).decode_lines(gzip.decompress(path.read_bytes()))
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError):
        raise InputError(f"is damaged; run: shinsokaku corpus build -o {path.parent}", path) from None
