"""The measures, over pairs of a right and a chosen label."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

_BINS = 10


class Share(Struct, frozen=True):
    right: int
    total: int
    accuracy: float | None

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> "Share":
        """Equation 7 of Takeno et al. (2014): right answers over all answers."""
        return cls(sum(outcomes), len(outcomes), sum(outcomes) / len(outcomes) if outcomes else None)


class ClassScore(Struct, frozen=True):
    precision: float
    recall: float
    f: float
    support: int

    @classmethod
    def of(cls, n_right: int, n_c: int, n_t: int) -> "ClassScore":
        """Equation 6: of a class that was chosen n_c times and is the right one n_t times."""
        precision = n_right / n_c if n_c else 0.0
        recall = n_right / n_t if n_t else 0.0
        f = 2 * precision * recall / (precision + recall) if n_right else 0.0
        return cls(precision, recall, f, n_t)


def class_scores(pairs: Sequence[tuple[str, str]], classes: Sequence[str]) -> dict[str, ClassScore]:
    """The score of each of the classes that is the right one at least once."""
    right = Counter(gold for gold, chosen in pairs if gold == chosen)
    golds, choices = Counter(gold for gold, _ in pairs), Counter(chosen for _, chosen in pairs)
    return {name: ClassScore.of(right[name], choices[name], golds[name]) for name in classes if golds[name]}


def calibration_error(confidences: Sequence[float], outcomes: Sequence[bool]) -> float | None:
    """The gap between confidence and accuracy in ten bins of equal width, weighted by their sizes."""
    if not confidences:
        return None
    bins = np.minimum((np.array(confidences) * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, outcomes))).sum() / len(bins))
