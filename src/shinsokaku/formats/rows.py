"""Analyses as flat tables: a row for each argument, behind the user's own cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import Any

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import distinct
from shinsokaku.formats.output import spool
from shinsokaku.formats.passages import Batch
from shinsokaku.results import Argument, Sentence

COLUMNS = (
    *("source", "row", "sentence", "sentence_start"),
    *("argument", "head", "particle", "role", "deep_case", "confidence", "predicate", "voice", "attribute"),
    *("runner_up", "entity", "compound", "start", "end", "particle_start"),
    *("predicate_text", "predicate_start", "predicate_end"),
)
_NO_ARGUMENT = (None,) * (len(COLUMNS) - 4)
_LONGEST_REPEATED = 5_000
"""A longer sentence or cell stands only in its first row, or the table would grow with its square."""

_Entry = tuple[Sentence, dict[str, Any]]


def entries(batch: Batch) -> Iterator[_Entry]:
    """Each sentence with the user's cells."""
    for sentence, passage in zip_longest(*batch):
        yield sentence, (passage.cells if passage else sentence.columns) or {}


def flatten(batches: Iterable[Batch], columns_vary: bool) -> tuple[list[str], Iterator[Sequence[Any]]]:
    """The header and the rows. If `columns_vary`, the sentences wait on disk until all columns are known."""
    groups: Iterator[list[_Entry]] = (list(entries(batch)) for batch in batches)
    own: dict[str, None] = {}
    if columns_vary:
        groups = _spooled(groups, own)
    first = next(groups, [])
    own |= {name: None for _, cells in first for name in cells}
    return distinct([*own, *COLUMNS]), _rows(chain(first, chain.from_iterable(groups)), own)


def _spooled(groups: Iterable[list[_Entry]], names: dict[str, None]) -> Iterator[list[_Entry]]:
    """The same groups, once all have been seen and their columns added to `names`."""

    def noted(group: list[_Entry]) -> list[_Entry]:
        names.update({name: None for _, cells in group for name in cells})
        return group

    with spool(map(noted, groups)) as waiting:
        yield from waiting


def _rows(found: Iterable[_Entry], own: dict[str, None]) -> Iterator[Sequence[Any]]:
    for _, group in groupby(found, lambda entry: (entry[0].source, entry[0].row)):
        user_cells: list[Any] | None = None
        for sentence, cells in group:
            if user_cells is None or sentence.row is None:
                if not cells.keys() <= own.keys():
                    message = "has columns that the first rows lacked; name the format with --from"
                    raise InputError(message, sentence.source)
                user_cells = list(map(cells.get, own))
            text: str | None = sentence.text
            for values in map(_values, sentence.arguments) if sentence.arguments else [_NO_ARGUMENT]:
                yield (*user_cells, sentence.source, sentence.row, text, sentence.start, *values)
                text, *user_cells = map(repeated, (text, *user_cells))


def repeated(cell: Any) -> Any:
    return None if isinstance(cell, str) and len(cell) > _LONGEST_REPEATED else cell


def _values(argument: Argument) -> tuple[Any, ...]:
    predicate = argument.predicate
    return (
        *(argument.text, argument.head, argument.particle, argument.role, argument.deep_case),
        argument.confidence,
        *((predicate.lemma, predicate.voice, predicate.attribute) if predicate else (None,) * 3),
        *(argument.runner_up, argument.entity, argument.compound),
        *(argument.start, argument.end, argument.particle_start),
        *((predicate.text, predicate.start, predicate.end) if predicate else (None,) * 3),
    )
