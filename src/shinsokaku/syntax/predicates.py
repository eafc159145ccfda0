"""Which bunsetsu are predicates, and their spans and lemmas."""

from dataclasses import dataclass

import numpy as np

from shinsokaku.arrays import Bools, Ints, next_true
from shinsokaku.syntax.chunks import Chunks
from shinsokaku.syntax.markers import DE, Markers
from shinsokaku.syntax.windows import plain_form
from shinsokaku.syntax.words import Is

_ENDINGS = ("", "する", "だ")
_LONGEST_COMPOUND = 3
"""The most tokens that a lemma reaches back from its word: 再/活性/化."""


@dataclass(frozen=True)
class Predicates:
    """The predicates of a batch, in order. Arrays are [predicates]."""

    chunk: Ints
    first: Ints
    word: Ints
    """The token that carries the meaning: 中止 in 中止された."""
    last: Ints
    voice: Ints
    nominal: Bools
    """Whether it is a noun, with or without the copula."""
    lemma: list[str]


class Conjugation:
    """How each bunsetsu would serve as a predicate, once it is known which markers are in case use."""

    def __init__(self, chunks: Chunks, markers: Markers, in_case_use: Bools) -> None:
        self.chunks = chunks
        tokens, word = chunks.tokens, chunks.word
        marks_case = np.zeros(len(tokens) + 1, bool)
        marks_case[markers.token[in_case_use]] = True
        copula = (tokens.classes & Is.COPULA != 0) & ~marks_case  # [tokens + 1]
        copula[markers.token[~in_case_use & (markers.form == DE)]] = True

        after = np.where(word < chunks.last, word + 1, len(tokens))
        self._inflecting = tokens.are(Is.INFLECTING, word)
        self._light = ~self._inflecting & tokens.are(Is.LIGHT_VERB, after)
        self._copular = ~self._inflecting & copula[after]
        self.conjugates = self._inflecting | self._light | self._copular  # [chunks]

        continues = copula[:-1] | tokens.are(Is.AUXILIARY | Is.TE | Is.DEPENDENT | Is.LIGHT_VERB)
        continues |= tokens.are(Is.TOPIC) & tokens.are(
            Is.DEPENDENT, tokens.around[:, 3]
        )  # ではない, てもいい
        self._last = np.minimum(next_true(~continues | marks_case[:-1])[word + 1] - 1, chunks.last)
        # 早く and 静かに, with nothing after them, serve as adverbs.
        ends_in_ni = np.zeros(len(tokens), bool)
        ends_in_ni[markers.token[markers.form != DE]] = True
        self.adverbial = (self._last == chunks.last) & (
            (tokens.are(Is.ADJECTIVE, word) & tokens.are(Is.CONTINUATIVE, word) & (self._last == word))
            | (self._copular & ends_in_ni[self._last])
        )

    def predicates(self, chosen: Bools, governs_case: Bools) -> Predicates:
        """Describe the chosen bunsetsu. A bare verbal noun with a case phrase is a verb: 方針を発表。"""
        chunks, tokens = self.chunks, self.chunks.tokens
        chunk = np.flatnonzero(chosen)
        word, opening = chunks.word[chunk], chunks.opening_word[chunk]
        inflecting = self._inflecting[chunk]
        verbal = self._light[chunk] | (
            ~self.conjugates[chunk] & governs_case[chunk] & tokens.are(Is.VERBAL_NOUN, word)
        )
        first = word
        for _ in range(_LONGEST_COMPOUND):
            before = np.maximum(first - 1, opening)
            joined = (
                (tokens.are(Is.SUFFIX, first) & tokens.are(Is.CONTENT, before))
                | (tokens.are(Is.PREFIX, before) & ~tokens.are(Is.HONORIFIC, before))
                | (inflecting & tokens.are(Is.INFLECTING, before))
            )
            first = np.where(joined, before, first)
        nominal = ~inflecting & ~verbal & ~tokens.are(Is.ADJECTIVAL_NOUN, word)
        first = np.where(nominal, opening, first)

        endings = np.where(inflecting, 0, np.where(verbal, 1, 2)).tolist()
        lemmas = [
            base.lemma + _ENDINGS[ending] for base, ending in zip(tokens.words(word), endings, strict=True)
        ]
        compound = np.flatnonzero(first < word)
        stems = tokens.slices(tokens.start[first[compound]], tokens.end[word[compound] - 1])
        for index, stem in zip(compound.tolist(), stems, strict=True):
            lemmas[index] = plain_form(stem) + lemmas[index]
        return Predicates(chunk, first, word, self._last[chunk], chunks.voice[chunk], nominal, lemmas)
