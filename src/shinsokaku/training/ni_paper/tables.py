"""The paper's tables, and the numbers behind its figures."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Bools
from shinsokaku.cases.bayes import DENOMINATORS, Counts, Denominator
from shinsokaku.training.evaluation.metrics import ClassScore, class_scores
from shinsokaku.training.ni_paper.grid import DEPTHS, KEEP_ALL, THRESHOLDS, Grid, Setting

PAPER_DEPTH, PAPER_THRESHOLD = 6, 0.4
"""Where the paper's Figures 1 and 2 peak."""
ALL = "all"


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[Any]]


def summary(grid: Grid) -> Table:
    rows = []
    majority = np.bincount(grid.examples.gold[grid.training[None]]).argmax()
    rows.append(["-", "commonest class", "-", "-", *_scores(grid, np.full(len(grid.held), majority)), "-"])
    for denominator in DENOMINATORS:
        plain = Setting(None, denominator)
        chosen = grid.choices[plain][grid.best(plain, grid.dev)]
        for name, depth, threshold, choices, is_new in _variants(grid, plain):
            chance = f"{_sign_test(grid, choices, chosen):.2g}" if is_new else "-"
            rows.append([denominator, name, depth, threshold, *_scores(grid, choices), chance])
    columns = ["equation 3", "setting", "depth", "threshold", "dev", "test", "p"]
    sizes = (
        f"{len(grid.training[None]):,} train, {grid.dev.sum():,} dev and {grid.test.sum():,} test examples"
    )
    return Table(f"Accuracy (%) with {sizes}", columns, rows)


def _variants(grid: Grid, plain: Setting) -> Iterator[tuple[str, int, str, NDArray[np.integer], bool]]:
    """Name, depth, threshold and choices of each, and whether it goes beyond the paper's method."""
    paired = plain._replace(pairs=True)
    for name, setting, (depth, place) in (
        ("words as they are", plain, (0, 0)),
        ("the paper's best setting", plain, (PAPER_DEPTH, THRESHOLDS.index(PAPER_THRESHOLD))),
        ("best of the grid on test", plain, grid.best(plain, grid.test)),
        ("chosen on dev", plain, grid.best(plain, grid.dev)),
        ("+ noun-verb pairs", paired, grid.best(paired, grid.dev)),
    ):
        yield name, depth, _threshold(THRESHOLDS[place]), grid.choices[setting][depth, place], setting.pairs
    for name, setting in (("+ a threshold per class", plain), ("+ both", paired)):
        thresholds, choices = grid.class_thresholds(setting)
        yield name, grid.best(setting, grid.dev)[0], " ".join(map(_threshold, thresholds)), choices, True


def _sign_test(grid: Grid, first: NDArray[np.integer], second: NDArray[np.integer]) -> float:
    """The two-sided p of McNemar's exact test on the test split."""
    right, also_right = (first == grid.gold)[grid.test], (second == grid.gold)[grid.test]
    wins, losses = int((right & ~also_right).sum()), int((~right & also_right).sum())
    tail = sum(math.comb(wins + losses, count) for count in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << (wins + losses)))


def by_depth(grid: Grid, denominator: Denominator) -> tuple[Table, Table]:
    """Figure 1: test accuracy, and the number of features, with no selection."""
    columns = ["depth", *(source or ALL for source in grid.training)]
    accuracies = [
        [
            depth,
            *(
                _percent(grid.accuracy(grid.choices[Setting(source, denominator)][depth, 0], grid.test))
                for source in grid.training
            ),
        ]
        for depth in DEPTHS
    ]
    features = [[depth, *(counts[depth] for counts in grid.feature_counts.values())] for depth in DEPTHS]
    return Table("Figure 1a: accuracy (%) by depth", columns, accuracies), Table(
        "Figure 1b: features by depth", columns, features
    )


