"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell

from shinsokaku.errors import InputError
from shinsokaku.formats import limits
from shinsokaku.formats.cells import SAMPLE_ROWS, Expected, NumberedRow, cell_text, filled, has_names
from shinsokaku.formats.decoding import open_seekable
from shinsokaku.formats.names import PathLike

# A workbook spells the characters that XML lacks as _x000B_, and so the _ that starts such a spelling too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_SPELT = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_EXACT_NUMBERS = 10**15
"""Excel rounds a number of more digits."""


def read_rows(path: PathLike, expected: Expected) -> list[NumberedRow]:
    """The rows of the one visible sheet that has the expected columns; failing that, of the first."""
    with open_seekable(path) as file, warnings.catch_warnings(action="ignore"):
        try:
            _check_size(file, path)
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                return list(_rows(_sheet(book, path, expected), path))
        except InputError:
            raise
        except Exception as error:  # openpyxl raises all kinds
            raise InputError(f"is no readable xlsx workbook ({error})", path) from None


def write_rows(
    stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]], note: str | None = None
) -> None:
    """Write one sheet, in which no text becomes a formula. `note` goes in the workbook's properties."""
    book = openpyxl.Workbook(write_only=True)
    book.properties.creator, book.properties.description = "Shinsokaku", note
    sheet = book.create_sheet("shinsokaku")
    sheet.freeze_panes = "A2"
    try:
        for number, row in enumerate(chain([columns], rows), 1):
            if number > limits.SHEET_ROWS or len(row) > limits.SHEET_COLUMNS:
                size = f"{limits.SHEET_ROWS:,} rows of {limits.SHEET_COLUMNS:,} columns"
                raise InputError(f"Excel holds no more than {size}; write .csv or .parquet")
            sheet.append([_cell(sheet, value, number) for value in row])
    finally:
        sheet.close()
    book.save(stream)


def _check_size(file: IO[bytes], path: PathLike) -> None:
    with zipfile.ZipFile(file) as archive:  # which never unpacks more of a member than its stated size
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_BYTES // 10**6:,} MB"
            raise InputError(f"unpacks to more than the limit of {limit}; save it as CSV", path)


def _sheet(book: Any, path: PathLike, expected: Expected) -> Any:
    heads = {
        sheet: [cells for _, cells in islice(_rows(sheet, path), SAMPLE_ROWS)]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    used = [sheet for sheet, head in heads.items() if head]
    fitting = [sheet for sheet in used if expected and any(has_names(row, expected) for row in heads[sheet])]
    if len(fitting) > 1:
        titles = ", ".join(sheet.title for sheet in fitting)
        raise InputError(f"has several sheets with these columns ({titles}); save each as a file", path)
    return (fitting or used or book.worksheets)[0]


def _rows(sheet: Any, path: PathLike) -> Iterator[NumberedRow]:
    sheet.reset_dimensions()  # many programs state them wrongly
    count = 0
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        count += len(cells)
        if number > limits.SHEET_ROWS or count > limits.WORKBOOK_CELLS:
            limit = f"{limits.SHEET_ROWS:,} rows or {limits.WORKBOOK_CELLS:,} cells"
            raise InputError(f"is larger than the limit of {limit}; save it as CSV", path)
        if filled(cells):
            yield number, [_SPELT.sub(_character, cell) if isinstance(cell, str) else cell for cell in cells]


def _character(spelt: re.Match[str]) -> str:
    return chr(int(spelt[1], 16))


def _cell(sheet: Any, value: Any, row: int) -> Any:
    if value is None or value == "":
        return None
    if isinstance(value, int | float) and abs(value) < _EXACT_NUMBERS:
        return value
    if hasattr(value, "isoformat") and getattr(value, "tzinfo", None) is None:
        return value
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
    if len(text) > limits.CELL_CHARACTERS:
        limit = f"{limits.CELL_CHARACTERS:,} characters"
        raise InputError(f"row {row:,} has a cell longer than Excel's {limit}; write .jsonl or .parquet")
    if text[0] not in "=#":  # openpyxl takes these for formulas and errors
        return text
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    cell.quotePrefix = True
    return cell
