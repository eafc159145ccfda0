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

_ENCODINGS = ["utf_8", "euc_jp", "cp932"]
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
"""Nearly any bytes pass for these, so they are candidates only where they spell a stop or a line end."""
_SAMPLE_BYTES = 1 << 18
_GZIP = b"\x1f\x8b"


class Watched(os.PathLike[str]):
    """A path that tells how far its file has been read as a stream."""

    def __init__(self, path: PathLike) -> None:
        self._path = os.fspath(path)
        self.file: IO[bytes] | None = None

    def __fspath__(self) -> str:
        return self._path

    def bytes_read(self) -> int:
        if self.file is None:
            return 0
        return Path(self).stat().st_size if self.file.closed else self.file.tell()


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
            if isinstance(path, Watched):
                path.file = stream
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
    with open_previewed(path, encoding) as (_, stream):
        yield stream


def read_lines(path: PathLike, encoding: str | None = None, limit: int = RECORD_CHARACTERS) -> Iterator[str]:
    """A file's lines, with their line ends. One of more than `limit` characters is refused."""
    with open_text(path, encoding) as stream:
        yield from whole_lines(stream, path, limit)


def whole_lines(stream: TextIO, source: PathLike, limit: int = RECORD_CHARACTERS) -> Iterator[str]:
    for number, line in enumerate(iter(partial(stream.readline, limit + 1), ""), 1):
        if len(line) > limit:
            raise InputError(f"the line is longer than the limit of {limit:,} characters", source, number)
        yield line


@contextmanager
def open_previewed(path: PathLike, encoding: str | None) -> Iterator[tuple[str, TextIO]]:
    """As `open_text`, together with the text's beginning, which is still to be read."""
    with open_bytes(path) as stream:
        sample = stream.read(_SAMPLE_BYTES)
        if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = encoding or "utf-16"
        elif encoding is None:
            sample += stream.readline(4 * RECORD_CHARACTERS)  # so that it ends with a whole character
        codec = _codec(encoding or _detect(sample))
        counted = _Resumed(sample, stream)
        try:
            yield sample.decode(codec, "ignore"), io.TextIOWrapper(counted, codec, newline="")  # type: ignore[type-var]
        except UnicodeError as error:
            line = None
            if isinstance(error, UnicodeDecodeError) and not codec.startswith(("utf-16", "utf-32")):
                line = counted.line_feeds - error.object[error.start :].count(b"\n") + 1
            message = f"has bytes that are not {codec.removesuffix('-sig')} text"
            raise InputError(f"{message}; if it is not damaged, name its --encoding", path, line) from None


def _detect(sample: bytes) -> str:
    """UTF-8 wherever it is possible, and where nothing is, so that the bad byte gets named."""
    from charset_normalizer import from_bytes

    unmarked = [name for name in _UNMARKED_UTF_16 if any(end.encode(name) in sample for end in "。\n")]
    # No text is too untidy to be read: the threshold would turn away tables and emoticons.
    found = from_bytes(sample, cp_isolation=_ENCODINGS + unmarked, threshold=1000, preemptive_behaviour=False)
    best = found.best()
    return "utf-8" if best is None or any(match.encoding == "utf_8" for match in found) else best.encoding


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

    def readline(self, size: int | None = -1, /) -> bytes:
        head = self._head.readline(size)
        return self._counted(head if head.endswith(b"\n") else head + self._rest.readline(size))

    def _counted(self, data: bytes) -> bytes:
        self.line_feeds += data.count(b"\n")
        return data
