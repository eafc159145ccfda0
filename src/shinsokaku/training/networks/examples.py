"""Sentences with what a network should say of them, as arrays."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Bools, Floats, Ints
from shinsokaku.roles import LABELS
from shinsokaku.syntax.markers import find_markers
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import ENTITIES, Tree, align
from shinsokaku.training.corpus.build import read_labelled
from shinsokaku.training.corpus.labels import WRITTEN
from shinsokaku.training.corpus.records import TREEBANK, UNLABELLED, Record, read_rows
from shinsokaku.training.corpus.treebank import AnnotatedSentence

_LABEL_OF_CODE = {label.code: index for index, label in enumerate(LABELS)}


@dataclass
class Examples:
    """Arrays are [tokens] unless they say otherwise."""

    tokens: Tokens
    has_tree: Bools
    starts: Bools
    head_distance: NDArray[np.int16]
    """How many tokens on the head of the token's bunsetsu lies; 0 where there is none to learn."""
    entity: NDArray[np.int8]
    target: NDArray[np.int32]
    """The token's row in `targets`, or -1 if it is no labelled marker."""
    targets: Floats  # [labelled markers, labels + 1]: a distribution, then whether it is a compound

    @classmethod
    def blank(cls, texts: Sequence[str]) -> "Examples":
        tokens = Tokenizer()(texts)
        size = len(tokens)
        has_tree, starts = np.zeros((2, size), bool)
        targets = np.zeros((0, len(LABELS) + 1), np.float32)
        distance, entity, target = (
            np.zeros(size, np.int16),
            np.zeros(size, np.int8),
            np.full(size, -1, np.int32),
        )
        return cls(tokens, has_tree, starts, distance, entity, target, targets)

    def add_targets(self, positions: Ints, targets: Floats) -> None:
        self.target[positions] = len(self.targets) + np.arange(len(positions))
        self.targets = np.concatenate([self.targets, targets])

    def batches(self, windows: Ints, size: int, random: np.random.Generator) -> list[Ints]:
        """The windows, shuffled into batches of about `size` tokens and of nearly equal length."""
        lengths = np.diff(self.tokens.bounds)[windows]
        order = np.argsort(lengths * random.uniform(0.93, 1.07, len(windows)))
        batches = np.split(windows[order], np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1)
        return [batches[index] for index in random.permutation(len(batches))]


def read_split(
    corpus: Path, split: str, last_round: int | None = None
) -> tuple[list[Record], list[AnnotatedSentence]]:
    """One split's labelled and annotated sentences. No text of dev or test is among those of train."""
    records, treebank = read_labelled(corpus, last_round), read_rows(corpus / TREEBANK, AnnotatedSentence)
    both: list[Record | AnnotatedSentence] = [*records, *treebank]
    barred = {row.text for row in both if row.split != "train"} if split == "train" else set()
    return (
        [record for record in records if record.split == split and record.text not in barred],
        [sentence for sentence in treebank if sentence.split == split and sentence.text not in barred],
    )


def train_texts(corpus: Path) -> list[str]:
    """Every sentence that may be trained on, labelled or not, in an order that new labels do not change."""
    records = read_split(corpus, "train")[0] + read_rows(corpus / UNLABELLED, Record)
    return list(
        {
            row.sentence: row.text
            for row in sorted(records, key=lambda row: row.sentence)
            if row.source != WRITTEN
        }.values()
    )


def _as_typed(text: str) -> str:
    """One sentence in eight loses its full stop, as headlines, chat and examples do."""
    return text.removesuffix("。") or text if zlib.crc32(text.encode()) % 8 == 0 else text


def gather(
    records: Sequence[Record], treebank: Sequence[AnnotatedSentence], raw: Sequence[str] = ()
) -> Examples:
    """Each distinct sentence once, with its labels and its tree. Those with neither come last."""
    annotated = {sentence.text: sentence for sentence in treebank if len(sentence.bunsetsu) > 1}
    texts = list(dict.fromkeys([*(record.text for record in records), *annotated, *raw]))
    index = {text: place for place, text in enumerate(texts)}
    examples = Examples.blank(list(map(_as_typed, texts)))
    tokens = examples.tokens
    markers = find_markers(tokens)

    trees = [tree_of(annotated[text]) if text in annotated else None for text in texts]
    examples.has_tree, examples.starts, head = align(tokens, markers, trees)
    assert head is not None
    learnable = examples.has_tree & (tokens.window[head] == tokens.window)
    examples.head_distance[learnable] = np.maximum(head - np.arange(len(tokens)), 0)[learnable]
    spans = [(index[text], *span) for text, sentence in annotated.items() for span in sentence.entities]
    for sentence, start, end, kind in spans:
        first, last = tokens.at(
            np.array(sentence), np.array([start, min(end, len(_as_typed(texts[sentence]))) - 1])
        )
        examples.entity[first : last + 1] = ENTITIES.index(kind)

    marks = [(index[record.text], offset, code) for record in records for offset, _, code in record.labels]
    sentences, offsets = np.array([mark[:2] for mark in marks], np.int64).reshape(-1, 2).T
    position = np.minimum(tokens.at(sentences, offsets), len(tokens) - 1)
    found = (tokens.start[position] == tokens.sentence_bounds[sentences] + offsets) & np.isin(
        position, markers.token
    )
    targets = np.zeros((len(marks), len(LABELS) + 1), np.float32)
    targets[np.arange(len(marks)), [_LABEL_OF_CODE[code.rstrip("+")] for _, _, code in marks]] = 1
    targets[:, -1] = [code.endswith("+") for _, _, code in marks]
    examples.add_targets(position[found], targets[found])
    return examples


def tree_of(sentence: AnnotatedSentence) -> Tree:
    return Tree(
        [bunsetsu.start for bunsetsu in sentence.bunsetsu], [bunsetsu.head for bunsetsu in sentence.bunsetsu]
    )
