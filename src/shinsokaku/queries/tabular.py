"""What the results of all queries can do."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from shinsokaku.formats.names import PathLike
from shinsokaku.formats.output import output_format, write_lines
from shinsokaku.formats.tables import write_table

LANGUAGES = ("en", "ja")

Rows = tuple[list[str], Iterable[Sequence[Any]]]


class Tabular:
    """A result that is a table. A language names roles and deep cases in it; None leaves them as stored."""

    __slots__ = ()

    def table(self, language: str | None = None) -> Rows:
        """The header and the rows."""
        raise NotImplementedError

    def lines(self, language: str | None = None) -> Iterator[str]:
        """The result for people to read."""
        raise NotImplementedError

    def write(self, path: PathLike | None, format: str | None = None, language: str | None = None) -> None:
        """Write in any table format, to a file or to standard output for None."""
        format = format or output_format(path, "tsv")
        if format == "table":
            write_lines(path, self.lines(language))
        else:
            write_table(path, *self.table(language), format)
