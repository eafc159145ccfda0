"""Choosing the sentences whose labels would teach the models most."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from tqdm import tqdm

from shinsokaku.analyzer import batches
from shinsokaku.arrays import Floats
from shinsokaku.cases.model import CaseModel
from shinsokaku.errors import InputError
from shinsokaku.roles import LABELS
from shinsokaku.syntax.markers import FORMS, find_markers
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.training.corpus.records import Record
from shinsokaku.training.corpus.sheets import UNKNOWN

_LENGTHS = range(7, 121)
_PARTICLE_WEIGHTS = {"で": 1.3, "は": 1.1, "に": 1.5}
_ROLE_WEIGHTS = np.array(
    [{"ROL": 2, "PUR": 2, "AGT": 1.3, "EXP": 1.3}.get(label.code, 1) for label in LABELS]
)
_LARGEST_SHARE = 0.25
"""No source gives more of a pick than this, so that old or odd text does not crowd out the rest."""
_MOST_ALIKE = 4
"""How many sentences may be picked for the same few characters around their most doubtful particle."""


class Opinion(NamedTuple):
    """The models' mean view of a sentence's markers."""

    record: Record
    marks: list[tuple[int, str]]
    probabilities: Floats  # [marks, labels]


def opinions(records: Sequence[Record], models: Sequence[CaseModel]) -> Iterator[Opinion]:
    if any(tuple(model.labels) != LABELS for model in models):
        raise InputError("the models must have the 23 roles as their labels")
    tokenize = Tokenizer()
    counted = tqdm(records, "reading", leave=False, unit=" sentences", disable=None)
    for batch in batches(counted, lambda record: len(record.text)):
        tokens = tokenize([record.text for record in batch])
        markers = find_markers(tokens)
        mean = np.mean([model.read(tokens, markers).probabilities for model in models], axis=0)
        sentence = tokens.sentence[tokens.window[markers.token]]
        offsets = (tokens.start[markers.token] - tokens.sentence_bounds[sentence]).tolist()
        # Labels put the mark of にて on its に.
        marks = [
            (offset, FORMS[form].removesuffix("て"))
            for offset, form in zip(offsets, markers.form, strict=True)
        ]
        bounds = sentence.searchsorted(np.arange(len(batch) + 1))
        for record, start, end in zip(batch, bounds[:-1], bounds[1:], strict=True):
            if start < end and all(record.text.startswith(particle, at) for at, particle in marks[start:end]):
                yield Opinion(record, marks[start:end], mean[start:end])


def most_doubtful(records: Sequence[Record], models: Sequence[CaseModel], count: int) -> list[Record]:
    """Sentences that the models are unsure of or disagree on; either makes their mean probability low."""
    ranked = []
    readable = [
        record for record in records if len(record.text) in _LENGTHS and not {*"[]\t"} & {*record.text}
    ]
    for record, marks, probabilities in opinions(readable, models):
        weights = (
            probabilities @ _ROLE_WEIGHTS * [_PARTICLE_WEIGHTS.get(particle, 0.8) for _, particle in marks]
        )
        doubts = (1 - probabilities.max(1)) * weights
        offset = marks[doubts.argmax()][0]
        marked = replace(record, sample="hard", labels=[(*mark, UNKNOWN) for mark in marks])
        ranked.append(
            (doubts.sum() / (len(marks) + 2) ** 0.7, record.text[max(offset - 2, 0) : offset + 3], marked)
        )
    picked: list[Record] = []
    taken: Counter[str] = Counter()
    share = max(_LARGEST_SHARE, 1 / len({record.source for record in records}))
    for _, context, record in sorted(ranked, key=lambda item: -item[0]):
        if len(picked) < count and taken[record.source] < share * count and taken[context] < _MOST_ALIKE:
            picked.append(record)
            taken.update([record.source, context])
    return picked


def contradicted(records: Sequence[Record], model: CaseModel, confidence: float) -> list[Record]:
    """Labelled sentences where a model that was not trained on them is sure of another label."""
    found = []
    for record, marks, probabilities in opinions(records, [model]):
        said = {offset: row for (offset, _), row in zip(marks, probabilities, strict=True)}
        if not {*"[]\t"} & {*record.text} and any(
            offset in said
            and said[offset].max() >= confidence
            and LABELS[said[offset].argmax()].code != code[:3]
            for offset, _, code in record.labels
        ):
            found.append(record)
    return found
