"""Heads, bunsetsu, entity types and the role `time` against the human annotation of KWDLC and WAC."""

from bisect import bisect_right
from collections.abc import Sequence, Set

import numpy as np
from msgspec import Struct

from shinsokaku.analyzer import Analyzer, batches
from shinsokaku.roles import PARTICLES
from shinsokaku.syntax.markers import find_markers
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.trees import ENTITIES
from shinsokaku.training.corpus.treebank import AnnotatedSentence
from shinsokaku.training.evaluation.metrics import ClassScore, Share


class KyotoReport(Struct, frozen=True):
    case_heads: Share
    """Plain case phrases (a bunsetsu that ends in a case particle, not coordinated) with the right head."""
    nearest_predicate: Share
    """The same phrases, if the nearest following predicate is taken as the head."""
    all_heads: Share
    boundaries: ClassScore
    entities: ClassScore
    """Tokens inside a named entity, with its type."""
    time: ClassScore
    """Arguments with the role `time`, against phrases that a predicate has as its 時間."""


def score_kyoto(analyzer: Analyzer, sentences: Sequence[AnnotatedSentence]) -> KyotoReport:
    case_heads, nearest, all_heads = [], [], []
    boundaries, entities, time = np.zeros((3, 3), int)  # each right, chosen, true
    tokenize = Tokenizer()
    for batch in batches(sentences, lambda sentence: len(sentence.text)):
        texts = [sentence.text for sentence in batch]
        tokens = tokenize(texts)
        parse = analyzer.model.read(tokens, find_markers(tokens)).parse
        head_token = parse.head_tokens()
        for index, (sentence, result) in enumerate(
            zip(batch, analyzer.analyze_sentences(texts), strict=True)
        ):
            origin = tokens.sentence_bounds[index]
            first, end = tokens.end.searchsorted(tokens.sentence_bounds[index : index + 2], side="right")
            offsets = (tokens.start[first:end] - origin).tolist()
            starts = [bunsetsu.start for bunsetsu in sentence.bunsetsu]
            for number, bunsetsu in enumerate(sentence.bunsetsu[:-1]):
                head = head_token[first + max(bisect_right(offsets, starts[number + 1] - 1) - 1, 0)]
                word = parse.chunks.word[parse.chunks.of_token[head]]
                right = head >= 0 and bisect_right(starts, tokens.start[word] - origin) - 1 == bunsetsu.head
                all_heads.append(bool(right))
                at = bunsetsu.case_particle
                if at is not None and bunsetsu.relation == "D" and sentence.text.startswith(PARTICLES, at):
                    later = range(number + 1, len(starts))
                    guess = next(
                        (other for other in later if sentence.bunsetsu[other].is_predicate), later[-1]
                    )
                    case_heads.append(bool(right))
                    nearest.append(guess == bunsetsu.head)

            cuts = {
                offset for offset, cut in zip(offsets, parse.chunks.starts[first:end], strict=True) if cut
            }
            boundaries += _overlap(cuts - {0}, set(starts) - {0})
            typed = {
                (at, ENTITIES[kind])
                for at, kind in zip(offsets, parse.entity[first:end], strict=True)
                if kind
            }
            entities += _overlap(
                typed,
                {
                    (at, kind)
                    for start, stop, kind in sentence.entities
                    for at in offsets
                    if start <= at < stop
                },
            )
            roles = {bisect_right(starts, found.particle_start) - 1: found.role for found in result.arguments}
            time += _overlap(
                {number for number, role in roles.items() if role == "time"},
                {number for number in roles if sentence.bunsetsu[number].is_time},
            )
    scores = (ClassScore.of(*counts.tolist()) for counts in (boundaries, entities, time))
    return KyotoReport(Share.of(case_heads), Share.of(nearest), Share.of(all_heads), *scores)


def _overlap(chosen: Set[object], true: Set[object]) -> tuple[int, int, int]:
    return len(chosen & true), len(chosen), len(true)
