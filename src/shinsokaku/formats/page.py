"""HTML pages that need no other file, and can run nothing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, BinaryIO, TextIO

from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.output import as_text

_HEAD = """<!DOCTYPE html>
<html lang="ja">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shinsokaku</title>
<style>
:root { color-scheme: light dark }
body { font: 1em/1.6 system-ui, sans-serif; margin: 2em auto; max-width: 64em; padding: 0 1em }
.sentence { font-size: 1.25em; margin: 1.6em 0 .4em }
rt { font-size: .6em; padding: 0 .2em }
small, thead { opacity: .7 }
footer { margin-top: 3em }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #8884; padding: .2em .8em; text-align: left; white-space: pre-wrap }
</style>
</head>
<body>
"""


@contextmanager
def page(stream: BinaryIO) -> Iterator[TextIO]:
    """Give the stream to write a page's body to."""
    with as_text(stream) as text:
        text.write(_HEAD)
        yield text
        text.write("</body>\n</html>\n")


def table_markup(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    yield f"<table>\n<thead>{_row('th', columns)}</thead>\n<tbody>\n"
    yield from (f"{_row('td', row)}\n" for row in rows)
    yield "</tbody>\n</table>\n"


def write_rows(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with page(stream) as body:
        body.writelines(table_markup(columns, rows))


def _row(tag: str, cells: Iterable[Any]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell_text(cell))}</{tag}>' for cell in cells)}</tr>"
