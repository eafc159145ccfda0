"""Bernoulli naive Bayes with tf-idf selection: equations 1 to 5 of Takeno et al. (2014)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Bools, Ints

Reals: TypeAlias = NDArray[np.float64]
Denominator: TypeAlias = Literal["printed", "textbook"]
DENOMINATORS: tuple[Denominator, ...] = ("printed", "textbook")
"""Equation 3 as printed divides by the examples of all classes; the textbook, by those of the one class."""


@dataclass(frozen=True)
class Occurrences:
    """The ones of a matrix [examples, features] of zeros and ones: δ in equation 2."""

    examples: int
    example: Ints  # [ones]
    feature: Ints  # [ones]

    @classmethod
    def of(cls, examples: Sequence[Sequence[str]], index: Mapping[str, int]) -> "Occurrences":
        """From each example's distinct features. Those not in the index are left out."""
        feature = np.array([index.get(name, -1) for names in examples for name in names], np.int64)
        example = np.arange(len(examples)).repeat([len(names) for names in examples])
        return cls(len(examples), example[feature >= 0], feature[feature >= 0])


@dataclass(frozen=True)
class Counts:
    n_fc: Ints  # [features, classes], examples of a class that have a feature
    n_c: Ints  # [classes], examples

    @classmethod
    def of(
        cls, examples: Sequence[Sequence[str]], gold: Ints, classes: int
    ) -> tuple[dict[str, int], "Counts"]:
        """The row of each feature that the examples have, and the counts."""
        index = {name: row for row, name in enumerate(sorted({name for names in examples for name in names}))}
        seen = Occurrences.of(examples, index)
        n_fc = np.bincount(seen.feature * classes + gold[seen.example], minlength=len(index) * classes)
        return index, cls(n_fc.reshape(-1, classes), np.bincount(gold, minlength=classes))

    @cached_property
    def tfidf(self) -> Reals:  # [features, classes]
        """Equation 5, whose n_c is a class's number of distinct features. 0 where a class lacks one."""
        occurs = self.n_fc > 0
        n_c, df = occurs.sum(0), occurs.sum(1, keepdims=True)
        tf = np.log2(np.maximum(self.n_fc, 1)) / np.log2(np.maximum(n_c, 2))
        idf = np.log2(len(self.n_c) / df) + 1
        return np.asarray(tf * idf)

    def selected(self, threshold: float | Reals | None) -> "Counts":
        """Without each class's features at or under the threshold: one for all, or one a class."""
        if threshold is None:
            return self
        return Counts(np.where(self.tfidf > threshold, self.n_fc, 0), self.n_c)

    def top_features(self, limit: int) -> list[list[tuple[int, float]]]:
        """For each class, the row and the tf-idf of its features that have the highest (Table 2)."""
        tfidf = self.tfidf
        order = np.lexsort((-self.n_fc, -tfidf), axis=0)[:limit]  # [limit, classes]
        return [
            [(row, float(tfidf[row, column])) for row in rows if self.n_fc[row, column]]
            for column, rows in enumerate(order.T.tolist())
        ]


class Classifier:
    """The logarithm of equation 2, as a sum: the prior, all features absent, a weight for each present."""

    def __init__(self, counts: Counts, alpha: float, denominator: Denominator) -> None:
        self.used: Bools = np.asarray(counts.n_fc.any(1))  # [features], the paper's F
        n_fc, n_c = counts.n_fc[self.used], counts.n_c
        p_fc = (n_fc + alpha) / ((n_c.sum() if denominator == "printed" else n_c) + 2 * alpha)  # equation 3
        p_c = (n_c + alpha) / (n_c.sum() + alpha * len(n_c))  # equation 4
        absent = np.log1p(-p_fc)
        self.prior: Reals = np.log(p_c)  # [classes]
        self.all_absent: Reals = absent.sum(0)  # [classes]
        self.weights = np.zeros(counts.n_fc.shape)  # [features, classes]
        self.weights[self.used] = np.log(p_fc) - absent

    def scores(self, seen: Occurrences) -> Reals:  # -> [examples, classes]
        """Equation 1 chooses the class with the highest."""
        present = [np.bincount(seen.example, row, seen.examples) for row in self.weights[seen.feature].T]
        return np.asarray(self.prior + self.all_absent + np.column_stack(present))
