"""The attribute of each predicate of a batch of sentences, from the predicate and its arguments."""

import functools
import os
from collections.abc import Sequence

import numpy as np

from shinsokaku.arrays import Bools, Ints
from shinsokaku.frames import Frames
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates import default
from shinsokaku.predicates.description import GROUPS, READING, describe_heads
from shinsokaku.predicates.slots import NO_SLOT, number_slots, role_group
from shinsokaku.predicates.words import describes, head_of
from shinsokaku.syntax.chunks import VOICES
from shinsokaku.syntax.trees import ENTITIES
from shinsokaku.syntax.words import Word
from shinsokaku.vectors import word_vectors

_MOST_LEMMAS = 15_000
"""The lemmas' cache is started anew at this size, so that memory does not grow with the input."""
_LONGEST_LEMMA = 40
_HEAD_VOTES, _SLOT_VOTES = (2.5, 0.5), (1.5, 3.5)
"""What each of `network.VOTES` adds to a score. A predicate in a text mostly has a known sense."""
_KINDS = {"person": "彼", "organisation": "会社"}
"""Entries have common nouns, so these stand in for names."""
_PLAIN_NOUN = "学生だ"
_PASSIVE = VOICES.index("passive")


class Tagger:
    """Uses a default model's network and votes. One instance serves one thread at a time."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._model = (
            default.DefaultModel(ModelFile.load(path, default.KIND)) if path else default.shipped_model()
        )
        settings = self._model.stored.settings
        self.name = f"{default.KIND} {self._model.stored.fingerprint()}"
        self._names = [*self._model.attributes, None]
        self._copula = self._names.index(settings["copula"])
        self._start_cache(_MOST_LEMMAS)

    def _start_cache(self, size: int) -> None:
        self._rows: dict[str, int] = {}
        self._hidden = np.empty((size, len(self._model.network.weights["output"])), np.float32)
        self._bonus = np.empty((size, len(self._model.attributes)), np.float32)
        self._reading = np.empty(size, np.int64)
        self._is_noun = np.empty(size, bool)

    def __call__(self, frames: Frames) -> list[str | None]:
        if not frames.predicates.lemma:
            return []
        found = frames.predicates
        # Names and compound nouns are many, and all say the same: one of them stands for the rest.
        plain = found.nominal & ((found.first < found.word) | (frames.parse.entity[found.word] > 0))
        plain &= ~frames.parse.tokens.describe(_describing)[found.word]
        lemmas = [
            _PLAIN_NOUN if same else lemma for lemma, same in zip(found.lemma, plain.tolist(), strict=True)
        ]
        rows = self._rows_of(lemmas)
        nouns, frame = _slots(frames)
        scores = self._model.network.scores(self._hidden.take(rows, axis=0), nouns, frame)
        scores += self._bonus.take(rows, axis=0)
        votes = self._model.votes.of_slots(self._reading[rows], nouns, frame)
        for cells, weight in zip(votes, _SLOT_VOTES, strict=True):
            scores[cells] += weight
        best = np.where(plain | self._is_noun[rows], self._copula, scores.argmax(1))
        return list(map(self._names.__getitem__, best.tolist()))

    def _rows_of(self, lemmas: list[str]) -> Ints:
        new = set(lemmas).difference(self._rows)
        if len(self._rows) + len(new) > len(self._reading):
            new = set(lemmas)
            self._start_cache(max(_MOST_LEMMAS, len(new)))
        if new:
            self._learn(list(new))
        return np.fromiter(map(self._rows.__getitem__, lemmas), np.int64, len(lemmas))

    def _learn(self, lemmas: list[str]) -> None:
        """Keep all that depends on the lemma alone."""
        rows = slice(len(self._rows), len(self._rows) + len(lemmas))
        heads = [head_of(lemma[-_LONGEST_LEMMA:]) for lemma in lemmas]
        described = describe_heads(heads)
        self._hidden[rows] = self._model.network.of_heads(described)
        self._reading[rows] = described[:, READING]
        self._bonus[rows] = 0
        votes = self._model.votes.of_heads(described)
        for cells, weight in zip(votes, _HEAD_VOTES, strict=True):
            self._bonus[rows][cells] += weight
        self._is_noun[rows] = [head.is_noun for head in heads]
        self._is_noun[rows][votes[0][0]] = False  # the dictionary has it as a predicate
        self._rows.update(zip(lemmas, range(rows.start, rows.stop), strict=True))


def _slots(frames: Frames) -> tuple[Ints, Ints]:
    """Each predicate's nouns, [predicates, GROUPS], and its frame, as in `description.Description`."""
    arguments, voice, tokens = frames.arguments, frames.predicates.voice, frames.parse.tokens
    kept = np.flatnonzero(arguments.predicate >= 0)
    predicate = arguments.predicate[kept]
    group = np.array([role_group(label.role) for label in frames.labels])[arguments.label[kept]]
    slot = number_slots(voice, predicate, arguments.form[kept], arguments.compound[kept], group)
    filled = np.flatnonzero(slot != NO_SLOT)
    predicate, slot, head = predicate[filled], slot[filled], arguments.head[1][kept[filled]]

    nouns = np.zeros((len(voice), GROUPS), np.int64)
    kind = _rows_of_entities()[frames.parse.entity[head]]
    own = tokens.lexicon.table(_vector_rows)[tokens.word[head]]
    nouns[predicate, np.minimum(slot, GROUPS) - 1] = np.where(kind > 0, kind, own)
    frame = np.where(voice == _PASSIVE, 1 << 1, 0)  # a passive has an object, said or not
    np.bitwise_or.at(frame, predicate, 1 << slot - 1)
    return nouns, frame


@functools.cache
def _rows_of_entities() -> Ints:  # [entity types], 0 where the word speaks for itself
    return np.array([word_vectors().rows([_KINDS[name]])[0] if name in _KINDS else 0 for name in ENTITIES])


def _describing(words: Sequence[Word]) -> Bools:
    return np.array([describes(word.pos) for word in words])


def _vector_rows(words: Sequence[Word]) -> Ints:
    return word_vectors().rows([word.normalised for word in words])
