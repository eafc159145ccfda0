"""JSON Lines."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, TypeVar

import msgspec

from shinsokaku.errors import InputError
from shinsokaku.formats.names import PathLike

_Record = TypeVar("_Record")
_encoder = msgspec.json.Encoder(enc_hook=str)


def read_objects(
    lines: Iterable[str], source: PathLike, kind: type[_Record], what: str = "one JSON object"
) -> Iterator[tuple[int, _Record]]:
    """The object on each line that is not blank, with the line's number."""
    decode = msgspec.json.Decoder(kind).decode
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            try:
                record = decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(f"each line must be {what}: {error}", source, number) from None
            yield number, record


def encode(objects: Iterable[Any]) -> bytes:
    return _encoder.encode_lines(objects)


def write_objects(stream: BinaryIO, batches: Iterable[Iterable[Any]]) -> None:
    stream.writelines(map(encode, batches))
