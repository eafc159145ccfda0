"""The training loop that the fast model and the encoder share."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from torch.nn import functional
from tqdm import tqdm

from shinsokaku.arrays import Ints
from shinsokaku.atomic import replacing
from shinsokaku.cases.network import role_inputs, role_scores
from shinsokaku.errors import InputError
from shinsokaku.model_file import ModelFile
from shinsokaku.roles import LABELS
from shinsokaku.syntax.chunks import VOICES
from shinsokaku.syntax.markers import Markers, find_markers
from shinsokaku.syntax.parser import Parsed, Parser, feature_keys
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import ARC_KINDS, ENTITIES, Given
from shinsokaku.training.networks.examples import Examples
from shinsokaku.training.networks.torch_layers import TorchLayers

_FEATURE_WIDTH = 64
_SMOOTHING = 0.02
_CHECKPOINT_SECONDS = 180


@dataclass(frozen=True)
class Shape:
    word: int
    tagger: int
    chunk: int
    context: int
    arc: int
    role: int
    features: int
    """The most word features that get weights of their own."""
    dropout: float
    word_dropout: float
    rate: float


class Network:
    """A parser and role layers under training, optionally over an encoder."""

    def __init__(self, shape: Shape, tokens: Tokens, encoder: torch.nn.Module | None = None) -> None:
        keys, place = np.unique(feature_keys(tokens.lexicon.words), return_inverse=True)
        uses = np.bincount(tokens.word, minlength=len(place)) + 9 * (np.arange(len(place)) == 0)
        counts = np.bincount(place.reshape(-1), uses.repeat(place.shape[1]))
        commonest = np.argsort(-counts, kind="stable")[: min(shape.features, int((counts > 2).sum()))]
        self.vocabulary = np.sort(keys[commonest])
        widths = {
            "word.hidden": 256,
            "word": shape.word,
            "encoded": shape.word,
            "tags.hidden": shape.tagger,
            "tags": 1 + len(ENTITIES),
            "chunk": shape.chunk,
            "context": shape.context,
            "dependant": shape.arc,
            "head": shape.arc,
            "arc": 1,
            "role.hidden": shape.role,
            "role": len(LABELS) + 1,
        }
        tables = {
            "features": (len(self.vocabulary) + 1, _FEATURE_WIDTH),
            "voice": (len(VOICES), 8),
            "arc.kind": (ARC_KINDS, shape.arc),
        }
        self.shape, self.encoder = shape, encoder
        self.layers = TorchLayers(widths, tables, shape.dropout)
        self.parser = Parser(self.layers, self.vocabulary)
        with torch.no_grad():  # a first run creates the weights
            self.run(tokens.select(np.arange(1))[0], None)

    def run(self, tokens: Tokens, given: Given | None) -> tuple[Parsed, Markers, torch.Tensor]:
        types, place = np.unique(tokens.padded_word, return_inverse=True)
        described = tokens.lexicon.table(self.parser.describe)[types]
        if self.layers.training:  # hide some words' identity, so that unknown words work too
            described[torch.rand(len(types)).numpy() < self.shape.word_dropout, 0] = 0
        vectors = self.layers.take(self.parser.embed(described), place)
        if self.encoder is not None:
            vectors = self.parser.in_context(vectors, self.encoder(tokens))
        markers = find_markers(tokens)
        parsed = self.parser.parse(tokens, markers, vectors, given)
        inputs = self.layers.settle(role_inputs(self.layers, parsed, markers))
        return parsed, markers, role_scores(self.layers, inputs)

    def loss(self, examples: Examples, windows: Ints) -> tuple[torch.Tensor, Counter[str]]:
        """The batch's loss for each token, and counts of decisions and of right ones."""
        tokens, place = examples.tokens.select(windows)
        known = examples.has_tree[place]
        parsed, markers, scores = self.run(tokens, Given(known, examples.starts[place], None))
        chunks, arcs = parsed.parse.chunks, parsed.arcs

        tags = parsed.tag_scores[known]
        starts = torch.from_numpy(examples.starts[place][known])
        loss = functional.binary_cross_entropy_with_logits(tags[:, 0], starts.float(), reduction="sum")
        entities = torch.from_numpy(examples.entity[place][known]).long()
        loss = loss + 0.3 * functional.cross_entropy(tags[:, 1:], entities, reduction="sum")

        distance = examples.head_distance[place[chunks.first]]
        attached = np.flatnonzero(distance)
        head = chunks.of_token[chunks.first[attached] + distance[attached]]
        options = torch.full((len(chunks), int(chunks.remaining.max()) + 1), -1e4)  # [chunks, distance]
        options[arcs.dependant, arcs.head - arcs.dependant] = parsed.arc_scores
        loss = loss + functional.cross_entropy(
            options[attached], torch.from_numpy(head - attached), reduction="sum"
        )

        row = examples.target[place[markers.token]]
        scores, targets = (
            scores[torch.from_numpy(row >= 0)],
            torch.from_numpy(examples.targets[row[row >= 0]]),
        )
        roles = functional.cross_entropy(
            scores[:, :-1], targets[:, :-1], reduction="sum", label_smoothing=_SMOOTHING
        )
        compounds = functional.binary_cross_entropy_with_logits(
            scores[:, -1], targets[:, -1], reduction="sum"
        )
        counts = {
            "cuts": len(starts),
            "cuts right": int(((tags[:, 0] > 0) == starts).sum()),
            "heads": len(attached),
            "heads right": int((parsed.parse.head[attached] == head).sum()),
            "roles": len(targets),
            "roles right": int((scores[:, :-1].argmax(1) == targets[:, :-1].argmax(1)).sum()),
        }
        return (loss + 1.5 * roles + 0.5 * compounds) / len(tokens), Counter(counts)

    def accuracy(self, examples: Examples) -> str:
        self.layers.training = False
        windows = np.arange(len(examples.tokens.sentence))
        total: Counter[str] = Counter()
        with torch.no_grad():
            for batch in examples.batches(windows, 2000, np.random.default_rng(0)):
                total += self.loss(examples, batch)[1]
        self.layers.training = True
        return ", ".join(
            f"{name} {total[f'{name} right'] / max(total[name], 1):.2%}"
            for name in ("cuts", "heads", "roles")
        )

    def stored(self, kind: str, card: dict[str, Any], extra: Mapping[str, Any] | None = None) -> ModelFile:
        arrays = {**self.layers.stored(), "vocabulary": self.vocabulary, **(extra or {})}
        return ModelFile(kind, {"labels": msgspec.to_builtins(LABELS), "temperature": 1.0}, arrays, card)


