"""The role layers on top of the parser. Alone, the two are the fast model."""

import msgspec
import numpy as np

from shinsokaku.cases.model import Reading
from shinsokaku.layers import Array, Layers
from shinsokaku.model_file import ModelFile
from shinsokaku.roles import Label
from shinsokaku.syntax.markers import Markers
from shinsokaku.syntax.parser import Parsed, Parser
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given

KIND = "fast"


def role_inputs(layers: Layers, parsed: Parsed, markers: Markers) -> Array:  # [markers, width]
    """What a role depends on: the words around the marker, its phrase, and its predicate."""
    chunks, head = parsed.parse.chunks, parsed.parse.head
    around = chunks.tokens.around
    own, closing = chunks.of_token[markers.token], chunks.of_token[markers.compound_end]
    governor = np.where(head[closing] < 0, closing, head[closing])
    noun = np.minimum(chunks.word[own], markers.token - 1)
    before = around[markers.token, 1]
    near = around[markers.token]
    near[:, 0] = np.where(noun < before, noun, near[:, 0])  # past brackets and particles: 「東京」などに
    words = np.column_stack([near, chunks.word[governor], chunks.auxiliary[governor]])
    parts = [
        layers.gather(parsed.vectors, words),
        layers.gather(parsed.contexts, np.column_stack([own, governor])),
        layers.take(parsed.contents, governor),
    ]
    return layers.join(parts, 1)


def role_scores(layers: Layers, inputs: Array) -> Array:  # -> [markers, labels + 1]; last, being a compound
    return layers.linear("role", layers.hidden("role.hidden", inputs))


class NetworkModel:
    """A parser and role layers over token vectors."""

    def __init__(self, stored: ModelFile) -> None:
        self.stored = stored
        self.name = f"{stored.kind} {stored.fingerprint()}"
        self.labels = msgspec.convert(stored.settings["labels"], tuple[Label, ...])
        self.layers = Layers({name: array for name, array in stored.arrays.items() if "/" not in name})
        self.parser = Parser(self.layers, stored.arrays["vocabulary"])

    def vectors(self, tokens: Tokens) -> Array:
        return self.parser.vectors(tokens)

    def score(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> tuple[Parsed, Array]:
        parsed = self.parser.parse(tokens, markers, self.vectors(tokens), given)
        return parsed, role_scores(self.layers, role_inputs(self.layers, parsed, markers))

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        parsed, scores = self.score(tokens, markers, given)
        return Reading.of_scores(
            markers, parsed.parse, scores / np.float32(self.stored.settings["temperature"])
        )
