"""Reading Excel workbooks."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, zip_longest
from typing import IO, Any

import openpyxl
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula

from shinsokaku.errors import InputError
from shinsokaku.formats import limits
from shinsokaku.formats.cells import (
    SAMPLE_ROWS,
    Expected,
    NumberedRow,
    cell_text,
    filled,
    has_names,
    header_index,
    is_prose,
    plain_name,
)
from shinsokaku.formats.decoding import open_seekable
from shinsokaku.formats.names import PathLike, source_name

# A workbook spells the characters that XML lacks as _x000B_, and so the _ that starts such a spelling too.
_SPELT = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)


def read_rows(path: PathLike, expected: Expected, title: str | None = None) -> list[NumberedRow]:
    """The rows of the named sheet; else of the one with the expected columns; else of the first."""
    with open_seekable(path) as file, warnings.catch_warnings(action="ignore"):
        try:
            _check_size(file, path)
            with closing(openpyxl.load_workbook(file, read_only=True)) as book:
                sheet = _named_sheet(book, path, title) if title else _likely_sheet(book, path, expected)
                rows = list(_rows(sheet, path))
            if any(_may_be_formula(cell) for _, cells in rows for cell in cells):
                with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                    _put_results(book[sheet.title], dict(rows))
            return [(number, list(map(_unspelt, cells))) for number, cells in rows if filled(cells)]
        except InputError:
            raise
        except Exception as error:  # openpyxl raises all kinds
            raise InputError(f"is no readable xlsx workbook ({error})", path) from None


def _check_size(file: IO[bytes], path: PathLike) -> None:
    with zipfile.ZipFile(file) as archive:  # which never unpacks more of a member than its stated size
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_BYTES // 10**6:,} MB"
            raise InputError(f"unpacks to more than the limit of {limit}; save it as CSV", path)


def _named_sheet(book: Any, path: PathLike, title: str) -> Any:
    for sheet in book.worksheets:
        if plain_name(sheet.title) == plain_name(title):
            return sheet
    raise InputError(f"has no sheet named {title}; its sheets are {', '.join(book.sheetnames)}", path)


def _likely_sheet(book: Any, path: PathLike, expected: Expected) -> Any:
    heads = {
        sheet: head
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
        and (head := [cells for _, cells in islice(_rows(sheet, path), SAMPLE_ROWS)])
    }

    def having(columns: Expected) -> list[Any]:
        return [sheet for sheet in heads if columns and any(has_names(row, columns) for row in heads[sheet])]

    fitting = having(expected)
    if heads and not fitting:
        first, head = next(iter(heads.items()))
        header, *rows = head[header_index(head, ()) :]
        prose = [name for name, *cells in zip_longest(header, *rows) if any(map(is_prose, cells))]
        alike = having([list(map(cell_text, filter(None, prose)))])
        fitting = [sheet for sheet in heads if sheet in alike or heads[sheet][0] == head[0]]
        if len(fitting) == 1 < len(heads):
            message = "%s: only the sheet %s was read; name another with --sheet"
            logging.getLogger(__name__).warning(message, source_name(path), first.title)
    if len(fitting) > 1:
        titles = ", ".join(sheet.title for sheet in fitting)
        raise InputError(
            f"has several sheets with these columns ({titles}); keep one, or name it with --sheet", path
        )
    return (fitting or book.worksheets)[0]


def _may_be_formula(cell: Any) -> bool:
    return isinstance(cell, ArrayFormula | DataTableFormula) or (isinstance(cell, str) and cell[:1] == "=")


def _put_results(sheet: Any, rows: dict[int, list[Any]]) -> None:
    """Replace each formula by its stored result. One that was never calculated stays as it was typed."""
    sheet.reset_dimensions()
    for number, results in enumerate(sheet.iter_rows(), 1):
        for place, cell in enumerate(rows.get(number, ())):
            if _may_be_formula(cell):
                is_calculated = results[place].value is not None or results[place].data_type != "n"
                rows[number][place] = results[place].value if is_calculated else getattr(cell, "text", cell)


def _rows(sheet: Any, path: PathLike) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    count = 0
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        count += len(cells)
        if number > limits.SHEET_ROWS or count > limits.WORKBOOK_CELLS:
            limit = f"{limits.SHEET_ROWS:,} rows or {limits.WORKBOOK_CELLS:,} cells"
            raise InputError(f"is larger than the limit of {limit}; save it as CSV", path)
        if filled(cells):
            yield number, list(cells)


def _unspelt(cell: Any) -> Any:
    return _SPELT.sub(lambda spelt: chr(int(spelt[1], 16)), cell) if isinstance(cell, str) else cell
