"""`Layers` in PyTorch, so that the networks that run in NumPy can be trained."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from shinsokaku.arrays import Floats, Ints
from shinsokaku.layers import Array, Layers, pack

_MASK_POOL = 1 << 23


class TorchLayers(Layers):
    """Weights come into being on first use, with the sizes in `widths` and `tables`.

    `widths` has each layer's number of outputs, and `tables` the shape of each lookup table.
    """

    def __init__(
        self, widths: Mapping[str, int], tables: Mapping[str, tuple[int, int]], dropout: float
    ) -> None:
        self.weights = {
            name: (torch.randn(shape) * (0.02 if name == "features" else 0.1)).requires_grad_()
            for name, shape in tables.items()
        }
        self.training = True
        self._widths = widths
        # Drawing random numbers costs more than the layers do, so masks are slices of one long draw.
        self._masks = (torch.rand(_MASK_POOL) >= dropout) / (1 - dropout)

    def _create(self, name: str, *shape: int, fan_in: int) -> None:
        if name not in self.weights:
            scale = 1 / math.sqrt(fan_in) if fan_in else 0
            self.weights[name] = ((torch.rand(shape) * 2 - 1) * scale).requires_grad_()

    def linear(self, name: str, inputs: Array) -> Array:
        if name not in self.weights:
            self._create(name, inputs.shape[-1], self._widths[name], fan_in=inputs.shape[-1])
            self._create(f"{name}.bias", self._widths[name], fan_in=0)
        return super().linear(name, inputs)

    def recurrent(self, name: str, inputs: Array, bounds: Ints) -> Array:
        width, state = inputs.shape[1], self._widths[name]
        self._create(name, 3, 2, width, state, fan_in=width)
        self._create(f"{name}.bias", 3, 2, 1, state, fan_in=0)
        self._create(f"{name}.state", 3, 2, state, state, fan_in=state)
        return self.settle(super().recurrent(name, inputs, bounds))

    def take(self, table: Array, rows: Ints) -> Array:
        flat = torch.from_numpy(np.ascontiguousarray(rows).reshape(-1))
        return table.index_select(0, flat).reshape(*rows.shape, *table.shape[1:])

    def join(self, arrays: Sequence[Array], axis: int) -> Array:
        return torch.cat(list(arrays), axis)

    def relu(self, values: Array) -> Array:
        return torch.relu(values)

    def tanh(self, values: Array) -> Array:
        return torch.tanh(values)

    def sigmoid(self, values: Array) -> Array:
        return torch.sigmoid(2 * values)

    def settle(self, values: Array, noisy: bool = True) -> Array:
        if not (noisy and self.training):
            return values
        start = int(torch.randint(_MASK_POOL - values.numel(), ()))
        return values * self._masks[start : start + values.numel()].view(values.shape)

    def constant(self, values: Floats) -> Array:
        return torch.from_numpy(values)

    def numpy(self, values: Array) -> Floats:
        return np.asarray(values.detach().numpy())

    def stored(self) -> dict[str, NDArray[Any]]:
        return {
            name: pack(self.numpy(weights), small=name == "features")
            for name, weights in self.weights.items()
        }
