"""A stretch of a corpus as columns with one value for each argument."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, Protocol

import numpy as np

from shinsokaku.arrays import Ints, bounds_of, owners
from shinsokaku.formats.cells import cell_text
from shinsokaku.queries.coded import Coded
from shinsokaku.results import Sentence

Field = tuple[str, ...]
"""The path to a value in a stored sentence. A sentence's own values count for each of its arguments."""

WORDS: dict[str, Field] = {
    **{
        name: ("arguments", name) for name in ("particle", "role", "deep_case", "head", "runner_up", "entity")
    },
    "predicate": ("arguments", "predicate", "lemma"),
    **{name: ("arguments", "predicate", name) for name in ("voice", "attribute")},
    "source": ("source",),
}
FIELDS: dict[str, Field] = {
    **WORDS,
    **{name: ("arguments", name) for name in ("confidence", "start", "end", "particle_start")},
    **{f"predicate_{name}": ("arguments", "predicate", name) for name in ("start", "end")},
    "row": ("row",),
    "sentence": ("text",),
}
"""By their names in flat tables."""


class Columns(Protocol):
    def load(self, fields: Iterable[Field]) -> None:
        """Say which fields will be needed, since they are read faster together."""

    def coded(self, field: Field) -> Coded:
        """Every argument's value."""

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        """The values of some arguments."""

    def bounds(self) -> Ints:
        """The first argument of each sentence, and last the number of arguments."""


class Part(Protocol):
    sentences: int
    user_columns: list[str]

    def open(self) -> Columns:
        """Columns for one thread, which are kept only as long as the result is."""


class HeldPart:
    """Sentences in memory."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = len(sentences)
        self.user_columns = list({name: None for sentence in sentences for name in sentence.columns or ()})
        self._bounds = bounds_of([len(found.arguments) for found in sentences])
        self._sentence = owners(self._bounds)
        self._columns: dict[Field, Coded] = {
            ("columns", name): self._spread([(sentence.columns or {}).get(name) for sentence in sentences])
            for name in self.user_columns
        }
        arguments = [argument for sentence in sentences for argument in sentence.arguments]
        for field in FIELDS.values():
            if field[0] == "arguments":
                self._columns[field] = Coded.of(reduce(_attributes, field[1:], arguments))
            else:
                self._columns[field] = self._spread(_attributes(sentences, field[0]))

    def open(self) -> Columns:
        return self

    def load(self, fields: Iterable[Field]) -> None:
        pass

    def coded(self, field: Field) -> Coded:
        return self._columns.get(field) or Coded.of([None]).take(np.zeros_like(self._sentence))

    def cells(self, field: Field, rows: Ints) -> list[Any]:
        return self.coded(field).at(rows)

    def bounds(self) -> Ints:
        return self._bounds

    def _spread(self, values: list[Any]) -> Coded:
        return Coded.of(list(map(countable, values))).take(self._sentence)


def _attributes(items: Sequence[Any], name: str) -> list[Any]:
    return [item and getattr(item, name) for item in items]


def countable(cell: Any) -> Any:
    """A user's cell as something to count by: None for NaN, and text for a list or an object."""
    return (
        cell_text(cell) if isinstance(cell, list | tuple | dict | bytes) else cell if cell == cell else None
    )
