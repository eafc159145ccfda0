"""From analysed sentences to a file of any format."""

from collections.abc import Iterable
from itertools import chain

from shinsokaku.errors import InputError
from shinsokaku.formats import conllu, delimited, jsonl, reports, rows, tables
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.names import PathLike
from shinsokaku.formats.output import open_output, output_format
from shinsokaku.formats.passages import Batch

WRITABLE = (*tables.WRITABLE, "conllu")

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
    with open_output(path, format) as stream:
        if format == "jsonl":
            jsonl.write_objects(stream, (batch.sentences for batch in batches))
        elif format in _WRITERS:
            _WRITERS[format](stream, batches)
        elif format == "parquet":
            from shinsokaku.formats import arrow, parquet

            parquet.write_batches(
                stream, (arrow.to_batch(batch.sentences) for batch in chain([Batch([])], batches))
            )
        elif format == "xlsx":
            from shinsokaku.formats import workbook

            first = next(batches := iter(batches), Batch([]))
            note = cell_text(first.sentences[0].versions) if first.sentences else None
            workbook.write_rows(stream, *rows.flatten(chain([first], batches), columns_vary), note)
        else:
            delimited.write_rows(stream, *rows.flatten(batches, columns_vary), delimited.SEPARATORS[format])
