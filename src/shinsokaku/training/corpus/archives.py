"""Fetching a source at its pinned commit, and reading files out of its archive."""

import lzma
import re
import shutil
import tarfile
import urllib.request
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path

from tqdm import tqdm

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError

GITHUB = "https://github.com"


def download(url: str, path: Path) -> None:
    """Save a URL, with a progress bar on a terminal. A broken download leaves no file."""
    try:
        with (
            urllib.request.urlopen(url, timeout=60) as response,
            replacing(path) as temporary,
            temporary.open("wb") as file,
            tqdm.wrapattr(file, "write", total=response.length, desc=path.name, disable=None) as counted,
        ):
            shutil.copyfileobj(response, counted)
            if response.length:
                raise HTTPException(f"the connection closed {response.length} bytes early")
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"download failed: {error}", url) from error


def obtain(folder: Path, name: str, repository: str, commit: str, server: str | None) -> Path:
    """The archive NAME.tar.* in the folder, downloaded first if it is not there and `server` is given."""
    found = sorted(folder.glob(f"{name}.tar*"))
    if found:
        return found[0]
    if server is None:
        raise InputError(f"holds no archive {name}.tar.xz or {name}.tar.gz", folder)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.tar.gz"
    download(f"{server.rstrip('/')}/{repository}/archive/{commit}.tar.gz", path)
    return path


def read_files(archive: Path, paths: str, wanted: Callable[[str], bool] = bool) -> dict[str, bytes]:
    """The matching files, sorted by path. GitHub's top folder, NAME-COMMIT, is left out of the paths."""
    pattern = re.compile(rf"(?:\./)?(?:[^/]+-[0-9a-f]{{40}}/)?({paths})")
    files = {}
    try:
        with tarfile.open(archive, "r|*") as members:
            for member in members:
                match = pattern.fullmatch(member.name)
                if (
                    match
                    and member.isfile()
                    and wanted(match[1])
                    and (content := members.extractfile(member))
                ):
                    files[match[1]] = content.read()
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        advice = "if `corpus build` downloaded it, delete it and build again"
        raise InputError(f"damaged, or no tar archive ({error}); {advice}", archive) from error
    if not files:
        raise InputError("holds none of the source's files", archive)
    return dict(sorted(files.items()))
