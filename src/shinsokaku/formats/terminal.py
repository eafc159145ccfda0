"""Tables for people to read, aligned for wide characters."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.output import as_text

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
_MEASURED_ROWS = 1000
_WIDEST_COLUMN = 60
"""A wider cell is shown whole, and pushes the rest of its own row aside."""


def printable(value: Any) -> str:
    """A cell on one line, with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", cell_text(value))


def width(text: str) -> int:
    """The columns that a text takes on a terminal."""
    return sum(map(_character_width, text))


def aligned(rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Each row as a line, in columns as wide as the first rows need. Numbers stand to the right."""
    rows = iter(rows)
    head = list(islice(rows, _MEASURED_ROWS))
    widths = [
        min(max(width(printable(cell)) for cell in column), _WIDEST_COLUMN)
        for column in zip(*head, strict=True)
    ]
    for row in chain(head, rows):
        yield "  ".join(map(_padded, row, widths)).rstrip(" ")


def write_rows(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with as_text(stream) as text:
        text.writelines(f"{line}\n" for line in aligned(chain([columns], rows)))


def _padded(cell: Any, column_width: int) -> str:
    text = printable(cell)
    padding = " " * (column_width - width(text))
    return padding + text if type(cell) in (int, float) else text + padding


@functools.cache
def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
