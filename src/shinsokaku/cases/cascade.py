"""The default model: the fast model reads everything, and a committee re-reads what is in doubt."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from shinsokaku.arrays import Floats, softmax
from shinsokaku.cases.model import Reading
from shinsokaku.cases.network import NetworkModel
from shinsokaku.errors import ModelError
from shinsokaku.syntax.markers import Markers, find_markers
from shinsokaku.syntax.parser import Parsed
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given, Parse

_CALL_COST = 8
"""The encoder's fixed cost for a sentence, in tokens."""
_LEADER_VOTES = 2
"""On heads, and on roles until weights are fitted, the first member counts as so many of the others."""


class Committee:
    """Networks that vote. The first, the encoder, finds the bunsetsu and entity types for all."""

    def __init__(self, members: Sequence[NetworkModel], weights: Sequence[float] | None = None) -> None:
        self._members = members
        self._weights = np.array(weights or [_LEADER_VOTES] + [1] * (len(members) - 1), np.float32)
        self._weights /= 1 if weights else self._weights.sum()
        self.labels = members[0].labels
        self.name = f"committee {_digest(members)}"

    def votes(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> tuple[Parse, Floats]:
        """The parse that they agree on, and each one's role scores: [members, markers, labels + 1]."""
        leader, *others = self._members
        parsed, scores = leader.score(tokens, markers, given)
        same_bunsetsu = Given(np.ones(len(tokens), bool), parsed.parse.chunks.starts, None)
        opinions = [member.score(tokens, markers, same_bunsetsu) for member in others]
        head = parsed.arcs.best_heads(
            sum((other.arc_scores for other, _ in opinions), _LEADER_VOTES * parsed.arc_scores)
        )
        if given is not None:
            head = np.where(given.known[parsed.parse.chunks.first], parsed.parse.head, head)
        return replace(parsed.parse, head=head), np.array([scores, *(scores for _, scores in opinions)])

    def score(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> tuple[Parse, Floats]:
        parse, votes = self.votes(tokens, markers, given)
        return parse, (votes * self._weights[:, None, None]).sum(0)

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        return Reading.of_scores(markers, *self.score(tokens, markers, given))


class Settings(msgspec.Struct, frozen=True):
    """Chosen on dev, and stored with the encoder."""

    threshold: float
    """A window with more doubt than this goes to the committee."""
    sure_weight: float
    """What the fast model's scores are multiplied by where it decides alone."""
    weights: list[float]
    """Of the committee's members, the last of which is the fast model."""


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
    def __init__(self, members: Sequence[NetworkModel]) -> None:
        """The members run from the encoder to the fast model."""
        self._fast = members[-1]
        settings = members[0].stored.settings.get("cascade")
        if not settings or len(settings["weights"]) != len(members):
            raise ModelError("the networks are not calibrated together; run: shinsokaku rebuild calibration")
        self._settings = msgspec.convert(settings, Settings)
        self._committee = Committee(members, self._settings.weights)
        self.labels = self._fast.labels
        self.name = f"default {_digest(members)}"

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        parsed, fast_scores = self._fast.score(tokens, markers, given)
        parse, scores = parsed.parse, fast_scores * np.float32(self._settings.sure_weight)
        doubtful = doubt(parsed, markers, fast_scores) > self._settings.threshold
        if doubtful.any():
            part, place = tokens.select(np.flatnonzero(doubtful))
            reparsed, rescored = self._committee.score(
                part, find_markers(part), given and given.select(place)
            )
            scores[doubtful[tokens.window[markers.token]]] = rescored
            parse = parse.patched(reparsed, place)
        return Reading.of_scores(markers, parse, scores)


def _digest(members: Sequence[NetworkModel]) -> str:
    return hashlib.sha256(" ".join(member.name for member in members).encode()).hexdigest()[:16]