def by_threshold(grid: Grid, denominator: Denominator, counts: Counts) -> tuple[Table, Table]:
    """Figure 2: each class's F and the accuracy, and the number of features, at the paper's depth."""
    names = _names(grid)
    scores, features = [], []
    for threshold, choices in zip(
        THRESHOLDS, grid.choices[Setting(None, denominator)][PAPER_DEPTH], strict=True
    ):
        found = _class_scores(grid, choices)
        row = [_percent(found[name].f) if name in found else None for name in names]
        scores.append([_threshold(threshold), *row, _percent(grid.accuracy(choices, grid.test))])
        kept = counts.selected(threshold).n_fc > 0
        features.append([_threshold(threshold), *kept.sum(0).tolist(), int(kept.any(1).sum())])
    return (
        Table("Figure 2a: F and accuracy (%) by threshold", ["threshold", *names, "accuracy"], scores),
        Table("Figure 2b: features by threshold", ["threshold", *names, ALL], features),
    )


def by_class(grid: Grid, denominator: Denominator) -> Table:
    """Equation 6, which the paper's section 3.3 discusses."""
    choices = grid.choices[Setting(None, denominator)][PAPER_DEPTH, THRESHOLDS.index(PAPER_THRESHOLD)]
    rows = [
        [name, score.support, *map(_percent, (score.precision, score.recall, score.f))]
        for name, score in _class_scores(grid, choices).items()
    ]
    title = f"Each class at depth {PAPER_DEPTH} and threshold {PAPER_THRESHOLD} (%)"
    return Table(title, ["class", "examples", "precision", "recall", "F"], rows)


def top_features(grid: Grid, features: list[str], counts: Counts, limit: int = 5) -> Table:
    rows = [
        [name, *(f"{features[row]} ({tfidf:.2f})" for row, tfidf in top), *[""] * (limit - len(top))]
        for name, top in zip(_names(grid), counts.top_features(limit), strict=True)
    ]
    return Table(
        "Table 2: the features with the highest tf-idf", ["class", *map(str, range(1, limit + 1))], rows
    )


def by_source(grid: Grid, denominator: Denominator) -> Table:
    """Table 3, each cell by the paper's best of the grid and by the setting that dev chooses."""
    sources = [source for source in grid.training if source is not None]
    tested = sorted(set(grid.source[grid.test].tolist()) - {""})
    sets: dict[str, Bools] = {source: grid.source == source for source in tested}
    sets["mixed"] = _equal_shares(grid, grid.dev) | _equal_shares(grid, grid.test)
    rows = []
    for name, member in sets.items():
        test, dev = member & grid.test, member & grid.dev if (member & grid.dev).any() else grid.dev
        for way, where in (("test", test), ("dev", dev)):
            settings = (Setting(source, denominator) for source in sources)
            cells = (
                grid.accuracy(grid.choices[setting][grid.best(setting, where)], test) for setting in settings
            )
            rows.append([name, int(test.sum()), way, *map(_percent, cells)])
    title = (
        f"Table 3: accuracy (%) after training on {len(grid.training[sources[0]]):,} examples of one source"
    )
    return Table(title, ["tested on", "examples", "chosen on", *sources], rows)


def _equal_shares(grid: Grid, where: Bools) -> Bools:
    """A random part of these examples, with as many from each source."""
    random = np.random.default_rng(0)
    groups = [np.flatnonzero(where & (grid.source == source)) for source in np.unique(grid.source[where])]
    drawn = [random.choice(group, min(map(len, groups)), replace=False) for group in groups]
    return np.isin(np.arange(len(where)), drawn)


def _names(grid: Grid) -> list[str]:
    return [label.code for label in grid.examples.classes]


def _class_scores(grid: Grid, choices: NDArray[np.integer]) -> dict[str, ClassScore]:
    names = np.array([*_names(grid), ""])  # the last for a class that train lacks
    pairs = zip(names[grid.gold[grid.test]].tolist(), names[choices[grid.test]].tolist(), strict=True)
    return class_scores(list(pairs), _names(grid))


def _scores(grid: Grid, choices: NDArray[np.integer]) -> list[float]:
    return [_percent(grid.accuracy(choices, where)) for where in (grid.dev, grid.test)]


def _percent(share: Any) -> float:
    return round(100 * float(share), 1)


def _threshold(threshold: float) -> str:
    return "none" if threshold == KEEP_ALL else f"{threshold:.1f}"
