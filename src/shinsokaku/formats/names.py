"""The names of formats, and the extensions that stand for them."""

import os
from pathlib import Path

from shinsokaku.errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"

RUN_RECORD = "_run.json"
"""In a folder of parts: what they were made of, and how many there are."""
UNFINISHED = ".unfinished"
"""A folder of parts has a folder of this name until the last part is written."""

EXTENSIONS = {
    ".txt": "text",
    ".text": "text",
    ".md": "text",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".cabocha": "cabocha",
    ".knp": "knp",
    ".conllu": "conllu",
    ".html": "html",
    ".htm": "html",
}

FOREIGN = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf", ".pdf"), "save it as .txt"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".xz", ".bz2", ".7z", ".zst"), "unpack it"),
}
"""Formats that are neither read nor written, and what to do with such a file."""


def extension(path: PathLike) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def source_name(path: PathLike) -> str:
    """A path as text that can be written, even if it is not UTF-8."""
    return os.fspath(path).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def refuse_foreign(path: PathLike) -> None:
    if advice := FOREIGN.get(extension(path)):
        raise InputError(f"{extension(path)} files cannot be read; {advice} first", path)


def format_of(path: PathLike) -> str | None:
    """The format that a file's name stands for.

    >>> format_of("Corpus.CSV.gz"), format_of("notes")
    ('csv', None)
    """
    return EXTENSIONS.get(extension(path))
