"""Array types, and helpers for runs of rows laid end to end."""

import zlib
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Bools: TypeAlias = NDArray[np.bool_]


def bounds_of(lengths: Ints | list[int]) -> Ints:
    """Where each run starts, and last where the final run ends: [2, 3] gives [0, 2, 5]."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:], dtype=np.int64)
    return bounds


def owners(bounds: Ints) -> Ints:
    """The run that each row belongs to: [0, 2, 5] gives [0, 0, 1, 1, 1]."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges of these starts and lengths, concatenated."""
    bounds = bounds_of(lengths)
    return np.asarray(np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths))


def next_true(mask: Bools) -> Ints:
    """For each position, and one past the end, the first true position from there on, else len(mask)."""
    positions = np.arange(len(mask) + 1)
    positions[:-1][~mask] = len(mask)
    return np.minimum.accumulate(positions[::-1])[::-1]


def last_true(mask: Bools) -> Ints:
    """For each position, the last true position up to there, else -1."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), -1))


def softmax(scores: Floats) -> Floats:
    """Probabilities along the last axis."""
    weights: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights


def string_keys(strings: Iterable[str]) -> NDArray[np.uint32]:
    """Stable 32-bit keys: a sorted array of them is a vocabulary that takes no time to load."""
    return np.fromiter(map(zlib.crc32, map(str.encode, strings)), np.uint32)


def find_keys(vocabulary: NDArray[np.uint32], keys: NDArray[np.uint32]) -> Ints:
    """The position of each key in a sorted vocabulary, counted from 1; 0 for a key that it lacks."""
    place = np.minimum(vocabulary.searchsorted(keys), len(vocabulary) - 1)
    return np.where(vocabulary[place] == keys, place + 1, 0)
