"""The fine-tuned encoder as an ONNX graph with 8-bit weights, built from ONNX Runtime's fused operators."""

from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

if TYPE_CHECKING:
    from shinsokaku.training.networks.encoder import TrainedEncoder

_FUSED = "com.microsoft"
_WEIGHT_LIMIT = 63
"""Seven bits: with eight, products overflow on x86 processors that lack VNNI."""


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, values: NDArray[Any] | torch.Tensor) -> str:
        array = values.detach().numpy() if isinstance(values, torch.Tensor) else values
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def apply(self, operator: str, *inputs: str, outputs: int = 1, **attributes: Any) -> list[str]:
        names = [f"{operator}{len(self.nodes)}_{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def linear(self, inputs: str, parameters: torch.nn.ParameterList) -> str:
        steps, scales = _quantised(parameters[0], _WEIGHT_LIMIT)
        weights = self.constant(steps.T), self.constant(scales), "", self.constant(parameters[1])
        return self.apply("DynamicQuantizeMatMul", inputs, *weights, domain=_FUSED)[0]


def _quantised(weights: torch.Tensor, limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integer steps, and the size of a step in each row."""
    values = weights.detach().numpy()
    scales = np.maximum(np.abs(values).max(1), 1e-8) / limit
    return np.rint(values / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def to_onnx(encoder: "TrainedEncoder", heads: int, epsilon: float) -> bytes:
    """A graph from `pieces` and `positions`, both [1, length], to states [1, length, width]."""
    graph = _Graph()

    def add_and_normalise(left: str, right: str, parameters: torch.nn.ParameterList) -> str:
        weights = map(graph.constant, parameters)
        return graph.apply("LayerNormalization", *graph.apply("Add", left, right), *weights, epsilon=epsilon)[
            0
        ]

    steps, scales = _quantised(encoder.embeddings, 127)
    [rows] = graph.apply(
        "Cast", *graph.apply("Gather", graph.constant(steps), "pieces"), to=onnx.TensorProto.FLOAT
    )
    [embedded] = graph.apply("Mul", rows, *graph.apply("Gather", graph.constant(scales[:, None]), "pieces"))
    [placed] = graph.apply("Gather", graph.constant(encoder.positions), "positions")
    states = add_and_normalise(embedded, placed, encoder.norm)
    for block in encoder.blocks:
        layer: Any = block
        projected = graph.apply("Split", graph.linear(states, layer.attend), outputs=3, axis=2)
        [mixed] = graph.apply("MultiHeadAttention", *projected, num_heads=heads, domain=_FUSED)
        states = add_and_normalise(graph.linear(mixed, layer.attended), states, layer.attended_norm)
        [wide] = graph.apply("Gelu", graph.linear(states, layer.widen), domain=_FUSED)
        states = add_and_normalise(graph.linear(wide, layer.narrow), states, layer.narrow_norm)

    inputs = [
        helper.make_tensor_value_info(name, onnx.TensorProto.INT64, [1, "length"])
        for name in ("pieces", "positions")
    ]
    output = helper.make_tensor_value_info(states, onnx.TensorProto.FLOAT, [1, "length", steps.shape[1]])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())