def fit(
    network: Network,
    epochs: int,
    lessons: Callable[[int], tuple[Examples, Sequence[Ints]]],
    groups: Iterable[dict[str, Any]],
    dev: Examples,
    report: Callable[[str], None],
    checkpoint: Path,
) -> None:
    """Train with AdamW on each epoch's `lessons`, at a rate that warms up and then falls to nothing.

    Progress is saved to `checkpoint` now and then, and a run that finds one goes on from it.
    """
    optimiser = torch.optim.AdamW(list(groups), betas=(0.9, 0.98), fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    weights = [tensor for group in optimiser.param_groups for tensor in group["params"]]
    first_epoch, done = 0, 0
    if checkpoint.exists():
        first_epoch, done = _resume(checkpoint, weights, optimiser, epochs)
        report(f"going on from {checkpoint}, after {first_epoch} of {epochs} epochs")

    def save(epoch: int, step: int) -> float:
        with replacing(checkpoint) as temporary:
            torch.save([epoch, step, weights, optimiser.state_dict(), torch.get_rng_state()], temporary)
        return time.monotonic()

    saved = time.monotonic()
    for epoch in range(first_epoch, epochs):
        examples, batches = lessons(epoch)
        for step in tqdm(
            range(done, len(batches)), initial=done, total=len(batches), unit="batch", disable=None
        ):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / 0.03, 1, (1 - progress) / 0.7)
            network.loss(examples, batches[step])[0].backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                saved = save(epoch, step + 1)
        done, saved = 0, save(epoch + 1, 0)
        report(f"epoch {epoch + 1} of {epochs}, dev: {network.accuracy(dev)}")


def _resume(
    checkpoint: Path, weights: list[torch.Tensor], optimiser: torch.optim.Optimizer, epochs: int
) -> tuple[int, int]:
    epoch, step, values, state, random = torch.load(checkpoint, weights_only=True)
    if (epoch, step) > (epochs, 0) or [value.shape for value in values] != [
        tensor.shape for tensor in weights
    ]:
        raise InputError("was left by a run with other settings; delete it to start anew", checkpoint)
    with torch.no_grad():
        for tensor, value in zip(weights, values, strict=True):
            tensor.copy_(value)
    optimiser.load_state_dict(state)
    torch.set_rng_state(random)
    return epoch, step
