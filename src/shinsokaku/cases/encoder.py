"""The parser and role layers over a fine-tuned encoder, which ONNX Runtime runs."""

from functools import cached_property
from typing import Any

import numpy as np

from shinsokaku.arrays import Floats, Ints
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

    def _encode(self, run: Ints) -> Floats:  # [pieces] -> [pieces, width]
        # One run a call: activations are scaled to 8 bits call by call, so neighbours would change a result.
        feed = {"pieces": run[None], "positions": np.arange(len(run))[None]}
        return np.asarray(self._session.run(None, feed)[0][0])

    @cached_property
    def _no_token(self) -> Floats:
        """Training gives "no token" the opening state of any sentence; here it is always the same one."""
        return np.asarray(self._encode(self._pieces.run_of("それを見た。"))[0])

    def vectors(self, tokens: Tokens) -> Array:
        cut = self._pieces.cut(tokens)
        states = np.concatenate(list(map(self._encode, cut.runs)))
        encoded = (states[cut.first] + states[cut.last]) / 2
        encoded[-1] = self._no_token
        return self.parser.in_context(super().vectors(tokens), encoded)
