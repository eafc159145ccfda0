"""What a deep-case model is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from shinsokaku.arrays import Bools, Floats, softmax
from shinsokaku.roles import Label
from shinsokaku.syntax.markers import Markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given, Parse


@dataclass(frozen=True)
class Reading:
    """A model's view of a batch. It may leave out markers that it knows nothing of."""

    parse: Parse
    markers: Markers
    probabilities: Floats  # [markers, labels]
    compound: Bools  # [markers], whether it starts the compound particle that it could

    @classmethod
    def of_scores(cls, markers: Markers, parse: Parse, scores: Floats) -> "Reading":
        """From a network's [markers, labels + 1]; the last score is for being a compound."""
        return cls(parse, markers, softmax(scores[:, :-1]), scores[:, -1] > 0)


class CaseModel(Protocol):
    @property
    def labels(self) -> Sequence[Label]:
        """The classes, in the order of the probabilities. One with the code NON yields no argument."""

    @property
    def name(self) -> str:
        """Its kind and fingerprint: equal names give equal results."""

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        """Parse and label a batch that holds at least one token."""
        ...
