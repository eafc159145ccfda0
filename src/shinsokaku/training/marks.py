"""Finding a file's labels among the markers that the tokeniser finds, and the classes that they name."""

import textwrap
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from tqdm import tqdm

from shinsokaku.analyzer import batches
from shinsokaku.arrays import Ints
from shinsokaku.roles import DEEP_CASES, NON, Label
from shinsokaku.syntax.markers import Markers, find_markers
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.words import Is
from shinsokaku.training.labelled import LabelledData

Report: TypeAlias = Callable[[str], None]

MOST_CLASSES = 200
_TOLERATED_SHARE = 0.01
"""Tokenisers differ, so this share of a file's labels may lie inside what is one word to ours: お気に入り."""


@dataclass(frozen=True)
class Located:
    """A batch of sentences. Arrays and lists after `markers` are [labels]."""

    tokens: Tokens
    markers: Markers
    marker: Ints
    record: list[int]
    label: list[str]


def locate(data: LabelledData, report: Report) -> Iterator[Located]:
    """The records in batches. Labels on no marker are reported at the end, or refused as slips."""
    tokenize = Tokenizer()
    lost: list[tuple[int, str]] = []
    inside: list[tuple[int, str]] = []
    rows = tqdm(enumerate(data.records), "reading", len(data.records), False, unit=" sentences", disable=None)
    for batch in batches(rows, lambda row: len(row[1].text)):
        tokens = tokenize([record.text for _, record in batch])
        marks = [(at, *mark) for at, (_, record) in enumerate(batch) for mark in record.labels]
        if not marks:
            continue
        markers = find_markers(tokens)
        marker_at = {start: marker for marker, start in enumerate(tokens.start[markers.token].tolist())}
        found = []
        for sentence, offset, particle, label in marks:
            start, record = int(tokens.sentence_bounds[sentence]) + offset, batch[sentence][0]
            if start in marker_at:
                found.append((marker_at[start], record, label))
            elif label != NON:
                token = np.minimum(tokens.at(np.array([sentence]), np.array([offset])), len(tokens) - 1)
                [word] = tokens.slices(tokens.start[token], tokens.end[token])
                lost.append(
                    (
                        record,
                        f"{particle} is part of {word}" if word != particle else f"this {word} marks no case",
                    )
                )
                if tokens.are(Is.CONTENT, token)[0] and start + len(particle) < tokens.end[token[0]]:
                    inside.append(lost[-1])
        if found:
            marker, records, labels = map(list, zip(*found, strict=True))
            yield Located(tokens, markers, np.array(marker), records, labels)
    if len(inside) > _TOLERATED_SHARE * data.names().total():
        raise data.fault(f"the label sits on no particle: {inside[0][1]}", inside[0][0])
    if lost:
        record, cause = lost[0]
        report(
            str(data.fault(f"left out a label ({len(lost):,} in all) on no case particle: {cause}", record))
        )


def own_classes(data: LabelledData) -> list[Label]:
    """A class for each of a user's labels but NON, the paper's in the paper's order."""
    names = data.names().keys() - {NON}
    if len(names) > MOST_CLASSES:
        raise data.fault(f"has {len(names):,} different labels; the limit is {MOST_CLASSES}")
    ordered = [*(name for name in DEEP_CASES if name in names), *sorted(names - DEEP_CASES.keys())]
    return [Label(name, name, name if name in DEEP_CASES else None) for name in ordered]


def listing(classes: Collection[Label]) -> str:
    """Classes for a message, so that a misspelt one shows."""
    names = textwrap.shorten(", ".join(label.code for label in classes), 200, placeholder=" …")
    return f"{len(classes)} classes ({names})"


def labelled_particles(data: LabelledData) -> list[str]:
    """The particles that have a train label. The まで of までに is labelled only for the sake of its に."""
    marks = ((record, mark) for record in data.records if record.split == "train" for mark in record.labels)
    return sorted(
        {particle for record, (offset, particle, _) in marks if not record.text.startswith("までに", offset)}
    )


def require_examples(data: LabelledData, classes: Collection[Label], learnt: Collection[str]) -> None:
    """Refuse a set of classes that cannot be learnt from the labels that train has."""
    if not learnt:
        raise data.fault("has no labelled particle to train on")
    for label in classes:
        if label.code not in learnt:
            uses = (
                at for at, row in enumerate(data.records) if any(label.code == mark[2] for mark in row.labels)
            )
            raise data.fault(
                f"the class {label.code} is empty: it has no example to train on", next(uses, None)
            )
    if len(classes) < 2:
        raise data.fault("has examples of one class only; two or more are needed")
