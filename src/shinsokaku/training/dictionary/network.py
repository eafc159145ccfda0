"""Fit the attribute network, in NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from shinsokaku.arrays import Floats, Ints, find_keys, softmax
from shinsokaku.layers import pack
from shinsokaku.predicates.description import GROUPS, MARKS, Description
from shinsokaku.predicates.network import head_inputs, slot_inputs

_HIDDEN, _BATCH, _EPOCHS, _LEAST_STEPS = 192, 256, 16, 100
_RATE, _DECAY = 0.006, 0.15
_DROPOUT = {"head": 0.25, "slots": 0.15, "marks": 0.3, "hidden": 0.2}
_NOUN_DROPOUT, _SLOT_DROPOUT = 0.1, 0.05
"""Sentences have nouns with no vector, and omit arguments."""
_LEAST_MARK_COUNT = 2
_MARK_RATE = 3


def fit_network(entries: Description, labels: Ints, attributes: int) -> dict[str, NDArray[Any]]:
    """The arrays of a `predicates.network.Network`."""
    random = np.random.default_rng(0)
    marks, counts = np.unique(entries.head[:, MARKS], return_counts=True)
    known = np.append(marks[(marks > 0) & (counts >= _LEAST_MARK_COUNT)], 2**32 - 1).astype(np.uint32)
    rows = find_keys(known, entries.head[:, MARKS].astype(np.uint32))
    bags = sparse.csr_array(
        (np.ones(np.count_nonzero(rows), np.float32), (np.nonzero(rows)[0], rows[rows > 0])),
        (len(rows), len(known) + 1),
    )
    heads, nouns = head_inputs(entries.head), entries.nouns[:, :, 0]

    def drawn(inputs: int, outputs: int, spread: float) -> Floats:
        return random.standard_normal((inputs, outputs), np.float32) * np.float32(spread)

    def dropped(name: str, values: Floats) -> Floats:
        kept = random.integers(256, size=values.shape, dtype=np.uint8) >= round(256 * _DROPOUT[name])
        return values * kept / np.float32(1 - _DROPOUT[name])

    weights = {
        "head": drawn(heads.shape[1], _HIDDEN, 0.02),
        "head.bias": drawn(1, _HIDDEN, 0),
        "slots": drawn(slot_inputs(nouns[:1], entries.frame[:1]).shape[1], _HIDDEN, 0.02),
        "marks": drawn(len(known) + 1, _HIDDEN, 0),
        "output": drawn(_HIDDEN, attributes, 0.04),
        "output.bias": drawn(1, attributes, 0),
    }
    steps = max(_LEAST_STEPS, _EPOCHS * len(labels) // _BATCH)
    epochs = [random.permutation(len(labels)) for _ in range(steps * _BATCH // len(labels) + 1)]
    optimiser = _Adam(weights)
    for step, batch in enumerate(np.concatenate(epochs)[: steps * _BATCH].reshape(steps, _BATCH), 1):
        omitted = random.random((_BATCH, GROUPS)) < _SLOT_DROPOUT
        seen = np.where(omitted | (random.random((_BATCH, GROUPS)) < _NOUN_DROPOUT), 0, nouns[batch])
        frame = entries.frame[batch] & ~(omitted @ np.array([1, 2, 4, -8]))
        bag = bags[batch]
        bag.data = dropped("marks", bag.data)
        inputs = {
            "head": dropped("head", heads[batch]),
            "slots": dropped("slots", slot_inputs(seen, frame)),
            "marks": bag,
        }
        hidden = dropped(
            "hidden", sum((inputs[name] @ weights[name] for name in inputs), weights["head.bias"]).clip(0)
        )

        error = softmax(hidden @ weights["output"] + weights["output.bias"])  # [batch, attributes]
        error[np.arange(_BATCH), labels[batch]] -= 1
        back = error @ weights["output"].T * (hidden > 0)  # [batch, hidden]
        gradients = {name: values.T @ back for name, values in inputs.items()}
        gradients |= {"head.bias": back.sum(0), "output": hidden.T @ error, "output.bias": error.sum(0)}
        optimiser.step(gradients, _RATE * min(step / 30, 1.01 - step / steps))
    arrays = {f"network/{name}": pack(array, small=name == "marks") for name, array in weights.items()}
    return arrays | {"network/known marks": known}


class _Adam:
    """Adam with decoupled weight decay. The marks, each of which is seldom seen, learn faster."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self._weights = weights
        self._moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}
        self._steps = 0

    def step(self, gradients: dict[str, Floats], rate: float) -> None:
        self._steps += 1
        for name, gradient in gradients.items():
            mean, square = self._moments[name]
            gradient += 1e-9  # keeps the moments of unused rows out of the slow subnormal floats
            mean += 0.1 * (gradient - mean)
            square += max(1 / self._steps, 0.002) * (gradient * gradient + 1e-6 - square)
            self._weights[name] *= 1 - rate * _DECAY
            self._weights[name] -= rate * (_MARK_RATE if name == "marks" else 1) * mean / np.sqrt(square)
