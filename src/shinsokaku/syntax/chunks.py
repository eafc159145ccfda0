"""Bunsetsu: a content word with the function words that follow it."""

from functools import cached_property

import numpy as np

from shinsokaku.arrays import Bools, Ints, bounds_of, last_true, next_true
from shinsokaku.syntax.markers import DE, Markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.words import Is

VOICES = ("active", "passive", "causative", "causative-passive")


def certain_starts(tokens: Tokens, markers: Markers) -> Bools:  # [tokens]
    """Tokens that always start a bunsetsu, so that no marker shares one with its predicate (役に|立つ)."""
    after = next_true(~tokens.are(Is.PUNCTUATION) | tokens.are(Is.OPENING))[markers.token + 1]
    may_be_ending = (markers.form == DE) & tokens.are(Is.DEPENDENT, after)  # 学生でない
    starts = np.zeros(len(tokens), bool)
    starts[tokens.bounds[:-1]] = True
    starts[after[tokens.are(Is.CONTENT | Is.PREFIX | Is.OPENING, after) & ~may_be_ending]] = True
    return starts


def never_starts(tokens: Tokens) -> Bools:  # [tokens]
    """Tokens that stay with the one before: the rest of a word, and the marks at the end of a phrase."""
    marks = tokens.are(Is.PUNCTUATION) & ~tokens.are(Is.OPENING)
    following = tokens.around[:, 3]
    return tokens.are(Is.FRAGMENT, tokens.around[:, 1]) | (
        marks & ~tokens.are(Is.CONTENT | Is.PREFIX, following)
    )


class Chunks:
    """The bunsetsu of a batch, laid end to end. Every array is [chunks] unless it says otherwise."""

    def __init__(self, tokens: Tokens, starts: Bools) -> None:
        self.tokens = tokens
        self.starts = starts  # [tokens]
        self.first: Ints = np.flatnonzero(starts)
        self.last: Ints = np.append(self.first, len(tokens))[1:] - 1
        self.of_token: Ints = starts.cumsum() - 1  # [tokens]
        self.bounds: Ints = self.first.searchsorted(tokens.bounds)  # [windows + 1], in chunks

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def window(self) -> Ints:
        return self.tokens.window[self.first]

    @cached_property
    def remaining(self) -> Ints:
        """How many bunsetsu follow each one in its window."""
        return self.bounds[self.window + 1] - 1 - np.arange(len(self))

    @cached_property
    def opening_word(self) -> Ints:
        """The first content word or prefix, else the first token."""
        found = next_true(self.tokens.are(Is.CONTENT | Is.PREFIX))[self.first]
        return np.where(found <= self.last, found, self.first)

    @cached_property
    def word(self) -> Ints:
        """The token that carries the meaning: 駅 in 東京駅に, 中止 in 中止された, 高く in 高くない."""
        tokens = self.tokens
        before_each = tokens.around[:, 1]
        # の inside a bunsetsu joins the parts of a name; any other function word ends the stem.
        joins = tokens.are(Is.GENITIVE) & tokens.are(Is.CONTENT, tokens.around[:, 3])
        # So does a noun after a verb or adjective: 勝つ in 勝つことも.
        modifies = (
            tokens.are(Is.INFLECTING, before_each) & ~tokens.are(Is.CONTINUATIVE, before_each) & ~self.starts
        )
        nominalises = modifies & tokens.are(Is.CONTENT) & ~tokens.are(Is.INFLECTING | Is.SUFFIX)
        ending = next_true((tokens.are(Is.FUNCTION) & ~joins) | nominalises)[self.opening_word]
        stem_end = np.clip(ending - 1, self.first, self.last)
        word = np.maximum(last_true(tokens.are(Is.CONTENT))[stem_end], self.opening_word)
        before = np.maximum(word - 1, self.opening_word)
        light = tokens.are(Is.LIGHT_VERB, word) & ~tokens.are(Is.INFLECTING | Is.PREFIX, before)
        polite = tokens.are(Is.HONORIFIC | Is.LIGHT_VERB, word) & tokens.are(Is.VERB | Is.VERBAL_NOUN, before)
        negating = (
            tokens.are(Is.DEPENDENT, word) & tokens.are(Is.ADJECTIVE, word) & tokens.are(Is.ADJECTIVE, before)
        )
        return np.where((light | polite | negating) & tokens.are(Is.CONTENT, before), before, word)

    @cached_property
    def auxiliary(self) -> Ints:
        """The last token after `word` that can change who does what: もらっ in 行ってもらった."""
        found = last_true(self.tokens.are(Is.CONTENT | Is.PASSIVE | Is.CAUSATIVE))[self.last]
        return np.where(found > self.word, found, len(self.tokens))

    def holding(self, positions: Ints) -> Ints:
        """The bunsetsu of each token; -1 for -1."""
        return np.where(positions < 0, -1, self.of_token[positions])

    def count(self, classes: int) -> Ints:
        """How many tokens of each bunsetsu are in any of the classes."""
        running = bounds_of(self.tokens.are(classes).astype(np.int64))
        return running[self.last + 1] - running[self.first]

    @cached_property
    def voice(self) -> Ints:
        """Index in VOICES."""
        return np.asarray((self.count(Is.PASSIVE) > 0) + 2 * (self.count(Is.CAUSATIVE) > 0), np.int64)
