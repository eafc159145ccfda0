"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import (
    SAMPLE_ROWS,
    Expected,
    NumberedRow,
    cell_text,
    filled,
    has_names,
    in_columns,
)
from shinsokaku.formats.limits import RECORD_CHARACTERS
from shinsokaku.formats.names import PathLike
from shinsokaku.formats.output import as_text

SEPARATORS = {"csv": ",", "tsv": "\t"}

_ACCEPTED_SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)
_FORMULA = re.compile(r"(?!-[0-9]+(?:\.[0-9]+)?\Z)'*[=+\-@\t\r]")
"""What a spreadsheet would run, and the same behind apostrophes, so that one apostrophe can be taken off."""


def read_rows(
    lines: Iterable[str], source: PathLike, expected: Expected, usual_separator: str
) -> Iterator[NumberedRow]:
    """The cells of each row, with the line that it starts on. The separator is found from the first rows."""
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_CHARACTERS))
    lines = iter(lines)
    head = list(islice(lines, SAMPLE_ROWS))
    if head and (declared := _DECLARED_SEPARATOR.fullmatch(head[0])):
        separator, head[0] = declared[1], "\n"
    else:
        separator = max(
            usual_separator + _ACCEPTED_SEPARATORS, key=lambda choice: _fit(head, choice, expected)
        )
    with_separator = [line for line in head if separator in line]
    padded = separator != "\t" and all(f"{separator} " in line for line in with_separator)
    for number, cells in _rows(chain(head, lines), source, separator, padded and bool(with_separator)):
        yield number, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in cells]


def write_rows(
    stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]], separator: str
) -> None:
    """Write a table. CSV starts with a byte order mark, without which Excel misreads Japanese."""
    with as_text(stream) as text:
        if separator == ",":
            text.write("\ufeff")
        end = "\r\n" if separator == "," else "\n"
        needs_quotes = re.compile(f'[{separator}"\r\n]').search
        needs_care = re.compile(f"""[{separator}"\r\n]|\0['=+\\-@\t]""").search

        def written(value: Any) -> str:
            if type(value) in (int, float):
                return str(value)
            cell = cell_text(value)
            if _FORMULA.match(cell):
                cell = f"'{cell}"
            return '"{}"'.format(cell.replace('"', '""')) if needs_quotes(cell) else cell

        def written_column(values: Sequence[Any]) -> Iterable[str]:
            kinds = set(map(type, values))
            if kinds <= {int, float}:
                return map(str, values)
            if kinds <= {str, type(None)}:
                cells = [value or "" for value in values]
                if not needs_care("\0".join(["", *cells])):
                    return cells
            return map(written, values)

        text.write(separator.join(map(written, columns)) + end)
        for block in in_columns(rows):
            text.writelines(
                separator.join(row) + end for row in zip(*map(written_column, block), strict=True)
            )


def _fit(head: list[str], separator: str, expected: Expected) -> tuple[bool, bool, int, int]:
    """How well a separator explains the first lines: by an early header, then by rows of one width."""
    rows: list[NumberedRow] = []
    with suppress(InputError):  # the sample may end inside a cell
        rows += (row for row in _rows(head, "", separator, True) if filled(row[1]))
    named = [(number, cells) for number, cells in rows if expected and has_names(cells, expected)]
    header = next((number for number, cells in named if len(cells) > 1), 0)
    widths = [len(cells) for _, cells in rows if len(cells) > 1]
    parts_rows = header or (not named and 2 * len(widths) >= len(rows))
    return bool(named), bool(header), -header, max(map(widths.count, widths), default=0) if parts_rows else 0


def _rows(lines: Iterable[str], source: PathLike, separator: str, padded: bool) -> Iterator[NumberedRow]:
    lines = iter(lines)
    ahead: deque[str] = deque()  # read for a quoted cell that proved not to be one
    taken: list[str] = []

    def following() -> Iterator[str]:
        size = 0
        while line := (ahead.popleft() if ahead else next(lines, "")):
            taken.append(line)
            if (size := size + len(line)) > RECORD_CHARACTERS:
                raise csv.Error
            yield line

    number, width = 1, 2
    while line := (ahead.popleft() if ahead else next(lines, "")):
        cells = line.rstrip("\r\n").split(separator)
        if padded or '"' in line:
            reader = csv.reader(
                chain([line], following()), delimiter=separator, strict=True, skipinitialspace=padded
            )
            try:
                unquoted = next(reader)
            except csv.Error:
                unquoted = None
            if separator == "\t" and (unquoted is None or _are_whole_rows(line, taken, width)):
                # Most programs never quote a tab-separated cell, so these quotes are the text's own.
                ahead.extendleft(reversed(taken))
                taken.clear()
            elif unquoted is None:
                raise InputError(
                    'a cell that starts with " must end with one, have any other " doubled, '
                    f"and keep its row within {RECORD_CHARACTERS:,} characters",
                    source,
                    number,
                )
            else:
                cells = unquoted
        yield number, cells
        number, width = number + 1 + len(taken), max(width, len(cells))
        taken.clear()


def _are_whole_rows(first: str, others: list[str], width: int) -> bool:
    return bool(others) and all(line.count("\t") + 1 == width for line in (first, *others))
