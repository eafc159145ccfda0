"""The default attribute model: kernel regression, nearest entries, a network and votes, weighed together."""

import functools
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from shinsokaku.arrays import Floats, softmax
from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.predicates.description import Description, describe
from shinsokaku.predicates.kernel import SIDES, Memory, Similarities
from shinsokaku.predicates.model import Ranking
from shinsokaku.predicates.network import VOTES, Network, Votes
from shinsokaku.predicates.notation import Entry

KIND = "attributes"
SHIPPED = DATA / "attributes.safetensors"
SIGNALS = ("network", "prior", *VOTES, "kernel", "kernel's root", "nearest entry", "nearest slots")
"""What is known of each attribute for an entry. A score is a weighted sum of them."""
_BATCH = 256


class DefaultModel:
    """Its known entries are sorted by attribute. It keeps their vectors' rows, and no noun's text."""

    def __init__(self, stored: ModelFile) -> None:
        self.stored = stored
        self.attributes: list[str] = stored.settings["attributes"]
        self._known = Description(
            *(stored.arrays[f"known/{name}"].astype(np.int64) for name in Description._fields)
        )
        labels = stored.arrays["known/labels"].astype(np.int64)
        self._bounds = labels.searchsorted(np.arange(len(self.attributes) + 1))  # [attributes + 1]
        self.prior = np.log1p(np.diff(self._bounds), dtype=np.float32)
        self.network = Network(stored.arrays)
        self.votes = Votes(self._known, labels)

    @functools.cached_property
    def _memory(self) -> Memory:
        return Memory(self._known)

    @functools.cached_property
    def _coefficients(self) -> dict[str, Floats]:  # by side, [known entries, attributes]
        arrays = self.stored.arrays
        return {
            side: arrays[f"kernel/{side}"] * arrays[f"kernel/{side} step"]
            for side in SIDES
            if f"kernel/{side}" in arrays
        }

    @functools.cached_property
    def _patterns(self) -> list[str]:
        return zlib.decompress(self.stored.arrays["known/patterns"].tobytes()).decode().split("\n")

    def rank(self, entries: Sequence[Entry]) -> Iterator[Ranking]:
        for start in range(0, len(entries), _BATCH):
            queries = describe(entries[start : start + _BATCH])
            sides = np.logical_and(queries.english.sum(1), "english" in self._coefficients)
            rankings: dict[int, Ranking] = {}
            for side in set(sides.tolist()):
                rows = np.flatnonzero(sides == side)
                signals, overall = self.signals(queries.take(rows), SIDES[side])
                probabilities = softmax(
                    signals @ np.array(self.stored.settings["weights"][SIDES[side]], np.float32)
                )
                for at, row in enumerate(rows.tolist()):
                    rankings[row] = Ranking(
                        probabilities[at], functools.partial(self._explain, signals[at], overall[at])
                    )
            yield from map(rankings.__getitem__, range(len(sides)))

    def signals(self, queries: Description, side: str) -> tuple[Floats, list[Floats]]:
        """The signals, [queries, attributes, SIGNALS], and each query's similarity to each known entry."""
        compared = self._memory.compare(queries, side == "english")
        fitted = np.array(list(map(Similarities.kernel, compared))) @ self._coefficients[side]
        overall = list(map(Similarities.overall, compared))
        scores = self.network.scores(
            self.network.of_heads(queries.head), queries.nouns[:, :, 0], queries.frame
        )
        signals = [
            scores,
            np.broadcast_to(self.prior, scores.shape),
            *self.votes.cast(queries, len(self.attributes)),
            fitted,
            np.sqrt(fitted.clip(0) + 0.02),
            self._nearest(overall),
            self._nearest([similarities.slots for similarities in compared]),
        ]
        return np.stack(signals, -1, dtype=np.float32), overall

    def _nearest(self, similarities: list[Floats]) -> Floats:  # [queries, attributes]
        return np.array([np.maximum.reduceat(row, self._bounds[:-1]) for row in similarities])

    def _explain(self, signals: Floats, overall: Floats, attribute: int) -> list[str]:
        first, end = self._bounds[attribute : attribute + 2].tolist()
        nearest = first + int(overall[first:end].argmax())
        evidence = [f"like {self._patterns[nearest]} (similarity {overall[nearest]:.2f})"]
        same_word, same_reading, same_slots, same_noun = signals[attribute, 2 : 2 + len(VOTES)].tolist()
        if same_word or same_reading:
            shared = ["these slots"] * int(same_slots) + ["such a noun"] * int(same_noun)
            detail = f", with {' and '.join(shared)}" if shared else ""
            evidence.append(
                f"known for {'this predicate' if same_word else 'a predicate read the same way'}{detail}"
            )
        return evidence


@functools.cache
def shipped_model() -> DefaultModel:
    return DefaultModel(ModelFile.load(SHIPPED, KIND))
