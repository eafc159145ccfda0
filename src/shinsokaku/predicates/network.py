"""The quick half of the default model, which reads Japanese alone: a network, and known entries' votes.

The network works on the grid of `layers`, so that a result does not depend on its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Bools, Floats, Ints, find_keys, ranges
from shinsokaku.layers import Layers
from shinsokaku.predicates.description import (
    GROUPS,
    KIND,
    MARKS,
    READING,
    STEM,
    TOPIC,
    Description,
    head_blocks,
)
from shinsokaku.predicates.notation import OTHER_SLOT
from shinsokaku.vectors import UNIT, word_vectors

MOST_ATTRIBUTES = 1 << 11
VOTES = ("same predicate", "same reading", "same reading and slots", "same reading and noun")
_NOUN_WIDTHS = (32, 64, 40, 24)
_HEAD_SCALE = 4
_SLOT_UNIT = 2 * UNIT
_FRAME_BITS = (np.arange(2 * TOPIC)[:, None] >> np.arange(1, OTHER_SLOT) & 1).astype(np.float32) * _SLOT_UNIT
"""For each frame, whether it has N2 to N7 and any other slot. N1 is left out: sentences often omit it."""


def head_inputs(head: Ints) -> Floats:  # [predicates, width]
    inputs = np.hstack([*head_blocks(head), head[:, KIND, None] == np.arange(4)], dtype=np.float32)
    inputs[:, :-4] *= _HEAD_SCALE
    return inputs


def slot_inputs(nouns: Ints, frame: Ints) -> Floats:  # nouns are [predicates, GROUPS]
    inputs = np.empty((len(frame), sum(_NOUN_WIDTHS) + _FRAME_BITS.shape[1]), np.float32)
    start = 0
    for group, width in enumerate(_NOUN_WIDTHS):
        inputs[:, start : start + width] = word_vectors().table[nouns[:, group], :width]
        start += width
    inputs[:, start:] = _FRAME_BITS.take(frame, axis=0)
    inputs *= np.float32(1 / _SLOT_UNIT)
    return inputs


class Network(Layers):
    """One hidden layer. What the predicate adds to it is computed apart, to be kept for a lemma."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().__init__({name[8:]: array for name, array in arrays.items() if name.startswith("network/")})
        self._marks = arrays["network/known marks"]

    def of_heads(self, head: Ints) -> Floats:  # [predicates, hidden]
        hidden: Floats = self.linear("head", self.settle(head_inputs(head)))
        for marks in find_keys(self._marks, head[:, MARKS].astype(np.uint32)).T:
            hidden += self.lookup("marks", marks)
        return hidden

    def scores(self, of_heads: Floats, nouns: Ints, frame: Ints) -> Floats:  # [predicates, attributes]
        hidden = slot_inputs(nouns, frame) @ self.weights["slots"]
        hidden += of_heads
        scores: Floats = self.linear("output", self.settle(self.relu(hidden)))
        return scores


Cells = tuple[Ints, Ints]
"""Rows of predicates, and an attribute for each."""


class Votes:
    """The attributes of the known entries that have something of `VOTES` in common with a predicate."""

    def __init__(self, entries: Description, labels: Ints) -> None:
        reading, nouns = entries.head[:, READING], entries.nouns[:, :, 0]
        keys = [entries.head[:, STEM], reading, _frame_keys(reading, entries.frame)]
        self._tables = [_Table(key, labels) for key in keys]
        rows, noun_keys = _noun_keys(reading, nouns)
        self._tables.append(_Table(noun_keys, labels[rows]))

    def of_heads(self, head: Ints) -> list[Cells]:
        return [self._tables[0].find(head[:, STEM]), self._tables[1].find(head[:, READING])]

    def of_slots(self, reading: Ints, nouns: Ints, frame: Ints) -> list[Cells]:
        rows, keys = _noun_keys(reading, nouns)
        found, labels = self._tables[3].find(keys)
        return [self._tables[2].find(_frame_keys(reading, frame)), (rows[found], labels)]

    def cast(self, queries: Description, attributes: int) -> Bools:  # [VOTES, queries, attributes]
        slots = self.of_slots(queries.head[:, READING], queries.nouns[:, :, 0], queries.frame)
        cast = np.zeros((len(VOTES), len(queries.frame), attributes), bool)
        for vote, cells in enumerate(self.of_heads(queries.head) + slots):
            cast[vote][cells] = True
        return cast


class _Table:
    """The distinct labels under each key."""

    def __init__(self, keys: Ints, labels: Ints) -> None:
        pairs = np.sort(keys * MOST_ATTRIBUTES + labels)
        keys, self._labels = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], MOST_ATTRIBUTES)
        first = np.flatnonzero(np.diff(keys, prepend=-1))
        self._keys = np.append(keys[first], np.iinfo(np.int64).max)
        self._bounds = np.append(first, [len(keys)] * 2)

    def find(self, keys: Ints) -> Cells:
        place = self._keys.searchsorted(keys)
        rows = np.flatnonzero(self._keys[place] == keys)
        first = self._bounds[place[rows]]
        lengths = self._bounds[place[rows] + 1] - first
        return rows.repeat(lengths), self._labels[ranges(first, lengths)]


def _frame_keys(reading: Ints, frame: Ints) -> Ints:
    return reading << OTHER_SLOT | frame & TOPIC - 2  # without N1 and は


def _noun_keys(reading: Ints, nouns: Ints) -> tuple[Ints, Ints]:
    """The predicate and the key of each noun that has a vector."""
    rows, groups = np.nonzero(nouns)
    return rows, (reading[rows] << 16 | nouns[rows, groups]) * GROUPS + groups
