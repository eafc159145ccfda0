"""Analyses for people to read, on a terminal or as a page: each sentence, then its arguments."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import islice
from typing import Any, BinaryIO

from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.output import as_text
from shinsokaku.formats.page import page, table_markup
from shinsokaku.formats.passages import Batch
from shinsokaku.formats.rows import entries
from shinsokaku.formats.terminal import aligned, printable
from shinsokaku.results import Sentence

_COLUMNS = ("argument", "role", "deep case", "confidence", "predicate", "attribute")
_LONGEST_PHRASE = 16
"""On a terminal, the characters shown of an argument. Its sentence stands above it."""


def write_terminal(stream: BinaryIO, batches: Iterable[Batch]) -> None:
    with as_text(stream) as text:
        for batch in batches:
            tables = [_rows(sentence) for sentence in batch.sentences]
            shortened = [(_shortened(phrase), *rest) for table in tables for phrase, *rest in table]
            lines = aligned([_COLUMNS, *shortened])
            header = next(lines)
            text.write(f"  {header}\n" if shortened else "")
            for sentence, table in zip(batch.sentences, tables, strict=True):
                row = f"row {sentence.row}: " if sentence.row else ""
                text.write(f"\n{row}{printable(sentence.text)}\n")
                text.writelines(f"  {line}\n" for line in islice(lines, len(table)))
            text.write("\n")
            text.flush()
            stream.flush()


def write_page(stream: BinaryIO, batches: Iterable[Batch]) -> None:
    with page(stream) as body:
        source, row, versions = None, None, None
        for batch in batches:
            for sentence, cells in entries(batch):
                if sentence.source != source:
                    body.write(f"<h2>{escape(sentence.source or '')}</h2>\n")
                if cells and (sentence.source, sentence.row) != (source, row):
                    shown = " · ".join(f"{name}: {cell_text(cell)}" for name, cell in cells.items())
                    body.write(f"<p><small>{sentence.row}. {escape(shown)}</small></p>\n")
                source, row, versions = sentence.source, sentence.row, sentence.versions
                body.write(f'<p class="sentence">{"".join(_marked(sentence))}</p>\n')
                if table := _rows(sentence):
                    body.writelines(table_markup(_COLUMNS, table))
        if versions:
            body.write(f"<footer><small>{escape(cell_text(versions))}</small></footer>\n")


def _rows(sentence: Sentence) -> list[Sequence[Any]]:
    """A row for each argument; in a sentence with none, for each predicate that has an attribute."""
    return [
        (
            *(argument.text, argument.role or "?", argument.deep_case, f"{argument.confidence:.2f}"),
            *(
                (argument.predicate.lemma, argument.predicate.attribute)
                if argument.predicate
                else (None, None)
            ),
        )
        for argument in sentence.arguments
    ] or [
        ("", None, None, None, found.lemma, found.attribute)
        for found in sentence.predicates
        if found.attribute
    ]


def _shortened(phrase: str) -> str:
    return phrase if len(phrase) <= _LONGEST_PHRASE else f"…{phrase[1 - _LONGEST_PHRASE :]}"


def _marked(sentence: Sentence) -> Iterator[str]:
    """The sentence's markup, with each particle's role above it."""
    end = 0
    for argument in sorted(sentence.arguments, key=lambda argument: argument.particle_start):
        yield escape(sentence.text[end : argument.particle_start])
        yield f"<ruby><mark>{escape(argument.particle)}</mark><rt>{escape(argument.role or '?')}</rt></ruby>"
        end = argument.particle_start + len(argument.particle)
    yield escape(sentence.text[end:])
