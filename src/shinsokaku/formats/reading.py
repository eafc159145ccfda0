"""From files of any format to the sentences in them."""

import io
import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from shinsokaku.errors import InputError
from shinsokaku.formats import aozora, chunagon, conllu, lattice, tables
from shinsokaku.formats.cells import SAMPLE_ROWS, Expected, cell_text, is_prose
from shinsokaku.formats.decoding import open_previewed, whole_lines
from shinsokaku.formats.limits import RECORD_CHARACTERS, SENTENCE_CHARACTERS
from shinsokaku.formats.names import STANDARD_STREAM, PathLike, format_of, refuse_foreign, source_name
from shinsokaku.formats.passages import Passage
from shinsokaku.syntax.sentences import split, split_stream

READABLE = ("text", "aozora", *tables.READABLE, "chunagon", "cabocha", "knp", "conllu")

TEXT_COLUMNS = ("text", "本文", "sentence", "文", "テキスト", "文章", "例文", "用例", "発話")
"""The columns that are analysed when none is named."""

_BINARY = ("xlsx", "parquet")
_MARKERS = ("_SUCCESS", "_metadata", "_common_metadata")
"""What Spark and Dask leave beside their partitions."""
_PARSERS = {"cabocha": lattice.read_cabocha, "knp": lattice.read_knp, "conllu": conllu.read}
_SIGNS = {
    "cabocha": lattice.CABOCHA_SIGNS,
    "knp": lattice.KNP_SIGNS,
    "conllu": conllu.SIGNS,
    "chunagon": chunagon.SIGNS,
    "jsonl": re.compile(r'\A\{"[^"\n]*": ?.*\}\s*$', re.MULTILINE),
    "aozora": aozora.SIGNS,
}
"""How formats that come as .txt or on standard input are told from plain text."""


@dataclass(frozen=True)
class Reader:
    """How to read. By default a file's name and beginning decide."""

    format: str | None = None
    encoding: str | None = None
    column: str | None = None
    lines: bool = False
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *READABLE):
            raise InputError(f"{self.format} cannot be read; use {', '.join(READABLE)}")

    def files(self, paths: PathLike | Iterable[PathLike], output: Path | None = None) -> list[PathLike]:
        """The paths with each folder replaced by the files under it, in order of name.

        The folder `output` is passed over. A file that may not be read is an error now, before any work.
        """
        files: list[PathLike] = []
        for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
            if os.fspath(path) != STANDARD_STREAM and not Path(path).exists():
                raise InputError("no such file or folder (to analyse a string, use -t)", path)
            files += (
                self._files_under(Path(path), output and output.resolve())
                if os.fspath(path) != STANDARD_STREAM and Path(path).is_dir()
                else [path]
            )
        for file in files:
            if os.fspath(file) != STANDARD_STREAM and not os.access(file, os.R_OK):
                raise InputError("Permission denied" if Path(file).exists() else "is a broken link", file)
        return files

    def read_file(self, path: PathLike) -> Iterator[Passage]:
        """The sentences of a file; of standard input for "-"."""
        source = source_name(path)
        try:
            for passage in self._file_passages(path):
                if len(passage.text) > SENTENCE_CHARACTERS:
                    which = f"a sentence in row {passage.row}" if passage.row else "a sentence"
                    raise InputError(
                        f"{which} is longer than the limit of {SENTENCE_CHARACTERS:,} characters"
                    )
                passage.source = source
                yield passage
        except InputError as error:
            raise InputError(error.message, source, error.line) from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}", source) from None

    def read_string(self, text: str) -> Iterator[Passage]:
        if self.format in _BINARY:
            raise InputError(f"{self.format} can be read from a file only")
        return self._passages(io.StringIO(text, newline=""), self.format or "text", "the text")

    def _files_under(self, folder: Path, output: Path | None) -> list[Path]:
        found = []
        for parent, folders, names in os.walk(folder, onerror=_raise):
            folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
            if output:
                folders[:] = [name for name in folders if Path(parent, name).resolve() != output]
            found += [Path(parent, name) for name in names if not name.startswith((".", "~$", *_MARKERS))]
        for kinds in ([self.format], ["text"], [None]) if self.format else (READABLE,):
            if taken := sorted(path for path in found if format_of(path) in kinds):
                if skipped := sorted(set(found).difference(taken)):
                    message = "%s: files of other kinds were left out (%d, such as %s)"
                    logging.getLogger(__name__).warning(message, folder, len(skipped), skipped[0].name)
                return taken
        raise InputError("has no file of a known kind; name the files, or their format with --from", folder)

    def _file_passages(self, path: PathLike) -> Iterator[Passage]:
        format = self.format or format_of(path)
        if format is None:
            refuse_foreign(path)
        elif format not in READABLE:
            raise InputError(f"{format} cannot be read; save it as .txt, or use --from text to keep its tags")
        if format in _BINARY:
            yield from self._cells(tables.open_table(path, self._likely_columns(), None, format, self.sheet))
            return
        with open_previewed(path, self.encoding) as (beginning, stream):
            if self.format is None and format in (None, "text"):
                signed = (name for name, signs in _SIGNS.items() if signs.search(beginning))
                # Excel saves tab-separated tables as .txt.
                may_be_table = format is None or "\t" in beginning or (self.column or "") in beginning[:1000]
                format = next(signed, "tsv" if self.column and may_be_table else "text")
            yield from self._passages(stream, format or "text", path)

    def _passages(self, stream: TextIO, format: str, source: PathLike) -> Iterator[Passage]:
        if format == "text":
            return (Passage(*sentence) for sentence in split_stream(stream, self.lines, SENTENCE_CHARACTERS))
        lines = whole_lines(stream, source)
        if format == "aozora":
            return aozora.read(lines, self.lines)
        if format in _PARSERS:
            return _PARSERS[format](lines)
        return self._cells(tables.parse_table(lines, source, self._likely_columns(), format))

    def _likely_columns(self) -> Expected:
        return [[self.column] if self.column else [*TEXT_COLUMNS, chunagon.COLUMNS[0]]]

    def _cells(self, table: tables.Table) -> Iterator[Passage]:
        if not table.columns:
            return
        is_concordance = all(map(table.find, chunagon.COLUMNS))
        if self.format == "chunagon" or (
            is_concordance and not (self.column and self.column != chunagon.COLUMNS[1])
        ):
            yield from chunagon.read(table)
            return
        head = list(islice(table, SAMPLE_ROWS))
        column = table.require(self.column) if self.column else _text_column(table, head)
        for row, (number, cells) in enumerate(chain(head, table), 1):
            text = cell_text(cells[column])
            if len(text) > RECORD_CHARACTERS:
                raise InputError(
                    f"the cell is longer than the limit of {RECORD_CHARACTERS:,} characters", None, number
                )
            for start, sentence in split(text, self.lines) or [(0, "")]:
                yield Passage(start, sentence, None, row, cells, column)


def _text_column(table: tables.Table, head: list[tables.Row]) -> str:
    """The column with a usual name, or else the only one with Japanese prose."""
    if named := table.find(*TEXT_COLUMNS):
        return named
    prose = [name for name in table.columns if any(is_prose(cells.get(name)) for _, cells in head)]
    if len(prose) == 1 and not is_prose(prose[0]):  # else the header may be a sentence, and be lost
        return prose[0]
    raise InputError(
        f"name the text's column with --column, or add a header row; the first row has {table.listing()}"
    )


def _raise(error: OSError) -> None:
    raise error
