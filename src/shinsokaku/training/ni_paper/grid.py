"""Naive Bayes at every depth and threshold, for each training set."""

import zlib
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from shinsokaku.arrays import Bools, Ints
from shinsokaku.cases.bayes import DENOMINATORS, Classifier, Counts, Denominator, Occurrences, Reals
from shinsokaku.cases.features import Features
from shinsokaku.taxonomy import Taxonomy
from shinsokaku.training.labelled import LabelledData
from shinsokaku.training.marks import Report
from shinsokaku.training.naive_bayes import Examples, read_examples

DEPTHS = range(16)
KEEP_ALL = -1.0
"""The threshold that selects nothing out. Even 0 removes every feature that a class has only once."""
THRESHOLDS = (KEEP_ALL, *(step / 10 for step in range(16)))
_MOST_SOURCES = 12


class Setting(NamedTuple):
    source: str | None
    """The source whose sample is the training set; None for all of train."""
    denominator: Denominator
    pairs: bool = False


@dataclass(frozen=True)
class Trial:
    """One training set's counts, and what they know of the held-out examples."""

    features: list[str]
    counts: Counts
    seen: Occurrences
    alpha: float

    def choices(self, threshold: float | Reals, denominator: Denominator) -> Ints:  # -> [held]
        classifier = Classifier(self.counts.selected(threshold), self.alpha, denominator)
        return np.asarray(classifier.scores(self.seen).argmax(1))


class Grid:
    """`held` are the examples of dev and test; masks and choices are over those."""

    def __init__(self, data: LabelledData, taxonomy: Taxonomy, alpha: float, report: Report) -> None:
        self.examples = examples = read_examples(_with_splits(data, report), report)
        self._taxonomy, self._alpha = taxonomy, alpha
        self.held = np.concatenate([examples.rows("dev"), examples.rows("test")])
        self.gold: Ints = examples.gold[self.held]
        self.dev: Bools = np.arange(len(self.held)) < len(examples.rows("dev"))
        self.test: Bools = ~self.dev
        if not (self.dev.any() and self.test.any()):
            raise data.fault("has too few examples for a dev and a test split")
        self.source = np.array([examples.records[row].source for row in self.held])
        self.training = {None: examples.rows("train"), **_equal_samples(examples, report)}
        self.choices: dict[Setting, NDArray[np.uint8]] = {}  # each [depths, thresholds, held]
        self.feature_counts: dict[str | None, list[int]] = {
            source: [] for source in self.training
        }  # [depths]

    def search(self, denominator: Denominator) -> None:
        """Fill in `choices`: each source with this form of equation 3, and all of train in every variant."""
        settings = [Setting(None, form, pairs) for pairs in (False, True) for form in DENOMINATORS]
        settings += [Setting(source, denominator) for source in self.training if source is not None]
        for setting in settings:
            self.choices[setting] = np.zeros((len(DEPTHS), len(THRESHOLDS), len(self.held)), np.uint8)
        for depth in tqdm(DEPTHS, "grid search", unit="depth", disable=None):
            trials = {pairs: self.trials(depth, pairs) for pairs in (False, True)}
            for source, trial in trials[False].items():
                self.feature_counts[source].append(len(trial.features))
            for setting in settings:
                trial = trials[setting.pairs][setting.source]
                self.choices[setting][depth] = [trial.choices(at, setting.denominator) for at in THRESHOLDS]

    def trials(self, depth: int, pairs: bool = False) -> dict[str | None, Trial]:
        """By training set; with pairs, for all of train only."""
        examples = self.examples
        found = list(map(Features(self._taxonomy, depth, pairs).of, examples.evidence))
        held = [found[row] for row in self.held]
        trials = {}
        for source in [None] if pairs else self.training:
            rows = self.training[source]
            index, counts = Counts.of(
                [found[row] for row in rows], examples.gold[rows], len(examples.classes)
            )
            trials[source] = Trial(list(index), counts, Occurrences.of(held, index), self._alpha)
        return trials

    def accuracy(self, choices: NDArray[np.integer], where: Bools) -> Reals:  # [..., held] -> [...]
        """Equation 7."""
        return np.asarray((choices[..., where] == self.gold[where]).mean(-1))

    def best(self, setting: Setting, where: Bools) -> tuple[int, int]:
        """The depth, and the place in THRESHOLDS, that are most accurate on these examples."""
        return divmod(int(self.accuracy(self.choices[setting], where).argmax()), len(THRESHOLDS))

    def class_thresholds(self, setting: Setting) -> tuple[Reals, Ints]:
        """A threshold for each class, and the choices: from dev's best setting, by coordinate ascent."""
        depth, place = self.best(setting, self.dev)
        trial = self.trials(depth, setting.pairs)[setting.source]
        thresholds = np.full(len(self.examples.classes), THRESHOLDS[place])
        best, previous = self.accuracy(self.choices[setting][depth, place], self.dev), np.array(-1.0)
        while best > previous:
            previous = best
            for column in range(len(thresholds)):
                for threshold in THRESHOLDS:
                    tried = np.where(np.arange(len(thresholds)) == column, threshold, thresholds)
                    if (
                        accuracy := self.accuracy(trial.choices(tried, setting.denominator), self.dev)
                    ) > best:
                        best, thresholds = accuracy, tried
        return thresholds, trial.choices(thresholds, setting.denominator)


def _with_splits(data: LabelledData, report: Report) -> LabelledData:
    """A tenth of the train sentences for dev and for test, where the data lacks either."""
    present = {record.split for record in data.records}
    missing = dict(enumerate(split for split in ("dev", "test") if split not in present))
    if not missing:
        return data
    report(
        f"the data has no {' or '.join(missing.values())} split; a tenth of the sentences is drawn for each"
    )
    records = [
        msgspec.structs.replace(record, split=missing.get(zlib.crc32(record.text.encode()) % 10, "train"))
        if record.split == "train"
        else record
        for record in data.records
    ]
    return replace(data, records=records)


def _equal_samples(examples: Examples, report: Report) -> dict[str | None, Ints]:
    """From each source's train examples, a random sample as large as the smallest source."""
    sizes = Counter(record.source for record in examples.records if record.split == "train" and record.source)
    if not 2 <= len(sizes) <= _MOST_SOURCES:
        report(
            f"Table 3 is left out: it needs a `source` column that names from 2 to {_MOST_SOURCES} corpora"
        )
        return {}
    random, size = np.random.default_rng(0), min(sizes.values())
    return {
        source: random.choice(examples.rows("train", source), size, replace=False) for source in sorted(sizes)
    }
