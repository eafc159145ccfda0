"""A decision tree in the manner of C5.0, on sparse binary features: gain ratio, then error-based pruning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from shinsokaku.arrays import Ints, bounds_of, owners, ranges
from shinsokaku.atomic import replacing

CONFIDENCE = 0.25
"""The confidence level of pruning, as in C5.0."""


@dataclass
class Tree:
    """Nodes in depth-first order. After a test comes the branch of the examples that have its feature."""

    tests: list[str | None]
    otherwise: list[int]
    """The first node of the other branch; 0 for a leaf."""
    counts: Ints  # [nodes, classes]


def grow(examples: Sequence[Iterable[str]], labels: Ints, least_cases: int) -> Tree:
    """Split until no test with `least_cases` examples on either side gains anything.

    Trees on sparse features are thousands of tests deep, so the larger side's counts come by subtraction.
    """
    classes = int(labels.max()) + 1
    bags = list(map(sorted, examples))
    names = sorted({feature for bag in bags for feature in bag})
    column = {name: index for index, name in enumerate(names)}
    bounds = bounds_of(list(map(len, bags)))
    owner, features = owners(bounds), np.array([column[name] for bag in bags for name in bag], np.int64)
    cells = features * classes + labels[owner]  # a feature and a class as one number
    holders = np.split(owner[features.argsort(kind="stable")], np.bincount(features).cumsum())
    entropy = special.xlogy(*[np.arange(len(labels) + 1)] * 2)  # n log n

    def counted(rows: Ints) -> tuple[Ints, Ints]:
        return np.unique(cells[ranges(bounds[rows], bounds[rows + 1] - bounds[rows])], return_counts=True)

    tests: list[str | None] = []
    otherwise: list[int] = []
    totals = []
    everything = np.arange(len(labels))
    waiting = [(everything, *counted(everything), -1)]
    while waiting:
        rows, present, counts, parent = waiting.pop()
        if parent >= 0:
            otherwise[parent] = len(tests)
        totals.append(np.bincount(labels[rows], minlength=classes))
        feature = _best_feature(present, counts, totals[-1], entropy, least_cases)
        tests.append(None if feature is None else names[feature])
        otherwise.append(0)
        if feature is not None:
            has = np.isin(rows, holders[feature], kind="table")
            few = has if 2 * np.count_nonzero(has) < len(rows) else ~has
            small = (rows[few], *counted(rows[few]))
            counts[present.searchsorted(small[1])] -= small[2]
            large = (rows[~few], present[counts > 0], counts[counts > 0])
            yes, no = (small, large) if few is has else (large, small)
            waiting += [(*no, len(tests) - 1), (*yes, -1)]
    return Tree(tests, otherwise, np.array(totals))


def _best_feature(
    present: Ints, counts: Ints, totals: Ints, entropy: NDArray[Any], least_cases: int
) -> int | None:
    """The feature of the highest gain ratio, among those of at least average gain."""
    size = totals.sum()
    if totals.max() == size or size < 2 * least_cases or not len(present):
        return None
    feature = present // len(totals)
    whole = totals[present - feature * len(totals)]
    first = np.flatnonzero(np.append(True, feature[1:] != feature[:-1]))
    having = np.add.reduceat(counts, first)  # [features]
    # Both are in nats, times the number of examples.
    split = entropy[size] - entropy[having] - entropy[size - having]
    gain = split - np.add.reduceat(entropy[whole] - entropy[counts] - entropy[whole - counts], first)
    viable = (np.minimum(having, size - having) >= least_cases) & (gain > 1e-9)
    if not viable.any():
        return None
    choices = np.flatnonzero(viable & (gain >= gain[viable].mean() - 1e-9))
    ratio = gain[choices] / split[choices]
    tied = choices[ratio > ratio.max() - 1e-9]
    return int(feature[first[tied[gain[tied].argmax()]]])


def pruned(tree: Tree) -> Tree:
    """Make a leaf of each subtree whose estimated errors are no fewer than that leaf's would be."""
    sizes = tree.counts.sum(1)
    errors = sizes - tree.counts.max(1)
    # The upper confidence limit of the binomial error rate, times the number of examples.
    estimated = (sizes * special.betaincinv(errors + 1, sizes - errors, 1 - CONFIDENCE)).tolist()
    tests = list(tree.tests)
    for node in reversed(range(len(tests))):
        if tests[node] is not None:
            below = estimated[node + 1] + estimated[tree.otherwise[node]]
            if estimated[node] <= below + 0.1:
                tests[node] = None
            else:
                estimated[node] = below
    kept, waiting = [], [0]
    while waiting:
        kept.append(node := waiting.pop())
        waiting += [] if tests[node] is None else [tree.otherwise[node], node + 1]
    place = {node: index for index, node in enumerate(kept)}
    otherwise = [0 if tests[node] is None else place[tree.otherwise[node]] for node in kept]
    return Tree([tests[node] for node in kept], otherwise, tree.counts[kept])


def export(examples: Sequence[set[str]], labels: Sequence[str], names_path: Path, data_path: Path) -> None:
    """Write C5.0's two files (step 3 of section 2.2)."""
    column = {name: index for index, name in enumerate(sorted(set().union(*examples)))}
    with replacing(names_path) as names, replacing(data_path) as data, data.open("wb") as rows:
        lines = [
            f"{', '.join(map(_escaped, sorted(set(labels))))}.\n",
            *(f"{_escaped(name)}: f, t." for name in column),
        ]
        names.write_text("\n".join(lines) + "\n", "utf-8")
        for bag, label in zip(examples, labels, strict=True):
            row = bytearray(b"f," * len(column))
            for feature in bag:
                row[2 * column[feature]] = ord("t")
            rows.write(row + f"{_escaped(label)}\n".encode())


def _escaped(name: str) -> str:
    return "".join(f"\\{character}" if character in ",:.|\\" else character for character in name)
