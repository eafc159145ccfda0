"""The default model: the fast model reads everything, and the encoder re-reads what is in doubt."""

import msgspec
import numpy as np

from shinsokaku.arrays import Floats, softmax
from shinsokaku.cases.encoder import EncoderModel
from shinsokaku.cases.model import Reading
from shinsokaku.cases.network import NetworkModel
from shinsokaku.syntax.markers import Markers, find_markers
from shinsokaku.syntax.parser import Parsed
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given

_CALL_COST = 8
"""The encoder's fixed cost for a sentence, in tokens."""


class Settings(msgspec.Struct, frozen=True):
    """Chosen on dev, and stored with the encoder."""

    threshold: float = 0.0
    """A window with more doubt than this goes to the encoder."""
    sure_weight: float = 1.0
    """What the fast model's scores are multiplied by where it decides alone."""
    fast_weight: float = 0.0
    encoder_weight: float = 1.0


def cost(tokens: Tokens) -> Floats:  # [windows]
    return np.asarray(np.diff(tokens.bounds) + _CALL_COST, np.float32)


def doubt(parsed: Parsed, markers: Markers, scores: Floats) -> Floats:  # -> [windows]
    """The wrong roles and heads that the fast model expects, for each unit of the encoder's time."""
    chunks = parsed.parse.chunks
    tokens = chunks.tokens
    roles = 1 - softmax(scores[:, :-1]).max(1)
    heads = 1 - parsed.arcs.certainty(parsed.arc_scores)[chunks.of_token[markers.compound_end]]
    expected = np.bincount(tokens.window[markers.token], roles + heads / 2, len(tokens.sentence))
    return np.asarray(expected / cost(tokens), np.float32)


class Cascade:
    def __init__(self, fast: NetworkModel, encoder: EncoderModel) -> None:
        self._fast, self._encoder = fast, encoder
        self._settings = msgspec.convert(encoder.stored.settings.get("cascade", {}), Settings)
        self.labels = encoder.labels
        self.name = f"{encoder.name} over {fast.name}"

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        settings = self._settings
        parsed, fast_scores = self._fast.score(tokens, markers, given)
        parse, scores = parsed.parse, fast_scores * np.float32(settings.sure_weight)
        doubtful = doubt(parsed, markers, fast_scores) > settings.threshold
        if doubtful.any():
            part, place = tokens.select(np.flatnonzero(doubtful))
            reparsed, encoder_scores = self._encoder.score(
                part, find_markers(part), given and given.select(place)
            )
            reread = doubtful[tokens.window[markers.token]]
            scores[reread] = (
                settings.fast_weight * fast_scores[reread] + settings.encoder_weight * encoder_scores
            )
            parse = parse.patched(reparsed.parse, place)
        return Reading(parse, markers, softmax(scores[:, :-1]), scores[:, -1] > 0)
