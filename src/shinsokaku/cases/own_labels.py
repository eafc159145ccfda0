"""Models whose classes are a user's, and hold only for the particles that the user labelled."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from shinsokaku.arrays import Bools, Floats
from shinsokaku.cases.model import Reading
from shinsokaku.cases.network import NetworkModel
from shinsokaku.model_file import ModelFile
from shinsokaku.roles import Label
from shinsokaku.syntax.markers import FORMS, Markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given

UNLABELLED = Label("?")
"""The last class of such a model, after NON: an argument of another particle, which gets no role."""


def covered_forms(particles: Collection[str]) -> Bools:  # [FORMS]
    """Whether each form of marker is one of the particles. にて counts as に."""
    return np.array([form.removesuffix("て") in particles for form in FORMS])


def only_where(known: Bools, probabilities: Floats) -> Floats:  # [markers, labels] -> [markers, labels + 1]
    """Probabilities that end in NON, with UNLABELLED taking those of the roles where they are not known."""
    padded = np.pad(probabilities, ((0, 0), (0, 1)))
    padded[~known, :-2] = 0
    padded[~known, -1] = 1 - padded[~known, -2]
    return padded


class OwnLabelsModel(NetworkModel):
    """A fast model whose role layers were fitted anew."""

    def __init__(self, stored: ModelFile) -> None:
        super().__init__(stored)
        self.labels = (*self.labels, UNLABELLED)

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        reading = super().read(tokens, markers, given)
        known = covered_forms(self.stored.settings["particles"])[markers.form]
        return replace(reading, probabilities=only_where(known, reading.probabilities))
