"""Files of entries: one entry a line, or a table with an `entry` column."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import SAMPLE_ROWS, cell_text, has_names, plain_name
from shinsokaku.formats.decoding import read_lines
from shinsokaku.formats.names import PathLike, format_of, refuse_foreign
from shinsokaku.formats.output import write_lines
from shinsokaku.formats.tables import Table, parse_table, read_table, write_table
from shinsokaku.predicates.notation import Entry, NotationError, parse_entry

ENTRY = ("entry", "エントリ", "エントリー", "文型")
ATTRIBUTE = ("attribute", "attributes", "属性", "意味属性")
_ENGLISH = ("english", "英語")
_BETWEEN_ATTRIBUTES = re.compile(r"[|｜;；\t\r\n]")


class Row(NamedTuple):
    entry: Entry
    line: int
    cells: dict[str, Any]
    """The whole row of a table; for a line of text, the line under `entry`."""
    text: str
    """The entry as the user wrote it."""

    def cell(self, column: str) -> str:
        """The text in a column of this name, in lower case; empty if there is none."""
        return next(
            (plain_name(cell_text(cell)) for name, cell in self.cells.items() if plain_name(name) == column),
            "",
        )


def read_entries(
    path: PathLike, on_fault: Callable[[InputError], None] | None = None, encoding: str | None = None
) -> Iterator[Row]:
    """The entries of a file. A malformed one raises its error, or is handed to `on_fault` and passed over."""
    for line, text, cells, english, attributes in _written(path, encoding):
        try:
            entry = parse_entry(text)
        except NotationError as error:
            fault = NotationError(error.message, path, line, error.text, error.offset)
            if on_fault is None:
                raise fault from None
            on_fault(fault)
            continue
        names = filter(None, map(str.strip, _BETWEEN_ATTRIBUTES.split(attributes)))
        whole = replace(
            entry,
            english=entry.english or " ".join(english.split()),
            attributes=tuple(dict.fromkeys([*entry.attributes, *names])),
        )
        yield Row(whole, line, cells, text)


def write_entries(path: PathLike | None, entries: Iterable[Entry], format: str | None = None) -> None:
    """Write entries as text, or as a table in the format named or in that of the file's extension."""
    format = format or (path and format_of(path)) or "text"
    if format == "text":
        write_lines(path, map(Entry.line, entries))
    else:
        rows = ((str(entry), " | ".join(entry.attributes)) for entry in entries)
        write_table(path, ["entry", "attribute"], rows, format)


_Written = tuple[int, str, dict[str, Any], str, str]
"""A line's number, its entry, its cells, and any English and attributes beside the entry."""


def _written(path: PathLike, encoding: str | None) -> Iterator[_Written]:
    refuse_foreign(path)
    format = format_of(path)
    if format in ("xlsx", "jsonl", "parquet"):
        return _of_table(read_table(path, [ENTRY], encoding=encoding))
    lines = read_lines(path, encoding)
    head = list(islice(lines, SAMPLE_ROWS))
    has_header = any(has_names(re.split('[,\t;|"]', line), [ENTRY]) for line in head)
    if has_header or (format == "csv" and "," in "".join(head)):
        return _of_table(parse_table(chain(head, lines), path, [ENTRY], format))
    return _of_lines(chain(head, lines))


def _of_table(table: Table) -> Iterator[_Written]:
    columns = table.require(*ENTRY), table.find(*_ENGLISH), table.find(*ATTRIBUTE)
    for line, cells in table:
        text, english, attributes = (cell_text(cells[column]) if column else "" for column in columns)
        yield line, text.strip(), cells, english, attributes


def _of_lines(lines: Iterable[str]) -> Iterator[_Written]:
    """A line that starts with an arrow continues the entry above it. Attributes may follow a tab."""
    start, held = 0, ""
    for number, line in enumerate(chain(map(str.strip, lines), [""]), 1):
        if held and line.startswith(("=>", "＝＞", "⇒")):
            held += f" {line}"
            continue
        if held:
            text, _, attributes = re.sub(r"\s*(=>|＝＞|⇒)\s*", r" \1 ", held).partition("\t")
            yield start, text.strip(), {"entry": text.strip()}, "", attributes
        start, held = number, "" if line.startswith(("#", "＃")) else line
