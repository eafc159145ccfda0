"""The two role layers of a fast model under training, in NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from shinsokaku.arrays import Floats, Ints, softmax
from shinsokaku.layers import pack

_NAMES = ("role.hidden", "role.hidden.bias", "role", "role.bias")
_LABELLED, _REHEARSED = 64, 128
"""Examples of each kind in a step."""
_EPOCHS = 3
_LEAST_STEPS = 600
_RATE = 5e-4
_REHEARSAL_WORTH = 2000
"""Rehearsal weighs as much as so many labels, within the bounds below: it must hold a few labels in check."""
_REHEARSAL_WEIGHTS = (0.5, 50.0)


@dataclass(frozen=True)
class Lessons:
    """What the layers should say of some markers. Arrays are [markers]."""

    inputs: NDArray[np.float16]  # [markers, width]
    targets: Floats  # [markers, labels], NON last
    compound: Floats
    trust: Floats
    """How far the target's choice among the roles counts. Its share for NON always does."""


class RoleLayers:
    def __init__(self, weights: Mapping[str, Floats], blend: Floats) -> None:
        """Start from trained layers. Each new class's scores are a blend [old labels, labels] of the old."""
        hidden, hidden_bias, output, bias = (weights[name].copy() for name in _NAMES)
        blended = (np.concatenate([old[..., :-1] @ blend, old[..., -1:]], -1) for old in (output, bias))
        self._weights = [hidden, hidden_bias, *blended]

    def packed(self) -> dict[str, NDArray[Any]]:
        return dict(zip(_NAMES, map(pack, self._weights), strict=True))

    def scores(self, inputs: NDArray[np.float16], rows: Ints) -> Floats:  # -> [rows, labels + 1]
        parts = np.array_split(rows, 1 + len(rows) // 4096)
        return np.concatenate([self._forward(inputs[part].astype(np.float32))[1] for part in parts])

    def fit(self, lessons: Lessons, rows: Ints, rehearsal: Lessons) -> None:
        """Adam, at a rate that warms up and then falls to nothing, on these rows of the lessons."""
        random = np.random.default_rng(0)
        steps = max(_LEAST_STEPS, _EPOCHS * len(rows) // _LABELLED)
        epochs = [random.permutation(rows) for _ in range(1 + steps * _LABELLED // len(rows))]
        order = np.concatenate(epochs)[: steps * _LABELLED].reshape(steps, _LABELLED)
        balance = float(np.clip(_REHEARSAL_WORTH / len(rows), *_REHEARSAL_WEIGHTS))
        means, squares = ([np.zeros_like(array) for array in self._weights] for _ in range(2))
        for step in trange(1, steps + 1, desc="fitting", leave=False, unit="step", disable=None):
            taught = self._gradients(lessons, order[step - 1])
            kept = self._gradients(rehearsal, random.integers(len(rehearsal.trust), size=_REHEARSED))
            rate = _RATE * min(10 * step / steps, 1 - step / steps) * (1 - 0.99**step) ** 0.5
            for weights, mean, square, new, old in zip(
                self._weights, means, squares, taught, kept, strict=True
            ):
                gradient = new + balance * old
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                weights -= rate * mean / (np.sqrt(square) + 1e-6)

    def _forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        first, first_bias, second, second_bias = self._weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        return hidden, hidden @ second + second_bias

    def _gradients(self, lessons: Lessons, rows: Ints) -> list[Floats]:
        """Of the mean cross-entropy of the labels and of being a compound."""
        inputs = lessons.inputs[rows].astype(np.float32)
        hidden, scores = self._forward(inputs)
        targets, trust = lessons.targets[rows], lessons.trust[rows, None]
        as_now = softmax(scores[:, :-2]) * (1 - targets[:, -1:])  # a target that leaves the roles as they are
        targets[:, :-1] = trust * targets[:, :-1] + (1 - trust) * as_now
        error = np.column_stack(
            [softmax(scores[:, :-1]) - targets, sigmoid(scores[:, -1]) - lessons.compound[rows]]
        )
        error /= len(rows)
        back = error @ self._weights[2].T * (hidden > 0)  # [rows, hidden]
        return [inputs.T @ back, back.sum(0), hidden.T @ error, error.sum(0)]


def sigmoid(scores: Floats) -> Floats:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)


def best_temperature(scores: Floats, gold: Ints) -> float:
    """What scores [examples, labels] are best divided by, for the right labels to be the most likely."""
    candidates: list[float] = np.geomspace(0.4, 4, 60).round(3).tolist()
    rows = np.arange(len(gold))
    return max(candidates, key=lambda divisor: np.log(softmax(scores / divisor)[rows, gold] + 1e-9).sum())
