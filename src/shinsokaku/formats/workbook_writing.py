"""Writing Excel workbooks."""

import datetime
import shutil
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from shinsokaku.errors import InputError
from shinsokaku.formats import limits
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.output import needing_temporary_room

_EXACT_NUMBERS = 10**15
"""Excel rounds a number of more digits."""
_FIRST_YEAR = 1901
"""Excel has no date before 1900, and miscounts that year's days."""
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd h:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "h:mm:ss",
}
_CREATED = datetime.datetime(1980, 1, 1)
"""No time stamp, so that the same table is the same bytes."""


def write_rows(
    stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]], note: str | None = None
) -> None:
    """Write one sheet, in which no text becomes a formula. `note` goes in the workbook's properties."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "book.xlsx")
        with needing_temporary_room():
            book = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
            book.set_properties({"author": "Shinsokaku", "comments": note or "", "created": _CREATED})
            _fill(book, chain([columns], rows))
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None
        with path.open("rb") as whole:
            shutil.copyfileobj(whole, stream)


def _fill(book: Any, rows: Iterable[Sequence[Any]]) -> None:
    sheet = book.add_worksheet("shinsokaku")
    sheet.freeze_panes(1, 0)
    quoted = book.add_format({"quote_prefix": True})  # which stays text when the cell is edited
    times = {kind: book.add_format({"num_format": shown}) for kind, shown in _TIME_FORMATS.items()}
    for row, cells in enumerate(rows):
        if row >= limits.SHEET_ROWS or len(cells) > limits.SHEET_COLUMNS:
            size = f"{limits.SHEET_ROWS:,} rows of {limits.SHEET_COLUMNS:,} columns"
            raise InputError(f"Excel holds no more than {size}; write .csv or .parquet")
        for column, value in enumerate(cells):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float) and abs(value) < _EXACT_NUMBERS:
                sheet.write_number(row, column, value)
            elif type(value) in times and _is_excel_time(value):
                sheet.write_datetime(row, column, value, times[type(value)])
            elif text := cell_text(value):
                if len(text) > limits.CELL_CHARACTERS:
                    limit = f"Excel's {limits.CELL_CHARACTERS:,} characters; write .jsonl or .parquet"
                    raise InputError(f"row {row + 1:,} has a cell longer than {limit}")
                sheet.write_string(row, column, text, quoted if text[0] == "=" else None)


def _is_excel_time(value: Any) -> bool:
    return getattr(value, "tzinfo", None) is None and getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR
