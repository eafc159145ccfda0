"""How each shipped network is made. Every recipe is seeded, and runs on one thread unless told otherwise."""

import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import torch

from shinsokaku.cases import encoder, network
from shinsokaku.cases.model import CaseModel
from shinsokaku.model_file import ModelFile
from shinsokaku.training.corpus.records import UNLABELLED, Record, read_rows
from shinsokaku.training.networks.encoder import PRETRAINED, TrainedEncoder
from shinsokaku.training.networks.examples import gather, read_split
from shinsokaku.training.networks.fitting import Network, Shape, fit

Report: TypeAlias = Callable[[str], None]

FAST = Shape(
    word=64, tagger=48, chunk=96, context=64, arc=48, role=160, features=20_000, dropout=0.1, word_dropout=0.2
)
ENCODER = Shape(
    word=192,
    tagger=96,
    chunk=192,
    context=128,
    arc=128,
    role=320,
    features=16_000,
    dropout=0.15,
    word_dropout=0.3,
)
_PIECES = 15_000
_FOLDS = 3


def _seeded(seed: int) -> np.random.Generator:
    torch.manual_seed(seed)
    return np.random.default_rng(seed)


def _own_weights(trained: Network, rate: float) -> dict[str, Any]:
    return {"params": list(trained.layers.weights.values()), "lr": rate, "weight_decay": 0.05}


def train_encoder(
    corpus: Path,
    checkpoint: Path,
    report: Report,
    epochs: int,
    layers: int,
    seed: int = 0,
    pretrained: str = PRETRAINED,
) -> ModelFile:
    """Fine-tune the pretrained encoder on the labels and the treebanks together."""
    random = _seeded(seed)
    records, treebank = read_split(corpus, "train")
    examples = gather(records, treebank)
    texts = [record.text for record in records + read_rows(corpus / UNLABELLED, Record)[::3]]
    pieces = TrainedEncoder(pretrained, layers, texts, _PIECES)
    trained = Network(ENCODER, examples.tokens, pieces)
    tuned = [weights for weights in pieces.parameters() if weights.requires_grad]
    groups = [_own_weights(trained, 1.2e-3), {"params": tuned, "lr": 1.5e-4, "weight_decay": 0.01}]
    windows = np.arange(len(examples.tokens.sentence))
    plan = [examples.batches(windows, 1000, random) for _ in range(epochs)]
    fit(trained, examples, plan, groups, gather(*read_split(corpus, "dev")), report, checkpoint)
    card = {
        "pretrained": pretrained,
        "layers": layers,
        "epochs": epochs,
        "seed": seed,
        "sentences": len(records),
    }
    return trained.stored(encoder.KIND, card, pieces.stored())


def cross_validated(
    corpus: Path, report: Report, epochs: int = 5
) -> Iterator[tuple[list[Record], CaseModel]]:
    """Each part of the train sentences, with a fast model trained on the other parts."""
    records, treebank = read_split(corpus, "train")
    dev = gather(*read_split(corpus, "dev"))
    for fold in range(_FOLDS):
        random = _seeded(fold)
        held = [zlib.crc32(record.text.encode()) % _FOLDS == fold for record in records]
        examples = gather(
            [record for record, out in zip(records, held, strict=True) if not out], treebank[::2]
        )
        trained = Network(FAST, examples.tokens)
        windows = np.arange(len(examples.tokens.sentence))
        plan = [examples.batches(windows, 1000, random) for _ in range(epochs)]
        with TemporaryDirectory() as folder:
            fit(
                trained,
                examples,
                plan,
                [_own_weights(trained, 3e-3)],
                dev,
                report,
                Path(folder, "checkpoint"),
            )
        model = network.NetworkModel(trained.stored(network.KIND, {}))
        yield [record for record, out in zip(records, held, strict=True) if out], model
