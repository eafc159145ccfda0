"""The network that finds bunsetsu, entity types and heads."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Bools, Floats, Ints, find_keys, string_keys
from shinsokaku.layers import Array, Layers
from shinsokaku.syntax.chunks import Chunks, certain_starts, never_starts
from shinsokaku.syntax.markers import Markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Arcs, Given, Parse
from shinsokaku.syntax.words import Word
from shinsokaku.vectors import word_vectors

TAGGER_WIDTH = 32
"""How many leading components of its neighbours' vectors decide a token's tags."""
FEATURES_PER_WORD = 6


def feature_keys(words: Sequence[Word]) -> NDArray[np.uint32]:  # [words, FEATURES_PER_WORD]
    """Weights are keyed on these strings, since word ids change between releases of the dictionary."""
    features: list[str] = []
    for _, form, pos in words:
        if form.isdigit() and len(form) > 1:
            form = "0" * min(len(form), 6)
        features += (f"w{pos[0]}{form}", f"<{form[:1]}", f">{form[-1:]}", f"»{form[-2:]}", *_of_pos(pos))
    return string_keys(features).reshape(-1, FEATURES_PER_WORD)


@functools.cache
def _of_pos(pos: tuple[str, ...]) -> tuple[str, str]:
    return f"p{''.join(pos[:4])}", f"c{pos[0]}{pos[5]}"


@dataclass(frozen=True)
class Parsed:
    """A parse, with the network's view of it: what role layers and training build on."""

    parse: Parse
    vectors: Array  # [tokens + 1, width]
    contents: Array  # [chunks, width], each bunsetsu alone
    contexts: Array  # [chunks, width], each in its sentence
    tag_scores: Array  # [tokens, 1 + entities]; first the score for starting a bunsetsu
    arcs: Arcs
    arc_scores: Array  # [arcs]


class Parser:
    def __init__(self, layers: Layers, vocabulary: NDArray[np.uint32]) -> None:
        self.layers = layers
        self._vocabulary = vocabulary

    def describe(self, words: Sequence[Word]) -> Ints:  # [words, FEATURES_PER_WORD + 1]
        """Each word's rows in our feature table, then its row of the pretrained vectors."""
        pretrained = word_vectors().rows(word.normalised for word in words)
        return np.column_stack([find_keys(self._vocabulary, feature_keys(words)), pretrained])

    def embed(self, described: Ints) -> Array:  # -> [words, width]
        layers = self.layers
        own = layers.lookup("features", described[:, :-1]).sum(1)
        pretrained = layers.constant(word_vectors().of_rows(described[:, -1]))
        mixed = layers.hidden("word.hidden", layers.settle(layers.join([own, pretrained], 1)))
        return layers.settle(layers.linear("word", layers.join([own, mixed], 1)), noisy=False)

    def _embed_words(self, words: Sequence[Word]) -> Floats:
        return self.layers.numpy(self.embed(self.describe(words)))

    def vectors(self, tokens: Tokens) -> Floats:  # [tokens + 1, width]
        return tokens.describe(self._embed_words)

    def in_context(self, vectors: Array, encoded: Array) -> Array:  # [tokens + 1, ...] both
        """Token vectors with an encoder's states added."""
        layers = self.layers
        return layers.settle(vectors + layers.linear("encoded", layers.settle(encoded)), noisy=False)

    def parse(self, tokens: Tokens, markers: Markers, vectors: Array, given: Given | None = None) -> Parsed:
        layers = self.layers
        neighbours = layers.gather(vectors[:, :TAGGER_WIDTH], tokens.around)
        tag_scores = layers.linear("tags", layers.hidden("tags.hidden", neighbours))
        tags = layers.numpy(tag_scores)
        starts: Bools = certain_starts(tokens, markers) | ((tags[:, 0] > 0) & ~never_starts(tokens))
        chunks = Chunks(tokens, starts if given is None else np.where(given.known, given.starts, starts))

        slots = layers.join([layers.gather(vectors, _slots(chunks)), layers.lookup("voice", chunks.voice)], 1)
        contents = layers.hidden("chunk", layers.settle(slots))
        contexts = layers.recurrent("context", contents, chunks.bounds)
        states = layers.join([contents, contexts], 1)

        arcs = Arcs(chunks)
        pairs = layers.take(layers.linear("dependant", states), arcs.dependant)
        pairs += layers.take(layers.linear("head", states), arcs.head)
        pairs += layers.lookup("arc.kind", arcs.kinds())
        arc_scores = layers.linear("arc", layers.settle(layers.relu(pairs), noisy=False))[:, 0]
        head = arcs.best_heads(layers.numpy(arc_scores))
        if given is not None and given.head is not None:
            head = np.where(given.known[chunks.first], chunks.holding(given.head[chunks.first]), head)
        parse = Parse(chunks, head, tags[:, 1:].argmax(1))
        return Parsed(parse, vectors, contents, contexts, tag_scores, arcs, arc_scores)


def _slots(chunks: Chunks) -> Ints:  # [chunks, 6]
    """The tokens that stand for a bunsetsu: its first, its word, the next, its auxiliary and its last two."""
    word, last, nothing = chunks.word, chunks.last, len(chunks.tokens)
    after = np.where(word < last, word + 1, nothing)
    before_last = np.where(word < last, last - 1, nothing)
    return np.column_stack([chunks.first, word, after, chunks.auxiliary, before_last, last])
