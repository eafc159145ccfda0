"""The tokens of a batch of sentences, as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Bools, Ints, bounds_of, owners, ranges
from shinsokaku.syntax.words import Is, Lexicon, Word, classes_of


@dataclass(frozen=True)
class Tokens:
    """Tokens laid end to end, in windows. A window is a sentence, or a part of a very long one.

    White space has no token, and a sentence with no token has no window. In an array of token
    positions, `len(tokens)` stands for "no token".
    """

    text: str
    """The sentences, concatenated. `start` and `end` index this."""
    sentence_bounds: Ints  # [sentences + 1], in characters
    lexicon: Lexicon
    word: Ints  # [tokens], row in the lexicon
    start: Ints  # [tokens]
    end: Ints  # [tokens]
    bounds: Ints  # [windows + 1], in tokens
    sentence: Ints  # [windows]

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def window(self) -> Ints:  # [tokens]
        return owners(self.bounds)

    @cached_property
    def padded_word(self) -> Ints:  # [tokens + 1]
        """`word`, with the boundary word for "no token"."""
        return np.append(self.word, 0)

    @cached_property
    def classes(self) -> Ints:  # [tokens + 1], bits of `Is`
        return self.describe(classes_of)

    @cached_property
    def around(self) -> Ints:  # [tokens, 5]
        """The positions from two before each token to two after it, within its window."""
        near = np.arange(len(self))[:, None] + np.arange(-2, 3)
        first, last = self.bounds[:-1], self.bounds[1:] - 1
        near[first, :2] = near[last, 3:] = len(self)
        near[np.minimum(first + 1, last), 0] = near[np.maximum(last - 1, first), 4] = len(self)
        return near

    @cached_property
    def depth(self) -> Ints:  # [tokens + 1]
        """Brackets opened less brackets closed before each position. Only differences mean anything."""
        return bounds_of(self.are(Is.OPENING).astype(np.int64) - self.are(Is.CLOSING))

    def describe(self, describe: Callable[[Sequence[Word]], NDArray[Any]]) -> NDArray[Any]:
        """What `describe` says of each token's word, then of "no token"; see `Lexicon.table`."""
        return self.lexicon.table(describe).take(self.padded_word, axis=0)

    def are(self, classes: int, positions: Ints | None = None) -> Bools:
        """Whether each token, or each of those at `positions`, is in any of the classes."""
        found: Bools = (self.classes[:-1] if positions is None else self.classes[positions]) & classes != 0
        return found

    def words(self, positions: Ints) -> list[Word]:
        return list(map(self.lexicon.words.__getitem__, self.padded_word[positions].tolist()))

    def slices(self, starts: Ints, ends: Ints) -> list[str]:
        """The text between these character offsets."""
        text = self.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def at(self, sentences: Ints, offsets: Ints) -> Ints:
        """The first token that ends after each offset of a sentence: the one that covers it, if any does."""
        return self.end.searchsorted(self.sentence_bounds[sentences] + offsets, side="right")

    def select(self, windows: Ints) -> tuple["Tokens", Ints]:
        """Some windows as a batch of their own, and the position here of each of its tokens."""
        lengths = self.bounds[windows + 1] - self.bounds[windows]
        kept = ranges(self.bounds[windows], lengths)
        selection = replace(
            self,
            word=self.word[kept],
            start=self.start[kept],
            end=self.end[kept],
            bounds=bounds_of(lengths),
            sentence=self.sentence[windows],
        )
        return selection, kept
