"""How alike two entries are, in predicate, slots and English; and the kernel made of that."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shinsokaku.arrays import Floats, Ints, ranges
from shinsokaku.predicates import description as described
from shinsokaku.predicates.description import FIRST_SYNONYM_MARK, KIND, MARKS, Description

# These constants were fitted on held-out parts of the training split. Stored coefficients depend on them.
_HEAD_SHARES, _KANJI_SHARE, _SYNONYM_SHARE = (0.22, 0.11, 0.04, 0.06, 0.23), 0.28, 0.06
_ENGLISH_SHARES = (0.42, 0.30, 0.28)
_NOUN_SHARES = (0.34, 0.14, 0.05, 0.03, 0.07, 0.02, 0.25, 0.10)
_TERMS = {
    "japanese": ((0.69, (0.49, 0.23)), (0.045, (0.79, 2.31))),
    "english": ((0.59, (0.64, 0.30, 0.06)), (0.107, (0.25, 1.08, 1.41))),
}
"""The kernel is the sum over terms (c, b) of c * (exp(b · similarities) - 1)."""
SIDES = tuple(_TERMS)


class Similarities(NamedTuple):
    """Those of one query: each is [entries], and at most 1. One row stays in the processor's cache."""

    predicate: Floats
    slots: Floats
    english: Floats | None

    def kernel(self) -> Floats:
        total = np.zeros_like(self.slots)
        for scale, weights in _TERMS[SIDES[self.english is not None]]:
            term = self.blend(weights)
            np.exp(term, out=term)
            term -= 1
            term *= scale
            total += term
        return total

    def overall(self) -> Floats:
        return self.blend((0.65, 0.35) if self.english is None else (0.4, 0.2, 0.4))

    def blend(self, weights: Sequence[float]) -> Floats:
        total = self.predicate * np.float32(weights[0])
        total += self.slots * np.float32(weights[1])
        if self.english is not None:
            total += self.english * np.float32(weights[2])
        return total


class Memory:
    """Entries to compare others with. A predicate or an English pattern that recurs is compared once."""

    def __init__(self, entries: Description) -> None:
        self._entries = entries
        heads, self._head_of_entry = np.unique(entries.head, axis=0, return_inverse=True)
        self._heads = _joined(described.head_blocks(heads), _HEAD_SHARES)
        self._nouns = _nouns(entries)
        marks = heads[:, MARKS]
        order = np.argsort(marks, None, kind="stable")[np.count_nonzero(marks == 0) :]
        self._marks = marks.ravel()[order]  # [postings], sorted
        self._head_of_mark = order // marks.shape[1]
        self._weight_of_mark = self._postings(marks)[2].ravel()[order]

    @functools.cached_property
    def _english(self) -> tuple[Floats, Ints]:
        patterns, of_entry = np.unique(self._entries.english, axis=0, return_inverse=True)
        return _joined(described.english_blocks(patterns), _ENGLISH_SHARES), of_entry

    def compare(
        self, queries: Description, with_english: bool, count: int | None = None
    ) -> list[Similarities]:
        """For each query, its similarities to the first `count` entries, in one row."""
        heads = _joined(described.head_blocks(queries.head), _HEAD_SHARES) @ self._heads.T  # [queries, heads]
        first, lengths, weights = self._postings(queries.head[:, MARKS])
        lengths = lengths.ravel()
        shared = ranges(first.ravel(), lengths)
        row = np.arange(len(heads)).repeat(MARKS.stop - MARKS.start).repeat(lengths)
        cells = row * heads.shape[1] + self._head_of_mark[shared]
        np.add.at(heads.ravel(), cells, weights.repeat(lengths) * self._weight_of_mark[shared])

        slots = _nouns(queries) @ self._nouns[:count].T
        english: list[Floats | None] = [None] * len(slots)
        if with_english:
            patterns, of_entry = self._english
            alike = _joined(described.english_blocks(queries.english), _ENGLISH_SHARES) @ patterns.T
            english = list(alike.take(of_entry[:count], axis=1))
        return list(map(Similarities, heads.take(self._head_of_entry[:count], axis=1), slots, english))

    def _postings(self, marks: Ints) -> tuple[Ints, Ints, Floats]:
        """Where each mark's postings start, their number, and its weight: a rare mark counts for more."""
        first = self._marks.searchsorted(marks)
        lengths = self._marks.searchsorted(marks, "right") - first
        rarity = np.log1p(len(self._heads) / (1 + lengths)) * (marks > 0)
        is_kanji = marks < FIRST_SYNONYM_MARK
        kanji, groups = described.unit(rarity * is_kanji), described.unit(rarity * ~is_kanji)
        return first, lengths, kanji * _KANJI_SHARE**0.5 + groups * _SYNONYM_SHARE**0.5


def _nouns(entries: Description) -> Floats:
    return _joined(described.noun_blocks(entries.nouns, entries.frame, entries.head[:, KIND]), _NOUN_SHARES)


def _joined(blocks: Sequence[Floats], shares: Sequence[float]) -> Floats:
    """Blocks side by side, so that a dot product is the sum of their cosines in these shares."""
    return np.hstack([block * share**0.5 for block, share in zip(blocks, shares, strict=True)])
