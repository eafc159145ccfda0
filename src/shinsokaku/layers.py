"""The layers of our networks, in NumPy. Training subclasses them in PyTorch, so a network is written once.

Weights lie on a grid of 2**-10 and activations on one of 2**-7. Their products then add up exactly in
float32, in any order, so a sentence's result does not depend on its batch, on threads or on the BLAS.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Floats, Ints

Array: TypeAlias = Any
"""A NumPy array at run time, a tensor in training."""

_STEPS: dict[np.dtype[Any], int] = {np.dtype(np.int16): 1024, np.dtype(np.int8): 64}
_ROUNDER = np.float32(3 << 15)
"""Floats of this size are 2**-7 apart, so adding and subtracting it rounds to that grid."""


def pack(weights: NDArray[Any], small: bool = False) -> NDArray[Any]:
    """Weights as they are stored: 16-bit steps of the grid, or 8-bit for large lookup tables."""
    kind, limit = (np.dtype(np.int8), 127) if small else (np.dtype(np.int16), 32_767)
    return np.asarray(np.clip(np.rint(weights * _STEPS[kind]), -limit, limit), kind)


def unpack(stored: NDArray[Any]) -> Floats:
    return stored.astype(np.float32) / np.float32(_STEPS[stored.dtype])


class Layers:
    """Named weights, and the operations on them."""

    def __init__(self, stored: Mapping[str, NDArray[Any]]) -> None:
        self.weights: dict[str, Array] = {
            name: unpack(array) for name, array in stored.items() if array.dtype in _STEPS
        }

    def lookup(self, name: str, rows: Ints) -> Array:
        return self.take(self.weights[name], rows)

    def linear(self, name: str, inputs: Array) -> Array:
        outputs = inputs @ self.weights[name]
        outputs += self.weights[f"{name}.bias"]
        return outputs

    def hidden(self, name: str, inputs: Array) -> Array:
        return self.settle(self.relu(self.linear(name, inputs)))

    def recurrent(self, name: str, inputs: Array, bounds: Ints) -> Array:
        """A two-way GRU over runs of rows: [rows, width] -> [rows, 2 * state]."""
        order = np.argsort(bounds[:-1] - bounds[1:], kind="stable")  # longest run first
        first, last = bounds[order], bounds[order + 1] - 1
        running = np.bincount(last - first)[::-1].cumsum()[::-1].tolist()  # [step], runs not yet at their end
        # Weights are [gate, direction, inputs, state]; the gates are reset, keep and candidate.
        states, visited = [], []
        state = None
        for step, count in enumerate(running):
            rows = np.array([first[:count] + step, last[:count] - step])  # [direction, runs]
            fed = self.linear(name, self.take(inputs, rows))  # [gate, direction, runs, state]
            state = fed[2] * 0 if state is None else state[:, :count]
            carried = state @ self.weights[f"{name}.state"]
            reset, keep = self.sigmoid(fed[:2] + carried[:2])
            candidate = self.tanh(fed[2] + reset * carried[2])
            state = self.settle(candidate + keep * (state - candidate), noisy=False)
            states.append(state)
            visited.append(rows)
        place = np.empty((len(inputs), 2), np.int64)
        place[np.concatenate(visited, 1), [[0], [1]]] = np.arange(2 * len(inputs)).reshape(2, -1)
        return self.gather(self.join(states, 1).reshape(2 * len(inputs), -1), place)

    def gather(self, table: Array, rows: Ints) -> Array:
        """Rows side by side: [rows, width] and [items, slots] -> [items, slots * width]."""
        return self.take(table, rows).reshape(len(rows), rows.shape[1] * table.shape[1])

    # What follows is all that differs in training. Operations may overwrite their argument.

    def take(self, table: Array, rows: Ints) -> Array:
        return table.take(rows, axis=0)

    def join(self, arrays: Sequence[Array], axis: int) -> Array:
        return np.concatenate(arrays, axis)

    def relu(self, values: Array) -> Array:
        return np.maximum(values, np.float32(0), out=values)

    def tanh(self, values: Array) -> Array:
        return np.tanh(values, out=values)

    def sigmoid(self, values: Array) -> Array:
        """A logistic curve, twice as steep as the usual one."""
        values = self.tanh(values)
        values += 1
        values *= 0.5
        return values

    def settle(self, values: Array, noisy: bool = True) -> Array:
        """Round activations to their grid. Training applies dropout here instead, if `noisy`."""
        values += _ROUNDER
        values -= _ROUNDER
        return values

    def constant(self, values: Floats) -> Array:
        return values

    def numpy(self, values: Array) -> Floats:
        return np.asarray(values)
