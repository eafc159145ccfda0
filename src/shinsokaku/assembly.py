"""The edge of the pipeline, where arrays become result objects."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from shinsokaku.arrays import Ints
from shinsokaku.frames import Frames
from shinsokaku.results import Argument, Predicate
from shinsokaku.roles import NON, OTHER
from shinsokaku.syntax.chunks import VOICES
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import ENTITIES
from shinsokaku.syntax.windows import plain_form

_Item = TypeVar("_Item")


def assemble(
    frames: Frames, attributes: Sequence[str | None], particles: Collection[str] | None, min_confidence: float
) -> tuple[list[tuple[Argument, ...]], list[tuple[Predicate, ...]]]:
    """The arguments and the predicates of each sentence of a batch."""
    tokens, found = frames.parse.tokens, frames.predicates
    sentence_of_predicate, text, start, end = _spans(tokens, found.first, found.last)
    predicates = list(map(Predicate, text, found.lemma, start, end, _pick(VOICES, found.voice), attributes))

    marked = frames.arguments
    sentence, text, start, end = _spans(tokens, *marked.span)
    _, particle, particle_start, _ = _spans(tokens, *marked.marker)
    rows = np.arange(len(sentence))
    confidence = marked.probabilities[rows, marked.label].astype(float).round(3)
    others = np.where([label.code == NON for label in frames.labels], -1, marked.probabilities)
    others[rows, marked.label] = -1
    # Past the labels come None, for no answer, and the deep case of every compound.
    roles = [*(label.role for label in frames.labels), None]
    deep_cases = [*(label.deep_case for label in frames.labels), None, OTHER]
    nothing = len(frames.labels)
    label = np.where(confidence < min_confidence, nothing, marked.label)
    is_other = marked.compound & np.array([name is not None for name in deep_cases])[label]
    arguments = list(
        map(
            Argument,
            text,
            start,
            end,
            tokens.slices(tokens.start[marked.head[0]], tokens.end[marked.head[1]]),
            particle,
            particle_start,
            marked.compound.tolist(),
            _pick(roles, label),
            _pick(deep_cases, np.where(marked.is_ni, np.where(is_other, nothing + 1, label), nothing)),
            confidence.tolist(),
            _pick([*predicates, None], marked.predicate),
            _pick(roles, np.where(others.max(1) <= 0, nothing, others.argmax(1))),
            _pick(ENTITIES, frames.parse.entity[marked.head[1]]),
        )
    )
    if particles is not None:
        wanted = {spelling for spelling in set(particle) if plain_form(spelling) in particles}
        kept = np.flatnonzero([spelling in wanted for spelling in particle])
        arguments, sentence = _pick(arguments, kept), sentence[kept]
    count = len(tokens.sentence_bounds) - 1
    return _grouped(arguments, sentence, count), _grouped(predicates, sentence_of_predicate, count)


def _spans(tokens: Tokens, first: Ints, last: Ints) -> tuple[Ints, list[str], list[int], list[int]]:
    """The sentence, the text, and the offsets in the sentence, of runs of tokens."""
    sentence = tokens.sentence[tokens.window[first]]
    start, end, origin = tokens.start[first], tokens.end[last], tokens.sentence_bounds[sentence]
    return sentence, tokens.slices(start, end), (start - origin).tolist(), (end - origin).tolist()


def _pick(items: Sequence[_Item], positions: Ints) -> list[_Item]:
    return list(map(items.__getitem__, positions.tolist()))


def _grouped(items: list[_Item], sentence: Ints, count: int) -> list[tuple[_Item, ...]]:
    whole = tuple(items)
    return [whole[start:end] for start, end in pairwise(sentence.searchsorted(np.arange(count + 1)).tolist())]
