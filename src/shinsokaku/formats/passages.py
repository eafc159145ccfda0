"""What readers give, and what writers of analyses take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from shinsokaku.results import Sentence
from shinsokaku.syntax.trees import Tree


class Passage(Struct, gc=False):
    """A sentence that is yet to be analysed, with all that its file says of it."""

    start: int
    text: str
    source: str | None = None
    row: int | None = None
    cells: dict[str, Any] | None = None
    """Its whole row."""
    column: str | None = None
    """The cell that it is from."""
    key: tuple[int, int] | None = None
    """The span of the word that a concordance was made for."""
    tree: Tree | None = None
    conllu: str | None = None
    """Its lines in a CoNLL-U file."""

    @property
    def other_cells(self) -> dict[str, Any] | None:
        return self.cells and {name: cell for name, cell in self.cells.items() if name != self.column}


class Batch(NamedTuple):
    sentences: Sequence[Sentence]
    passages: Sequence[Passage] = ()
    """What each sentence was read from, where a writer is to give that back."""
