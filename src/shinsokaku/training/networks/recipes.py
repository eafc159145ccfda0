"""How each shipped network is made. Every recipe is seeded."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import torch

from shinsokaku.arrays import Ints
from shinsokaku.cases import encoder, network
from shinsokaku.cases.model import CaseModel
from shinsokaku.model_file import ModelFile
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.training.corpus.labels import WRITTEN
from shinsokaku.training.corpus.records import UNLABELLED, Record, read_rows
from shinsokaku.training.networks.encoder import PRETRAINED, TrainedEncoder
from shinsokaku.training.networks.examples import Examples, gather, read_split, train_texts
from shinsokaku.training.networks.fitting import Network, Shape, fit
from shinsokaku.training.networks.teaching import teach

Report: TypeAlias = Callable[[str], None]

# fmt: off
FAST = Shape(word=64, tagger=48, chunk=96, context=64, arc=48, role=160,
             features=24_000, dropout=0.05, word_dropout=0.15, rate=2e-3)
WIDE = Shape(word=128, tagger=64, chunk=192, context=128, arc=96, role=384,
             features=20_000, dropout=0.2, word_dropout=0.25, rate=2e-3)
ENCODER = Shape(word=256, tagger=96, chunk=192, context=128, arc=128, role=384,
                features=16_000, dropout=0.1, word_dropout=0.3, rate=1e-3)
# fmt: on
_LAYERS = 10
_PIECES = 15_000
_FOLDS = 3
_TAUGHT_LENGTHS = range(7, 121)
_PARTICLE = re.compile("[がをにでとへ]|から")


def _own_weights(trained: Network, table_rate: float) -> list[dict[str, Any]]:
    """A row of the feature table is seldom used, so it learns at a rate of its own."""
    weights = trained.layers.weights
    tables, others = [weights["features"]], [weights[name] for name in weights if name != "features"]
    return [
        {"params": others, "lr": trained.shape.rate, "weight_decay": 0.05},
        {"params": tables, "lr": table_rate, "weight_decay": 0.02},
    ]


def _windows(examples: Examples, records: list[Record]) -> Ints:
    """Every window once, and those of our written sentences again. Labelled sentences come first."""
    sentence = examples.tokens.sentence
    written = np.isin(sentence, [index for index, record in enumerate(records) if record.source == WRITTEN])
    return np.arange(len(sentence)).repeat(1 + written)


def train_encoder(
    corpus: Path, checkpoint: Path, report: Report, epochs: int, seed: int = 0, pretrained: str = PRETRAINED
) -> ModelFile:
    """Fine-tune the encoder on labels and treebanks. Each epoch takes in one more round of labels."""
    torch.manual_seed(seed)
    texts = train_texts(corpus)[:100_000]
    pieces = TrainedEncoder(pretrained, _LAYERS, texts, _PIECES)
    trained = Network(ENCODER, Tokenizer()(texts), pieces)
    tuned = [weights for weights in pieces.parameters() if weights.requires_grad]
    groups = [*_own_weights(trained, 3e-3), {"params": tuned, "lr": 2e-4, "weight_decay": 0.01}]

    def lessons(epoch: int) -> tuple[Examples, list[Ints]]:
        records, treebank = read_split(corpus, "train", epoch if epoch < epochs - 1 else None)
        examples = gather(records, treebank)
        return examples, examples.batches(
            _windows(examples, records), 1000, np.random.default_rng([seed, epoch])
        )

    fit(trained, epochs, lessons, groups, gather(*read_split(corpus, "dev")), report, checkpoint)
    card = {"pretrained": pretrained, "layers": _LAYERS, "epochs": epochs, "seed": seed}
    return trained.stored(encoder.KIND, card, pieces.stored())


def train_wide(corpus: Path, checkpoint: Path, report: Report, epochs: int, seed: int) -> ModelFile:
    """Train a wide network on the labels and treebanks alone."""
    records, treebank = read_split(corpus, "train")
    return _fit(WIDE, corpus, gather(records, treebank), records, checkpoint, report, epochs, seed)


def train_fast(
    corpus: Path,
    checkpoint: Path,
    report: Report,
    epochs: int,
    seed: int,
    teacher: CaseModel | None,
    unlabelled: int,
) -> ModelFile:
    """Train the fast model on labels and treebanks, and on a teacher's reading of unlabelled sentences."""
    records, treebank = read_split(corpus, "train")
    raw = [row.text for row in sorted(read_rows(corpus / UNLABELLED, Record), key=lambda row: row.sentence)]
    raw = [text for text in raw if len(text) in _TAUGHT_LENGTHS and _PARTICLE.search(text)][:unlabelled]
    examples = gather(records, treebank, raw if teacher else ())
    if teacher:
        windows = np.flatnonzero(examples.tokens.sentence >= len(records))
        teach(examples, teacher, windows, checkpoint.with_name("taught"), torch.get_num_threads())
    torch.set_num_threads(1)  # the layers are too small for more to pay
    stored = _fit(FAST, corpus, examples, records, checkpoint, report, epochs, seed)
    taught = {"teacher": teacher.name, "unlabelled": len(raw)} if teacher else {}
    return replace(stored, card={**stored.card, **taught})


def cross_validated(corpus: Path, report: Report) -> Iterator[tuple[list[Record], CaseModel]]:
    """Each part of the train sentences, with a fast model trained on the other parts."""
    records, treebank = read_split(corpus, "train")
    folds = [zlib.crc32(record.text.encode()) % _FOLDS for record in records]
    for held in range(_FOLDS):
        seen = [record for record, fold in zip(records, folds, strict=True) if fold != held]
        with TemporaryDirectory() as folder:
            checkpoint = Path(folder, "checkpoint")
            stored = _fit(FAST, corpus, gather(seen, treebank[::2]), seen, checkpoint, report, 5, held)
        unseen = [record for record, fold in zip(records, folds, strict=True) if fold == held]
        yield unseen, network.NetworkModel(stored)


def _fit(
    shape: Shape,
    corpus: Path,
    examples: Examples,
    records: list[Record],
    checkpoint: Path,
    report: Report,
    epochs: int,
    seed: int,
) -> ModelFile:
    torch.manual_seed(seed)
    trained = Network(shape, examples.tokens)

    def lessons(epoch: int) -> tuple[Examples, list[Ints]]:
        random = np.random.default_rng([seed, epoch])
        return examples, examples.batches(_windows(examples, records), 2000, random)

    groups = _own_weights(trained, 1e-2)
    fit(trained, epochs, lessons, groups, gather(*read_split(corpus, "dev")), report, checkpoint)
    return trained.stored(network.KIND, {"epochs": epochs, "seed": seed, "labelled": len(records)})
