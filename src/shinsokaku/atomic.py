"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from shinsokaku.errors import InputError


def refuse_overwriting(
    output: str | os.PathLike[str] | int, inputs: Iterable[str | os.PathLike[str] | int]
) -> None:
    """Raise an error if the output is one of the inputs, under any name. A number is a file descriptor."""
    written = _identity(output)
    if written and written in map(_identity, inputs):
        name = "standard output" if isinstance(output, int) else output
        raise InputError("is also an input; write to another file", name)


def _identity(file: str | os.PathLike[str] | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a temporary path, which takes the place of `path` if the block ends without an error."""
    if Path(path).is_dir():
        raise InputError("is a folder; name a file to write", path)
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe cannot be replaced
        yield Path(path)
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError("its folder does not exist", path)
    temporary = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        if target.exists():
            if not os.access(target, os.W_OK):
                raise InputError("is read-only", path)
            temporary.touch(0o600)  # as private as the target may be
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except PermissionError as error:
        if error.filename != str(temporary):
            raise
        raise InputError(
            "cannot be written; is it open in another program, or its folder read-only?", path
        ) from None
    finally:
        temporary.unlink(missing_ok=True)
