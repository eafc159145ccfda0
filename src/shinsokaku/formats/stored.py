"""Stored analyses: JSON Lines and Parquet with one record for each sentence, under the same names."""

from collections.abc import Iterator
from pathlib import Path

from shinsokaku.errors import InputError
from shinsokaku.formats import jsonl
from shinsokaku.formats.decoding import read_lines
from shinsokaku.formats.limits import ANALYSED_CHARACTERS
from shinsokaku.formats.names import PathLike, extension, format_of
from shinsokaku.results import Sentence

FORMAT_VERSION = 1
"""Raised only when a field changes its meaning. Readers pass over fields that they do not know."""


def stamp(versions: dict[str, str]) -> dict[str, str]:
    """A sentence's `versions`, from an Analyzer's."""
    return {"format": str(FORMAT_VERSION), **versions}


def read_analysed(path: PathLike) -> Iterator[Sentence]:
    """The sentences that `analyze` wrote as JSON Lines or Parquet. A folder holds Parquet partitions."""
    known = {None, *map(str, range(1, FORMAT_VERSION + 1))}
    for sentence in _sentences(path):
        if sentence.versions and sentence.versions.get("format") not in known:
            raise InputError("was written by a newer release; run: pip install --upgrade shinsokaku", path)
        yield sentence


def _sentences(path: PathLike) -> Iterator[Sentence]:
    if format_of(path) == "parquet" or Path(path).is_dir():
        from shinsokaku.formats import arrow

        yield from arrow.read_sentences(path)
    elif format_of(path) in (None, "jsonl", "text"):
        lines = read_lines(path, None, ANALYSED_CHARACTERS)
        what = "a sentence as `shinsokaku analyze` writes it"
        yield from (sentence for _, sentence in jsonl.read_objects(lines, path, Sentence, what))
    else:
        message = f"an analysis is stored as .jsonl or .parquet, not as {extension(path)}"
        raise InputError(f"{message}; make one with: shinsokaku analyze FILE -o X.parquet", path)
