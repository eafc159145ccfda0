"""From analysed sentences to a file of any format."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from shinsokaku.errors import InputError
from shinsokaku.formats import conllu, delimited, jsonl, reports, rows, tables
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.names import PathLike
from shinsokaku.formats.output import open_output, output_format
from shinsokaku.formats.passages import Batch
from shinsokaku.results import Sentence

WRITABLE = (*tables.WRITABLE, "conllu")
ENCODABLE = ("jsonl", "parquet")
"""The formats in which no batch depends on another, so that any process can encode one."""

_WRITERS = {"table": reports.write_terminal, "html": reports.write_page, "conllu": conllu.write}


def write_analysed(
    path: PathLike | None, batches: Iterable[Batch], format: str | None = None, *, columns_vary: bool = False
) -> None:
    """Write to a file, or to standard output for None.

    The format is the one named; else the extension's; else a readable table on a terminal, and JSON Lines
    elsewhere. `columns_vary` says that later sentences may bring columns that the first ones lack.
    """
    format = format or output_format(path, "jsonl")
    if format not in WRITABLE:
        raise InputError(f"{format} cannot be written; use {', '.join(WRITABLE)}")
    if format in ENCODABLE:
        write_encoded(path, (encode(batch.sentences, format) for batch in batches), format)
        return
    with open_output(path, format) as stream:
        if format in _WRITERS:
            _WRITERS[format](stream, batches)
        elif format == "xlsx":
            from shinsokaku.formats import workbook_writing

            first = next(batches := iter(batches), Batch([]))
            note = cell_text(first.sentences[0].versions) if first.sentences else None
            workbook_writing.write_rows(stream, *rows.flatten(chain([first], batches), columns_vary), note)
        else:
            delimited.write_rows(stream, *rows.flatten(batches, columns_vary), delimited.SEPARATORS[format])


def encode(sentences: Sequence[Sentence], format: str) -> Any:
    """Bytes of JSON Lines, or an Arrow batch for Parquet."""
    if format == "jsonl":
        return jsonl.encode(sentences)
    from shinsokaku.formats import arrow

    return arrow.to_batch(sentences)


def write_encoded(path: PathLike | None, encoded: Iterable[Any], format: str) -> None:
    with open_output(path, format) as stream:
        if format == "jsonl":
            stream.writelines(encoded)
        else:
            from shinsokaku.formats import parquet

            parquet.write_batches(stream, chain([encode([], format)], encoded))
