"""Where writers write."""

import errno
import gzip
import io
import os
import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeVar

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.formats.names import FOREIGN, STANDARD_STREAM, PathLike, extension, format_of

_Item = TypeVar("_Item")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_standard_output(path: PathLike | None) -> bool:
    return path is None or os.fspath(path) == STANDARD_STREAM


def output_format(path: PathLike | None, default: str) -> str:
    """The format that an output's name stands for; a readable table on a terminal; else the default."""
    if path is None or is_standard_output(path):
        return "table" if sys.stdout.isatty() else default
    if extension(path) in FOREIGN:
        raise InputError(f"{extension(path)} files cannot be written; try .xlsx, .csv, .html or .jsonl", path)
    named = format_of(path)
    return "table" if named == "text" else named or default


@contextmanager
def open_output(path: PathLike | None, format: str) -> Iterator[BinaryIO]:
    """Standard output for None or "-"; else a file that appears only when whole, packed if named .gz."""
    stream: Any
    if path is None or is_standard_output(path):
        if format in ("xlsx", "parquet") and sys.stdout.isatty():
            raise InputError(f"{format} is not for a terminal; name a file with -o")
        with needing_room("standard output"), _standard_output() as stream:
            yield stream
            stream.flush()
        return
    with needing_room(path), replacing(path) as temporary, temporary.open("wb") as stream:
        if Path(path).suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as stream:
                yield stream
        else:
            yield stream


def write_lines(path: PathLike | None, lines: Iterable[str]) -> None:
    with open_output(path, "text") as stream, as_text(stream) as text:
        text.writelines(f"{line}\n" for line in lines)


def _standard_output() -> AbstractContextManager[BinaryIO]:
    """With a buffer of its own. Python's may be missing, and then a short write goes unseen."""
    sys.stdout.flush()
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        return open(sys.__stdout__.fileno(), "wb", closefd=False)
    return nullcontext(sys.stdout.buffer)


@contextmanager
def needing_room(place: PathLike, advice: str = "") -> Iterator[None]:
    """Say where a full disk, a quota or a limit on file size was met."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(f"cannot be written: {os.strerror(error.errno)}{advice}", place) from None


def needing_temporary_room() -> AbstractContextManager[None]:
    return needing_room(tempfile.gettempdir(), "; set TMPDIR to a folder with more room")


@contextmanager
def spool(items: Iterable[_Item]) -> Iterator[Iterator[_Item]]:
    """The same items, once all of them are in a temporary file."""
    with ExitStack() as kept:
        with needing_temporary_room(), ExitStack() as stack:
            file, count = stack.enter_context(tempfile.TemporaryFile()), 0
            for item in items:
                pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)  # read by this function alone
                count += 1
            file.seek(0)
            kept.push(stack.pop_all())
        yield (pickle.load(file) for _ in range(count))


@contextmanager
def as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """A UTF-8 view of a stream, which leaves the stream open."""
    text = io.TextIOWrapper(_Unowned(stream), "utf-8", newline="")  # type: ignore[type-var]
    with text:
        yield text


class _Unowned(io.BufferedIOBase):
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        return self._stream.write(data)
