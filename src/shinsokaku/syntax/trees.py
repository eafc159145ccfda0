"""Dependency trees over bunsetsu: choosing the best one, and taking over one that is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shinsokaku.arrays import Bools, Floats, Ints, bounds_of, owners, ranges
from shinsokaku.syntax.chunks import Chunks, certain_starts
from shinsokaku.syntax.markers import Markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.words import Is

ENTITIES = (None, "person", "location", "organisation", "artefact", "date", "time", "money", "percent")

_DISTANCE_BANDS = np.array([0, 0, 1, 2, 3, 4, 4, 5, 5, 5, 6])
ARC_KINDS = 7 * 3 * 2 * 3 * 2


class Tree(NamedTuple):
    """One sentence's bunsetsu and heads, from a treebank or another parser."""

    starts: Sequence[int]
    """The offset in the sentence at which each bunsetsu starts, ascending."""
    heads: Sequence[int]
    """The index of each one's head; -1 for a root."""


class Given(NamedTuple):
    """Trees laid over a batch's tokens, for the parser to respect. Arrays are [tokens]."""

    known: Bools
    """Whether the token's sentence has a tree."""
    starts: Bools
    head: Ints | None
    """A token of the head of the token's bunsetsu; -1 for a root. None leaves the heads to the parser."""

    def select(self, place: Ints) -> "Given":
        """The part for the tokens at these positions, as `Tokens.select` gives them."""
        renumbered = np.full(len(self.known) + 1, -1)
        renumbered[place] = np.arange(len(place))
        head = None if self.head is None else renumbered[self.head[place]]
        return Given(self.known[place], self.starts[place], head)


@dataclass(frozen=True)
class Parse:
    chunks: Chunks
    head: Ints  # [chunks], -1 for a root
    entity: Ints  # [tokens], index in ENTITIES

    @property
    def tokens(self) -> Tokens:
        return self.chunks.tokens

    def head_tokens(self) -> Ints:  # [tokens]
        """The first token of the head of each token's bunsetsu; -1 for a root."""
        return np.append(self.chunks.first, -1)[self.head][self.chunks.of_token]

    def patched(self, part: "Parse", place: Ints) -> "Parse":
        """This parse with some windows, whose tokens are at `place`, parsed as in `part`."""
        starts, entity, head = self.chunks.starts.copy(), self.entity.copy(), self.head_tokens()
        starts[place], entity[place] = part.chunks.starts, part.entity
        head[place] = np.append(place, -1)[part.head_tokens()]
        chunks = Chunks(self.tokens, starts)
        return Parse(chunks, chunks.holding(head[chunks.first]), entity)


class Arcs:
    """Every pair of a bunsetsu and a later one in its window, grouped by dependant. Arrays are [arcs]."""

    def __init__(self, chunks: Chunks) -> None:
        self.chunks = chunks
        self.bounds = bounds_of(chunks.remaining)  # [chunks + 1]
        self.dependant = owners(self.bounds)
        self.head = ranges(np.arange(1, len(chunks) + 1), chunks.remaining)
        depth = chunks.tokens.depth[chunks.last + 1]  # [chunks], after each
        self._leaves_quotation = depth[self.head - 1] < depth[self.dependant]
        self._brackets = np.sign(depth[self.head] - depth[self.dependant])

    def kinds(self) -> Ints:
        """A number below ARC_KINDS for the distance and for what lies on the way."""

        def between(classes: int) -> Ints:
            running = bounds_of(self.chunks.count(classes))
            return running[self.head] - running[self.dependant + 1]

        kind = _DISTANCE_BANDS.take(self.head - self.dependant, mode="clip")
        kind = kind * 3 + np.minimum(between(Is.COMMA), 2)
        kind = kind * 2 + np.minimum(between(Is.TOPIC), 1)
        kind = kind * 3 + self._brackets + 1
        return np.asarray(kind * 2 + (self.chunks.remaining[self.head] == 0))

    def best_heads(self, scores: Floats) -> Ints:  # [arcs] -> [chunks]
        """Attach bunsetsu from the end of each window backwards, each by its best arc that crosses none."""
        chunks = self.chunks
        scores = np.where(self._leaves_quotation, -np.inf, scores)
        order = np.argsort(chunks.bounds[:-1] - chunks.bounds[1:], kind="stable")  # longest first
        last = chunks.bounds[order + 1] - 1  # [windows]
        reaching = np.bincount(chunks.remaining)  # [step], the windows with a bunsetsu this far from the end
        head = np.full(len(chunks), -1)
        columns = np.arange(len(reaching))
        hidden = np.zeros((len(last), len(reaching)), bool)  # [windows, distance of a head from the end]
        for step in range(1, len(reaching)):
            dependant = last[: reaching[step]] - step
            options = scores[self.bounds[dependant + 1, None] - 1 - columns[:step]]
            covered = hidden[: len(dependant), :step]
            options[covered] = -np.inf
            best = options.argmax(1)
            head[dependant] = dependant + step - best
            covered |= columns[:step] > best[:, None]
        return head

    def certainty(self, scores: Floats) -> Floats:  # [arcs] -> [chunks]
        """The probability of each bunsetsu's most probable head; 1 for the last of a window."""
        attached = self.chunks.remaining > 0
        best = np.zeros(len(attached), np.float32)
        best[attached] = np.maximum.reduceat(scores, self.bounds[:-1][attached])
        odds = np.bincount(self.dependant, np.exp(scores - best[self.dependant]), len(best))
        return np.asarray(1 / np.maximum(odds, 1), np.float32)


def align(tokens: Tokens, markers: Markers, trees: Sequence[Tree | None]) -> Given:
    """Lay trees, one a sentence, over our tokens. A bunsetsu that we cut further becomes a chain."""
    given = [tree if tree and tree.starts else Tree([0], [-1]) for tree in trees]
    bounds = bounds_of([len(tree.starts) for tree in given])
    sentence = owners(bounds)  # [phrases]
    offset = np.array([start for tree in given for start in (0, *tree.starts[1:])], np.int64)
    local_head = np.array([head for tree in given for head in tree.heads], np.int64)
    phrase = (tokens.sentence_bounds[sentence] + offset).searchsorted(
        tokens.start, side="right"
    ) - 1  # [tokens]

    starts = certain_starts(tokens, markers) | (np.diff(phrase, prepend=-1) != 0)
    chunks = Chunks(tokens, starts)
    piece_of = phrase[chunks.first]  # [chunks]
    # Arcs arrive at a phrase's first inflecting piece, else at its last piece.
    arrival = np.minimum(tokens.at(sentence, offset), len(tokens) - 1)  # [phrases]
    arrival[piece_of] = chunks.first
    inflecting = np.flatnonzero(chunks.count(Is.INFLECTING))[::-1]
    arrival[piece_of[inflecting]] = chunks.first[inflecting]

    head = np.where(local_head < 0, -1, arrival[bounds[sentence] + np.maximum(local_head, 0)])[piece_of]
    chained = np.flatnonzero(piece_of[:-1] == piece_of[1:])
    head[chained] = chunks.first[chained + 1]
    head[
        (chunks.of_token[head] == np.arange(len(chunks))) | (sentence[phrase[head]] != sentence[piece_of])
    ] = -1
    has_tree = np.array([tree is not None for tree in trees])
    return Given(has_tree[sentence[phrase]], starts, head[chunks.of_token])
