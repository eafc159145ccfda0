"""The parser and role layers over a fine-tuned encoder, which ONNX Runtime runs."""

from functools import cached_property
from typing import Any

import numpy as np

from shinsokaku.cases.network import NetworkModel
from shinsokaku.layers import Array
from shinsokaku.model_file import ModelFile
from shinsokaku.syntax.pieces import Pieces
from shinsokaku.syntax.tokens import Tokens

KIND = "encoder"


class EncoderModel(NetworkModel):
    def __init__(self, stored: ModelFile) -> None:
        super().__init__(stored)
        self._pieces = Pieces(stored.arrays["encoder/pieces"].tobytes())

    @cached_property
    def _session(self) -> Any:
        import onnxruntime  # slow to import, and not needed until a sentence is in doubt

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        # The graph is fused already, and the one further fusion, SkipLayerNormalization, is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        graph = self.stored.arrays["encoder/graph"].tobytes()
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def vectors(self, tokens: Tokens) -> Array:
        cut = self._pieces.cut(tokens)
        # One run a call: activations are scaled to 8 bits call by call, so neighbours would change a result.
        inputs = ({"pieces": run[None], "positions": np.arange(len(run))[None]} for run in cut.runs)
        states = np.concatenate([self._session.run(None, feed)[0][0] for feed in inputs])  # [pieces, width]
        return self.parser.in_context(super().vectors(tokens), (states[cut.first] + states[cut.last]) / 2)
