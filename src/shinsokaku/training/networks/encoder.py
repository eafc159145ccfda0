"""A pretrained BERT encoder: cut down, fine-tuned in PyTorch, and written out as 8-bit ONNX."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import sentencepiece
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sentencepiece import sentencepiece_model_pb2
from torch import nn
from torch.nn import functional

from shinsokaku.arrays import bounds_of, owners
from shinsokaku.errors import InputError
from shinsokaku.syntax.pieces import LONGEST_RUN, Pieces, normalised
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.training.networks.export import to_onnx

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
HEADS = 12
EPSILON = 1e-12
_SPECIAL = ("<s>", "<pad>", "</s>", "<unk>")
_KANA_OR_ASCII = re.compile("[ -~、-ヿ]")


def _pretrained(name: str, layers: int) -> tuple[dict[str, torch.Tensor], list[tuple[str, float]]]:
    """The weights and the scored pieces of a model in a folder, or on the Hugging Face Hub."""
    try:
        weights_file, pieces_file = (
            Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
            for file in ("model.safetensors", "tokenizer.json")
        )
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"is no folder, and could not be downloaded: {cause}", name) from error
    weights = safetensors.torch.load_file(weights_file)
    vocabulary = json.loads(pieces_file.read_bytes())["model"]["vocab"]
    if f"encoder.layer.{layers - 1}.output.dense.weight" not in weights or not isinstance(vocabulary, list):
        raise InputError(f"is no bare BERT model with {layers} layers or more and a unigram vocabulary", name)
    return weights, vocabulary


def _piece_model(vocabulary: Sequence[tuple[str, float]]) -> bytes:
    """A SentencePiece unigram model that leaves its input as it is."""
    model = sentencepiece_model_pb2.ModelProto()
    kinds = model.SentencePiece
    for piece, score in vocabulary:
        kind = kinds.UNKNOWN if piece == "<unk>" else kinds.CONTROL if piece in _SPECIAL else kinds.NORMAL
        model.pieces.add(piece=piece, score=score, type=kind)
    model.normalizer_spec.name = "identity"
    model.normalizer_spec.remove_extra_whitespaces = False
    return bytes(model.SerializeToString())


def _kept_pieces(vocabulary: list[tuple[str, float]], texts: Sequence[str], size: int) -> list[int]:
    """The special pieces, kana and ASCII, and then those that Japanese text uses most."""
    cutter = sentencepiece.SentencePieceProcessor(model_proto=_piece_model(vocabulary))
    counts = Counter(piece for text in texts for piece in cutter.encode(normalised(text)))
    characters = Counter(character for text in texts for character in normalised(text))
    for row, (piece, _) in enumerate(vocabulary):
        if piece in (*_SPECIAL, "▁") or _KANA_OR_ASCII.fullmatch(piece):
            counts[row] += len(texts)
        elif piece in characters:  # a character must outlast the longer pieces that hold it
            counts[row] += characters[piece] + 1
    return sorted(row for row, _ in counts.most_common(size))


def _layer_norm(states: torch.Tensor, parameters: nn.ParameterList) -> torch.Tensor:
    return functional.layer_norm(states, states.shape[1:], parameters[0], parameters[1], EPSILON)


class Block(nn.Module):
    def __init__(self, weights: dict[str, torch.Tensor], prefix: str) -> None:
        super().__init__()

        def parameters(*names: str) -> nn.ParameterList:
            parts = ([weights[f"{prefix}.{name}.{part}"] for name in names] for part in ("weight", "bias"))
            return nn.ParameterList(torch.cat(tensors) for tensors in parts)

        self.attend = parameters("attention.self.query", "attention.self.key", "attention.self.value")
        self.attended = parameters("attention.output.dense")
        self.attended_norm = parameters("attention.output.LayerNorm")
        self.widen = parameters("intermediate.dense")
        self.narrow = parameters("output.dense")
        self.narrow_norm = parameters("output.LayerNorm")

    def forward(self, states: torch.Tensor, slot: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """States are [pieces, width], unpadded; `slot` places each in the [runs, length] of `mask`."""
        width = states.shape[1]
        projected = functional.linear(states, *self.attend)
        padded = projected.new_zeros(mask.numel(), 3 * width).index_copy(0, slot, projected)
        query, key, value = padded.view(*mask.shape, 3, HEADS, -1).permute(2, 0, 3, 1, 4).float()
        with torch.autocast("cpu", enabled=False):
            mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        mixed = mixed.transpose(1, 2).reshape(-1, width).index_select(0, slot)
        states = states + functional.linear(mixed, *self.attended)
        states = _layer_norm(states, self.attended_norm)
        states = states + functional.linear(
            functional.gelu(functional.linear(states, *self.widen)), *self.narrow
        )
        return _layer_norm(states, self.narrow_norm)


class TrainedEncoder(nn.Module):
    """The first layers of a pretrained encoder, with the part of its vocabulary that the texts need."""

    def __init__(self, name: str, layers: int, texts: Sequence[str], size: int) -> None:
        super().__init__()
        weights, vocabulary = _pretrained(name, layers)
        kept = _kept_pieces(vocabulary, texts, size)
        self.piece_model = _piece_model([vocabulary[row] for row in kept])
        self.pieces = Pieces(self.piece_model)
        self.embeddings = nn.Parameter(
            weights["embeddings.word_embeddings.weight"][kept], requires_grad=False
        )
        positions = weights["embeddings.position_embeddings.weight"][:LONGEST_RUN]
        self.positions = nn.Parameter(positions + weights["embeddings.token_type_embeddings.weight"][0])
        self.norm = nn.ParameterList(weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias"))
        self.blocks = nn.ModuleList(Block(weights, f"encoder.layer.{layer}") for layer in range(layers))
        self._bfloat16 = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())

    def forward(self, tokens: Tokens) -> torch.Tensor:  # -> [tokens + 1, width]
        cut = self.pieces.cut(tokens)
        lengths = np.array([len(run) for run in cut.runs])
        bounds = bounds_of(lengths)
        run = owners(bounds)
        position = np.arange(bounds[-1]) - bounds[run]
        slot = torch.from_numpy(run * lengths.max() + position)
        mask = torch.from_numpy(np.arange(lengths.max()) < lengths[:, None])
        states = self.embeddings[np.concatenate(cut.runs)] + self.positions.index_select(
            0, torch.tensor(position)
        )
        states = _layer_norm(states, self.norm)
        with torch.autocast("cpu", enabled=self._bfloat16, cache_enabled=False):
            for block in self.blocks:
                states = block(states, slot, mask)
        return (
            states.index_select(0, torch.tensor(cut.first)) + states.index_select(0, torch.tensor(cut.last))
        ) / 2

    def stored(self) -> dict[str, NDArray[Any]]:
        parts = {"encoder/graph": to_onnx(self, HEADS, EPSILON), "encoder/pieces": self.piece_model}
        return {name: np.frombuffer(content, np.uint8) for name, content in parts.items()}
