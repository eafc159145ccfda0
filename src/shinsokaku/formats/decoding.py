"""From a path to bytes, text or lines."""

import codecs
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

from shinsokaku.errors import InputError
from shinsokaku.formats.limits import RECORD_CHARACTERS
from shinsokaku.formats.names import STANDARD_STREAM, PathLike

_ENCODINGS = ["utf_8", "cp932", "euc_jp", "utf_16", "utf_16_le"]
_SAMPLE_BYTES = 1 << 16
_GZIP = b"\x1f\x8b"


@contextmanager
def open_bytes(path: PathLike) -> Iterator[io.BufferedIOBase]:
    """A file's bytes, unpacked if it is gzip. "-" is standard input."""
    with ExitStack() as stack:
        stream: Any
        if os.fspath(path) == STANDARD_STREAM:
            stream = sys.stdin.buffer
        else:
            try:
                stream = stack.enter_context(Path(path).open("rb"))
            except OSError as error:
                raise InputError(error.strerror or str(error), path) from None
        head = stream.read(len(_GZIP))
        stream = _Resumed(head, stream)
        try:
            yield stack.enter_context(gzip.open(stream)) if head == _GZIP else stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"is a damaged gzip file: {error}", path) from None


@contextmanager
def open_seekable(path: PathLike) -> Iterator[IO[bytes]]:
    """As `open_bytes`, for formats that are read from the end. A pipe or a gzip file is copied first."""
    if Path(path).is_file() and Path(path).suffix.lower() != ".gz":
        with Path(path).open("rb") as file:
            yield file
    else:
        with open_bytes(path) as stream, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


@contextmanager
def open_text(path: PathLike, encoding: str | None = None) -> Iterator[TextIO]:
    """A file's text without its byte order mark, and with its own line ends (\\n, \\r\\n or \\r).

    Bytes that are not in the encoding raise an InputError that names their line.
    """
    with open_bytes(path) as stream:
        sample = stream.read(_SAMPLE_BYTES) if encoding is None else b""
        encoding = _codec(encoding or _detect(sample, path))
        counted = _Resumed(sample, stream)
        try:
            yield io.TextIOWrapper(counted, encoding, newline="")  # type: ignore[type-var]
        except UnicodeError as error:
            line = None
            if isinstance(error, UnicodeDecodeError) and not encoding.startswith(("utf-16", "utf-32")):
                line = counted.line_feeds - error.object[error.start :].count(b"\n") + 1
            message = f"is not {encoding.removesuffix('-sig')} text; name its encoding with --encoding"
            raise InputError(message, path, line) from None


def read_lines(path: PathLike, encoding: str | None = None, limit: int = RECORD_CHARACTERS) -> Iterator[str]:
    """A file's lines, with their line ends. One of more than `limit` characters is refused."""
    with open_text(path, encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, limit + 1), ""), 1):
            if len(line) > limit:
                raise InputError(f"the line is longer than the limit of {limit:,} characters", path, number)
            yield line


def _detect(sample: bytes, path: PathLike) -> str:
    from charset_normalizer import from_bytes

    if len(sample) == _SAMPLE_BYTES and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        sample = sample[: sample.rfind(b"\n")]
    match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1000, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(
            "is not UTF-8, CP932, EUC-JP or UTF-16 text; name its encoding with --encoding", path
        )
    return match.encoding


def _codec(encoding: str) -> str:
    """The codec that people mean by a name: files called Shift_JIS hold Windows's additions."""
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding; try utf-8, cp932, euc-jp or utf-16") from None
    return {"utf-8": "utf-8-sig", "shift_jis": "cp932"}.get(name, name)


class _Resumed(io.BufferedIOBase):
    """A stream with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest
        self.line_feeds = 0

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        return self._counted(self._head.read(size) or self._rest.read1(size))

    def read(self, size: int | None = -1, /) -> bytes:
        head = self._head.read(size)
        return self._counted(head + self._rest.read(-1 if size is None or size < 0 else size - len(head)))

    def _counted(self, data: bytes) -> bytes:
        self.line_feeds += data.count(b"\n")
        return data
