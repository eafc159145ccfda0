"""What an attribute model is."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from shinsokaku.arrays import Floats
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates.notation import Entry


class Ranking(NamedTuple):
    probabilities: Floats  # [attributes]
    explain: Callable[[int], list[str]]
    """The evidence for an attribute, by its index."""


class AttributeModel(Protocol):
    attributes: list[str]
    stored: ModelFile

    def rank(self, entries: Sequence[Entry]) -> Iterator[Ranking]:
        """One ranking for each entry, in order."""
        ...
