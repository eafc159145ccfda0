"""A fast model from a user's labels: the shipped parser, with its two role layers fitted again in NumPy.

Every step mixes the labels with rehearsal: particles of other sentences, with what the shipped model says of
them. That keeps what it knew, and tells a model with new classes which particles are in no case use.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

from shinsokaku.analyzer import batches
from shinsokaku.arrays import Bools, Floats, Ints, softmax
from shinsokaku.cases.network import role_inputs, role_scores
from shinsokaku.cases.own_labels import covered_forms
from shinsokaku.cases.shipped import fast_model
from shinsokaku.model_file import ModelFile
from shinsokaku.roles import DEEP_CASES, NON, OTHER, ROLES, Label
from shinsokaku.syntax.markers import FORMS, NI, Markers, find_markers
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.training.corpus.labels import written_sentences
from shinsokaku.training.corpus.records import Record
from shinsokaku.training.labelled import LabelledData
from shinsokaku.training.marks import (
    Report,
    labelled_particles,
    listing,
    locate,
    own_classes,
    require_examples,
)
from shinsokaku.training.role_layers import Lessons, RoleLayers, best_temperature, sigmoid

_LEAST_TO_CALIBRATE = 200
_HELD_OUT = 10
"""With no dev split, one sentence in so many is held out to calibrate on."""
_MOST_REHEARSED_NEIGHBOURS = 20_000
_SHIPPED_WORTH = 3000
"""With so many labels of a particle, the shipped model's view of its roles counts half."""


@dataclass(frozen=True)
class _Seen:
    """Markers as the shipped model sees them. Arrays are [markers]."""

    inputs: NDArray[np.float16]  # [markers, width]
    roles: Floats  # [markers, shipped labels]
    compound: Floats
    form: Ints

    @classmethod
    def of(cls, tokens: Tokens, markers: Markers) -> "_Seen":
        model = fast_model()
        inputs = role_inputs(
            model.layers, model.parser.parse(tokens, markers, model.vectors(tokens)), markers
        )
        scores = role_scores(model.layers, inputs)
        return cls(inputs.astype(np.float16), softmax(scores[:, :-1]), sigmoid(scores[:, -1]), markers.form)

    @classmethod
    def joined(cls, parts: Iterable["_Seen"]) -> "_Seen":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, rows: Ints | Bools) -> "_Seen":
        return _Seen(*(array[rows] for array in vars(self).values()))


def train_fast(data: LabelledData, anew: bool = False, report: Report = print) -> ModelFile:
    """Adapt the shipped model to labels that are our roles. Other labels, or `anew`, make new classes."""
    shipped = fast_model()
    has_roles, has_deep_cases = data.has_roles(), data.has_deep_cases()
    adapting = has_roles and not anew
    classes = _classes(data, anew)
    used = data.where(lambda record: record.split != "test")
    seen, names, records, rehearsed = _read(used, report)
    codes = [name.removesuffix("+") for name in names] if has_roles else names
    train = np.flatnonzero([record.split == "train" for record in records])
    learnt = {codes[row] for row in train}
    complete = adapting or (has_deep_cases and not anew)  # rehearsal teaches the classes that the data lacks
    require_examples(data, classes, learnt | {label.code for label in classes if complete and learnt})
    labels = [*classes, Label(NON)]
    index = {label.code: place for place, label in enumerate(labels)}
    gold = np.array([index[code] for code in codes])

    match = _membership(labels) if complete else _estimated_match(seen.roles[train], gold[train], len(labels))
    targets = np.eye(len(labels), dtype=np.float32)[gold]
    lessons = Lessons(
        seen.inputs, targets, _compounds(names, seen, labels, gold), np.ones(len(gold), np.float32)
    )
    trust = _SHIPPED_WORTH / (_SHIPPED_WORTH + np.bincount(seen.form[train], minlength=len(FORMS)))  # [forms]
    if not adapting:
        trust *= covered_forms(labelled_particles(data)) & complete
    rehearsal = _rehearsal(rehearsed, match, labels, trust.astype(np.float32))
    blend = match * (seen.roles[train].mean(0) + rehearsed.roles.mean(0))[:, None]

    def fitted(rows: Ints) -> RoleLayers:
        layers = RoleLayers(shipped.layers.weights, blend / blend.sum(0))
        layers.fit(lessons, rows, rehearsal)
        return layers

    layers = fitted(train)
    right = layers.scores(seen.inputs, train)[:, :-1].argmax(1) == gold[train]
    action = "adapted the shipped roles" if adapting else f"fitted {listing(classes)}"
    report(f"{action} on {len(train):,} labels, and gives {right.sum():,} of them back")
    settings = {"labels": msgspec.to_builtins(labels), "temperature": shipped.stored.settings["temperature"]}
    card = {"data": data.path.name, "examples": len(train), "parser": shipped.name}
    if len(held := _held_out(records)) >= _LEAST_TO_CALIBRATE:
        rest = np.setdiff1d(train, held)
        scores = (layers if len(rest) == len(train) else fitted(rest)).scores(seen.inputs, held)[:, :-1]
        settings["temperature"] = best_temperature(scores, gold[held])
        card["held_out_accuracy"] = accuracy = round(float(np.mean(scores.argmax(1) == gold[held])), 4)
        report(f"calibrated on {len(held):,} held-out labels, {accuracy:.1%} of them right")
    if not adapting:
        settings["particles"] = labelled_particles(data)
    return ModelFile(shipped.stored.kind, settings, {**shipped.stored.arrays, **layers.packed()}, card)


