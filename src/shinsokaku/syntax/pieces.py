"""Subword pieces for the encoder, and where each token lies among them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import sentencepiece

from shinsokaku.arrays import Ints, bounds_of
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.windows import plain_form

LONGEST_RUN = 256
"""The most pieces that the encoder sees at once. A window with more is encoded in equal parts."""
_START, _END = 0, 2


def normalised(text: str) -> str:
    return plain_form(text).replace(" ", "▁")


@dataclass(frozen=True)
class Cut:
    runs: list[Ints]
    """The piece ids of each input to the encoder."""
    first: Ints  # [tokens + 1], the position of each token's first piece in the runs, concatenated
    last: Ints  # [tokens + 1]


class Pieces:
    def __init__(self, model: bytes) -> None:
        self._cutter = sentencepiece.SentencePieceProcessor(model_proto=model)

    def run_of(self, text: str) -> Ints:
        return np.array([_START, *self._cutter.encode(text), _END], np.int64)

    def cut(self, tokens: Tokens) -> Cut:
        surfaces = [normalised(surface) or "▁" for surface in tokens.slices(tokens.start, tokens.end)]
        ends = bounds_of(list(map(len, surfaces)))  # [tokens + 1], in normalised characters
        runs: list[Ints] = []
        first, last = np.zeros((2, len(tokens) + 1), np.int64)
        before = 0
        for start, end in pairwise(tokens.bounds.tolist()):
            pieces = self._cutter.encode("".join(surfaces[start:end]), out_type=str)
            # The first piece has a mark of its own in front, which is no character of the text.
            piece_ends = np.cumsum(list(map(len, pieces))) - 1 + ends[start]
            parts = np.array_split(self._cutter.piece_to_id(pieces), -(-len(pieces) // (LONGEST_RUN - 2)))
            part = np.arange(len(parts)).repeat(list(map(len, parts)))
            position = before + np.arange(len(pieces)) + 2 * part + 1
            first[start:end] = position[piece_ends.searchsorted(ends[start:end], side="right")]
            last[start:end] = position[piece_ends.searchsorted(ends[start + 1 : end + 1])]
            runs += (np.concatenate([[_START], ids, [_END]]) for ids in parts)
            before += len(pieces) + 2 * len(parts)
        return Cut(runs, first, last)
