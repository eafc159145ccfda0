"""The names of formats, and the extensions that stand for them."""

import os
from pathlib import Path

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"

EXTENSIONS = {
    ".txt": "text",
    ".text": "text",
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


def format_of(path: PathLike) -> str | None:
    """The format that a file's name stands for.

    >>> format_of("Corpus.CSV.gz"), format_of("notes")
    ('csv', None)
    """
    return EXTENSIONS.get(Path(Path(path).name.lower().removesuffix(".gz")).suffix)