def _classes(data: LabelledData, anew: bool) -> list[Label]:
    """All but NON."""
    if data.has_roles():
        present = {name.removesuffix("+") for name in data.names()}
        return [label for label in ROLES if label.code in present or not anew]
    if data.has_deep_cases() and not anew:
        return [Label(name, name, name) for name in DEEP_CASES]
    return own_classes(data)


def _read(data: LabelledData, report: Report) -> tuple[_Seen, list[str], list[Record], _Seen]:
    """The labelled markers with their labels and records, and markers with no label to rehearse on."""
    labelled, unlabelled, names = [], [], []
    records: list[Record] = []
    room = _MOST_REHEARSED_NEIGHBOURS
    for batch in locate(data, report):
        seen = _Seen.of(batch.tokens, batch.markers)
        labelled.append(seen[batch.marker])
        unlabelled.append(seen[np.setdiff1d(np.arange(len(batch.markers)), batch.marker)[:room]])
        room -= len(unlabelled[-1].form)
        names += batch.label
        records += (data.records[record] for record in batch.record)
    if not labelled:
        raise data.fault("has no labelled particle to train on")
    tokenize = Tokenizer()
    for tokens in map(tokenize, batches(written_sentences(), len)):
        unlabelled.append(_Seen.of(tokens, find_markers(tokens)))
    seen, others = _Seen.joined(labelled), _Seen.joined(unlabelled)
    taken = {zlib.crc32(row) for row in seen.inputs}  # a sentence may have a row for each of its particles
    return seen, names, records, others[np.array([zlib.crc32(row) not in taken for row in others.inputs])]


def _membership(labels: Sequence[Label]) -> Floats:  # [shipped labels, labels]
    """Which class each shipped label belongs to, where the classes are our roles or the eight deep cases."""
    shipped = fast_model().labels
    return np.array(
        [[new.code in (old.code, old.deep_case) for new in labels] for old in shipped], np.float32
    )


def _estimated_match(roles: Floats, gold: Ints, labels: int) -> Floats:  # -> [shipped labels, labels]
    """P(class | shipped label), as the labelled markers show it. NON, the last of both, stays itself."""
    together = roles.T @ np.eye(labels, dtype=np.float32)[gold] + np.float32(0.1 / labels)
    together[-1] = together[:, -1] = 0
    together[-1, -1] = 1
    return np.asarray(together / together.sum(1, keepdims=True))


def _compounds(names: Sequence[str], seen: _Seen, labels: Sequence[Label], gold: Ints) -> Floats:
    """Whether each labelled marker starts a compound: as the file says, if it marks any, else as before."""
    marked = np.array([name != labels[label].code for name, label in zip(names, gold, strict=True)])  # by a +
    if marked.any():
        return marked.astype(np.float32)
    # A compound's deep case is always その他, which must not overrule a label that names another.
    possible = np.array([label.code == OTHER or label.code not in DEEP_CASES for label in labels])
    return np.asarray(seen.compound * possible[gold], np.float32)


def _rehearsal(seen: _Seen, match: Floats, labels: Sequence[Label], trust: Floats) -> Lessons:
    targets = seen.roles @ match  # [markers, labels]
    codes = [label.code for label in labels]
    if OTHER in codes:
        moved = targets[:, :-1] * (seen.compound * (seen.form == NI))[:, None]
        targets[:, :-1] -= moved
        targets[:, codes.index(OTHER)] += moved.sum(1)
    return Lessons(seen.inputs, targets, seen.compound, trust[seen.form])


def _held_out(records: Sequence[Record]) -> Ints:
    """The labels to calibrate on: those of dev, if it has enough, else some of train's that are not hard."""
    dev = np.flatnonzero([record.split == "dev" for record in records])
    if len(dev) >= _LEAST_TO_CALIBRATE:
        return dev
    drawn = [
        zlib.crc32(row.text.encode(errors="replace")) % _HELD_OUT == 0 and row.is_typical for row in records
    ]
    return np.union1d(dev, np.flatnonzero(drawn))
