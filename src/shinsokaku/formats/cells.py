"""Cells and headers, whatever the table's format."""

import datetime
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from statistics import median_low
from typing import Any

import msgspec

Expected = Sequence[Collection[str]]
"""For each column that is needed, the names that it may have."""

NumberedRow = tuple[int, Sequence[Any]]

SAMPLE_ROWS = 200
"""The header is looked for in this many rows."""

_MOST_TITLES = 10
_BLOCK_ROWS = 256
_HIRAGANA = re.compile("[ぁ-ゖ]")


def cell_text(value: Any) -> str:
    """A cell as text: empty for None, JSON for a list or an object."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, bool | list | tuple | dict):
        return msgspec.json.encode(value, enc_hook=str).decode()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_prose(value: Any) -> bool:
    """Whether a cell may hold Japanese sentences, as a code or a name would not."""
    return bool(_HIRAGANA.search(cell_text(value)))


def filled(cells: Iterable[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def plain_name(name: str) -> str:
    """A column's name without regard to case, width or spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("\ufeff", "").split())


def has_names(cells: Iterable[Any], expected: Expected) -> bool:
    present = {plain_name(cell) for cell in cells if isinstance(cell, str)}
    return all(any(plain_name(name) in present for name in names) for names in expected)


def header_index(rows: Sequence[Sequence[Any]], expected: Expected) -> int:
    """Which of a table's first rows is its header: the first with the expected names that is no title."""
    named = [index for index, row in enumerate(rows) if has_names(row, expected) and filled(row)]
    if named:
        return next((index for index in named if filled(rows[index]) > 1), named[0])
    usual = median_low(map(filled, rows[-len(rows) // 2 :]))
    return next((index for index, row in enumerate(rows[:_MOST_TITLES]) if 2 * filled(row) > usual), 0)


def in_columns(rows: Iterable[Sequence[Any]]) -> Iterator[list[tuple[Any, ...]]]:
    """Blocks of rows, each as its columns. The rows before an error are given too."""
    remaining = iter(rows)
    while True:
        block: list[Sequence[Any]] = []
        try:
            block += islice(remaining, _BLOCK_ROWS)
        finally:
            if block:
                yield list(zip(*block, strict=True))
        if not block:
            return


def distinct(names: Iterable[str]) -> list[str]:
    """Names for columns, none empty and no two alike.

    >>> distinct(["id", "", "id"])
    ['id', 'column_2', 'id_2']
    """
    counts: dict[str, int] = {}
    for position, name in enumerate(names, 1):
        name = unique = name or f"column_{position}"
        while unique in counts:
            counts[name] += 1
            unique = f"{name}_{counts[name]}"
        counts[unique] = 1
    return list(counts)
