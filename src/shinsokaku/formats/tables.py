"""Tables in any format, as people really save them."""

import importlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from shinsokaku.errors import InputError
from shinsokaku.formats import delimited, jsonl
from shinsokaku.formats.cells import (
    SAMPLE_ROWS,
    Expected,
    NumberedRow,
    cell_text,
    distinct,
    filled,
    header_index,
    is_blank,
    plain_name,
)
from shinsokaku.formats.decoding import read_lines
from shinsokaku.formats.names import PathLike, format_of, refuse_foreign
from shinsokaku.formats.output import open_output, output_format

Row = tuple[int, dict[str, Any]]

READABLE = ("csv", "tsv", "xlsx", "jsonl", "parquet")
WRITABLE = ("table", *READABLE, "html")

_WRITERS = {"table": "terminal", "xlsx": "workbook_writing", "parquet": "parquet", "html": "page"}


class Table:
    """A table being read. Iterating gives, once, the line or number and the cells of each filled row.

    CSV and TSV cells are text; the other formats keep their types, with None for an empty cell.
    In JSON Lines `columns` grows when a late row brings a new key.
    """

    def __init__(self, source: PathLike, columns: list[str], rows: Iterator[Row]) -> None:
        self.source = source
        self.columns = columns
        self._rows = rows

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def find(self, *names: str) -> str | None:
        """The column with the first of these names to be found, whatever its case, width and spaces."""
        plain = {plain_name(column): column for column in reversed(self.columns)}
        found = (name if name in self.columns else plain.get(plain_name(name)) for name in names)
        return next(filter(None, found), None)

    def require(self, *names: str) -> str:
        """As `find`, with an error that names the columns found."""
        if column := self.find(*names):
            return column
        found = f"its columns are {self.listing()}" if self.columns else "it is empty"
        raise InputError(f"has no column named {' or '.join(names)}; {found}", self.source)

    def listing(self) -> str:
        """The columns' names for a message."""
        shown = ", ".join(" ".join(column.split())[:40] for column in self.columns[:30])
        return f"{shown}, …" if len(self.columns) > 30 else shown


def read_table(
    path: PathLike, expected: Expected = (), *, encoding: str | None = None, format: str | None = None
) -> Table:
    """Open a CSV, TSV, xlsx, JSON Lines or Parquet file; any other name is taken for delimited text.

    `expected` lists the accepted names of each needed column. They find the header under title rows.
    """
    if format is None:
        refuse_foreign(path)
    table = open_table(path, expected, encoding, format or format_of(path))
    for names in expected:
        table.require(*names)
    return table


def open_table(
    path: PathLike, likely: Expected, encoding: str | None, format: str | None, sheet: str | None = None
) -> Table:
    """As `read_table`, but the columns may be missing, and a workbook's sheet may be named."""
    if format == "xlsx":
        from shinsokaku.formats import workbook

        return _under_header(path, workbook.read_rows(path, likely, sheet), (), likely, None)
    if format == "parquet":
        from shinsokaku.formats import parquet

        rows = parquet.read_rows(path)
        columns = distinct(next(rows))
        shared = {name: cell for name, cell in parquet.partition_cells(path).items() if name not in columns}
        cells = (dict(zip(columns, row, strict=True), **shared) for row in rows)
        return Table(path, [*columns, *shared], enumerate(cells, 1))
    return parse_table(read_lines(path, encoding), path, likely, format)


def parse_table(lines: Iterable[str], source: PathLike, likely: Expected, format: str | None) -> Table:
    """The table in the lines of a JSON Lines, CSV or TSV file."""
    if format == "jsonl":
        return _of_objects(source, jsonl.read_objects(lines, source, dict[str, Any]))
    rows = delimited.read_rows(lines, source, likely, "," if format == "csv" else "\t")
    rows = (row for row in rows if "".join(row[1]).strip())
    return _under_header(source, list(islice(rows, SAMPLE_ROWS)), rows, likely, "")


def write_table(
    path: PathLike | None, columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str | None = None
) -> None:
    """Write a table to a file, or to standard output for None. No text in it becomes a formula or markup.

    The format is the one named; else the extension's; else a readable table on a terminal, and TSV elsewhere.
    """
    format = format or output_format(path, "tsv")
    if format not in WRITABLE:
        raise InputError(f"a table cannot be written as {format}; use {', '.join(WRITABLE)}")
    with open_output(path, format) as stream:
        if format in delimited.SEPARATORS:
            delimited.write_rows(stream, columns, rows, delimited.SEPARATORS[format])
        elif format == "jsonl":
            jsonl.write_objects(stream, ([dict(zip(columns, row, strict=True))] for row in rows))
        else:  # imported only now, since XlsxWriter and pyarrow are slow to load
            importlib.import_module(f"{__package__}.{_WRITERS[format]}").write_rows(stream, columns, rows)


def _under_header(
    source: PathLike, head: list[NumberedRow], rest: Iterable[NumberedRow], likely: Expected, empty: Any
) -> Table:
    """The table whose first rows are `head`. Margins that are empty in these are no columns."""
    if not head:
        return Table(source, [], iter(()))
    head = head[header_index([cells for _, cells in head[:SAMPLE_ROWS]], likely) :]
    header = [cell_text(cell).strip() for cell in head[0][1]]
    used = {place for _, cells in head for place, cell in enumerate(cells) if not is_blank(cell)}
    first, end = min(used), max(used) + 1
    if empty is not None:  # in delimited text, a cell beyond the header is a stray separator's work
        end = min(end, len(header))
    columns = distinct((header + [""] * end)[first:end])

    def named() -> Iterator[Row]:
        for number, cells in chain(head[1:], rest):
            if first or len(cells) != end:
                if filled(cells[:first]) or filled(cells[end:]):
                    message = f"the row has more cells than the header's {len(columns)}"
                    raise InputError(
                        f"{message}; name every column, and quote any separator in a cell", source, number
                    )
                cells = [*cells, *[empty] * (end - len(cells))][first:end]
            yield number, dict(zip(columns, cells, strict=True))

    return Table(source, columns, named())


def _of_objects(source: PathLike, objects: Iterator[Row]) -> Table:
    head = list(islice(objects, SAMPLE_ROWS))
    blank = {key: None for _, cells in head for key in cells}
    columns = list(blank)

    def whole() -> Iterator[Row]:
        for number, cells in chain(head, objects):
            cells = blank | cells
            if len(cells) > len(columns):
                blank.update(dict.fromkeys(cells))
                columns[:] = blank
            yield number, cells

    return Table(source, columns, whole())
