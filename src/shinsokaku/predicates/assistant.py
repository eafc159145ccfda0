"""The lexicographer's assistant: a model's ranking, sifted by the conditions."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from msgspec import Struct

from shinsokaku.arrays import Bools, string_keys
from shinsokaku.errors import InputError
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates import default, tree
from shinsokaku.predicates.conditions import SHIPPED, Conditions, read_conditions
from shinsokaku.predicates.model import AttributeModel, Ranking
from shinsokaku.predicates.notation import Entry, parse_entry, plain_attribute
from shinsokaku.predicates.words import unfolded

_BATCH = 1024
_DOUBTFUL, _BETTER = 0.02, 0.5
"""A stored attribute looks wrong below the first probability, if another is above the second."""


class Suggestion(Struct, frozen=True):
    attribute: str
    probability: float
    evidence: list[str]


class Rejection(Struct, frozen=True):
    """An attribute that would have been suggested, and the condition that the entry breaks."""

    attribute: str
    rule: str
    probability: float


class Advice(Struct, frozen=True):
    entry: str
    suggestions: list[Suggestion]
    rejected: list[Rejection]


class Finding(Struct, frozen=True):
    """A fault in a stored attribute."""

    attribute: str
    problem: str
    """missing, unknown, breaks a rule or looks wrong."""
    detail: str
    suggestion: str | None


def model_of(stored: ModelFile) -> AttributeModel:
    return tree.TreeModel(stored) if stored.kind == tree.KIND else default.DefaultModel(stored)


def load_model(path: str | os.PathLike[str] | None = None) -> AttributeModel:
    """A model that `dictionary train` made, or the shipped one."""
    return model_of(ModelFile.load(path, default.KIND, tree.KIND)) if path else default.shipped_model()


class Assistant:
    """Suggests and checks attributes. Without arguments it uses the shipped model and conditions.

    >>> Assistant().suggest("N1(人)が N2(食料)を 食べる => N1 eat N2").suggestions[0].attribute
    '状態変化なし（活動）/身体的動作/飲食'
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | AttributeModel | None = None,
        conditions: str | os.PathLike[str] | Conditions | None = None,
    ) -> None:
        self.model = load_model(model) if model is None or isinstance(model, str | os.PathLike) else model
        self.conditions = (
            conditions if isinstance(conditions, Conditions) else read_conditions(conditions or SHIPPED)
        )
        self._label = {plain_attribute(name): label for label, name in enumerate(self.model.attributes)}

    def suggest(self, entry: str | Entry, top: int = 5) -> Advice:
        return next(self.pipe([entry], top))

    def pipe(self, entries: Iterable[str | Entry], top: int = 5) -> Iterator[Advice]:
        """The advice on each entry in turn: lazy, and much faster than one call an entry."""
        if top < 1:
            raise InputError(f"the number of suggestions must be at least 1, not {top}")
        return (self.advise(entry, ranking, top) for entry, ranking in self.rank(entries))

    def rank(self, entries: Iterable[str | Entry]) -> Iterator[tuple[Entry, Ranking]]:
        parsed = (parse_entry(entry) if isinstance(entry, str) else entry for entry in entries)
        while batch := list(islice(parsed, _BATCH)):
            yield from zip(batch, self.model.rank(batch), strict=True)

    def advise(self, entry: Entry, ranking: Ranking, top: int) -> Advice:
        """The likeliest attributes that meet their conditions. One that does not gives way to the next."""
        plain = unfolded(entry)
        suggestions, rejected = [], []
        for place, label in enumerate(np.argsort(-ranking.probabilities, kind="stable").tolist()):
            attribute, probability = (
                self.model.attributes[label],
                round(float(ranking.probabilities[label]), 4),
            )
            rule = self.conditions.broken(plain, attribute)
            if rule is None:
                suggestions.append(Suggestion(attribute, probability, ranking.explain(label)))
            elif place < top:
                rejected.append(Rejection(attribute, str(rule), probability))
            if len(suggestions) == top:
                break
        return Advice(str(entry), suggestions, rejected)

    def check(self, entries: Iterable[str | Entry]) -> Iterator[list[Finding]]:
        """What is wrong with each entry's stored attributes. A model seldom doubts what it has `learned`."""
        for entry, ranking in self.rank(entries):
            best = next(iter(self.advise(entry, ranking, 1).suggestions), None)
            faults = [
                (name, *fault)
                for name in entry.attributes
                if (fault := self._fault(entry, name, ranking, best))
            ]
            yield [
                Finding(*fault, best.attribute if best else None)
                for fault in (faults if entry.attributes else [("", "missing", "")])
            ]

    def knows(self, attribute: str) -> bool:
        return plain_attribute(attribute) in self._label

    def learned(self, entries: Iterable[Entry]) -> Bools:
        """Which entries the model was trained on."""
        return np.isin(string_keys(map(str, entries)), self.model.stored.arrays["learned"])

    def _fault(
        self, entry: Entry, attribute: str, ranking: Ranking, best: Suggestion | None
    ) -> tuple[str, str] | None:
        if rule := self.conditions.broken(unfolded(entry), attribute):
            return "breaks a rule", str(rule)
        if not self.knows(attribute):
            return "unknown", "the model knows no entry with this attribute"
        probability = ranking.probabilities[self._label[plain_attribute(attribute)]]
        if (
            best
            and probability < _DOUBTFUL
            and best.probability > _BETTER
            and best.attribute not in entry.attributes
        ):
            return (
                "looks wrong",
                f"probability {probability:.3f} against {best.probability:.2f}: {best.evidence[0]}",
            )
        return None
