"""Fit the default attribute model."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy import linalg, optimize, special

from shinsokaku.arrays import Floats, Ints
from shinsokaku.errors import InputError
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates.default import KIND, SIGNALS, DefaultModel
from shinsokaku.predicates.description import Description, describe
from shinsokaku.predicates.kernel import SIDES, Memory
from shinsokaku.predicates.network import VOTES
from shinsokaku.predicates.notation import Entry
from shinsokaku.training.dictionary.examples import folds, predicate_keys
from shinsokaku.training.dictionary.network import fit_network

MOST_EXAMPLES = 40_000
"""The kernel matrix takes 4 bytes for each pair of examples."""
_RIDGE = {"japanese": 0.12, "english": 0.075}
_BLOCK = 256
_FINEST_STEP = 1 / 100
_Rounded = tuple[NDArray[np.int8], Floats]
"""Coefficients as whole numbers, [entries, attributes], and the step of each row, [entries, 1]."""
_USUAL_WEIGHTS = {
    "japanese": (0.35, -0.2, 0.7, 0.3, 0.3, 0.5, -4, 10, 3, 4),
    "english": (0.3, -0.2, 0, 0.3, 0.3, 0.5, -4, 10, 3, 4),
}
"""The weights of the signals on the Predicate Thesaurus. A small dictionary's stay near them."""
_LEAST_VOTES = {"japanese": (0.7, 0, 0, 0), "english": (0, 0, 0, 0)}
"""A dictionary seldom lists one sense twice, so a free fit would count against a predicate's known senses.
Users' entries mostly have such a sense, the more surely where no English says otherwise."""
_COPULAS = ("だ", "です", "である")


def fit_default(
    entries: Sequence[Entry], labels: Ints, attributes: list[str], card: dict[str, Any]
) -> ModelFile:
    """Fit on all but a held-out part to weigh the signals, and on everything for the rest."""
    if len(entries) > MOST_EXAMPLES:
        raise InputError(f"the default model takes at most {MOST_EXAMPLES:,} entries, not {len(entries):,}")
    held_out = _held_out(entries, labels)
    order = np.argsort(held_out, kind="stable")
    entries, labels, kept = [entries[row] for row in order], labels[order], int((~held_out).sum())
    described = describe(entries)
    sides = SIDES[: 1 + bool(described.english.any())]
    memory = Memory(described)
    trial, final = zip(*(_coefficients(memory, described, labels, side, kept) for side in sides), strict=True)

    first = _arrays(described.take(slice(kept)), labels[:kept], dict(zip(sides, trial, strict=True)))
    weights = _weights(
        DefaultModel(ModelFile(KIND, {"attributes": attributes}, first, {})), described, labels, kept, sides
    )

    arrays = _arrays(described, labels, dict(zip(sides, final, strict=True)))
    patterns = "\n".join(_without_nouns(entries[row]) for row in _by_attribute(described, labels))
    arrays["known/patterns"] = np.frombuffer(zlib.compress(patterns.encode(), 9), np.uint8)
    copulas = Counter(
        label for entry, label in zip(entries, labels, strict=True) if entry.predicate in _COPULAS
    )
    copula = attributes[copulas.most_common()[0][0]] if copulas else None
    return ModelFile(KIND, {"attributes": attributes, "weights": weights, "copula": copula}, arrays, card)


def _held_out(entries: Sequence[Entry], labels: Ints) -> NDArray[np.bool_]:
    """A twentieth of the entries and a twentieth of the predicates, but never all of an attribute's."""
    held_out = (folds(list(map(str, entries)), 20, seed=1) == 0) | (
        folds(predicate_keys(entries), 20, seed=2) == 0
    )
    found: NDArray[np.bool_] = held_out & np.isin(labels, labels[~held_out])
    return found


def _coefficients(memory: Memory, entries: Description, labels: Ints, side: str, kept: int) -> list[_Rounded]:
    """Kernel ridge regression, (K + λI) α = Y, on the first `kept` entries and on all.

    The Cholesky factor of the first is a corner of that of the second, so one factorisation serves both.
    """
    count = len(labels)
    kernel = np.zeros((count, count), np.float32)  # only the lower triangle is touched
    for start in range(0, count, _BLOCK):
        end = start + _BLOCK
        for row, similarities in enumerate(
            memory.compare(entries.take(slice(start, end)), side == "english", end), start
        ):
            kernel[row, :end] = similarities.kernel()
            kernel[row, row] += _RIDGE[side]
    upper, _ = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    half_solved = linalg.solve_triangular(upper, targets, trans="T", check_finite=False)
    return [_rounded_solution(upper, half_solved[:size]) for size in (kept, count)]


def _rounded_solution(upper: Floats, right: Floats) -> _Rounded:
    """Solve U α = right in whole steps. Each row makes up for the rounding of the rows after it.

    Rounding the exact solution instead would ruin it, since large kernel values must nearly cancel.
    """
    solution, steps = np.zeros(right.shape, np.float32), np.empty((len(right), 1), np.float32)
    for end in range(len(right), 0, -_BLOCK):
        start = max(end - _BLOCK, 0)
        left = right[start:end] - upper[start:end, end : len(right)] @ solution[end:]
        for row in range(end - 1, start - 1, -1):
            exact = (left[row - start] - upper[row, row + 1 : end] @ solution[row + 1 : end]) / upper[
                row, row
            ]
            steps[row] = max(_FINEST_STEP, np.abs(exact).max() / 127)
            solution[row] = np.rint(exact / steps[row]) * steps[row]
    return np.rint(solution / steps).astype(np.int8), steps


def _by_attribute(entries: Description, labels: Ints) -> Ints:
    """An order by attribute. Like entries lie together within one, which compresses well."""
    return np.lexsort((*entries.head.T[:2], labels))


def _arrays(entries: Description, labels: Ints, coefficients: dict[str, _Rounded]) -> dict[str, NDArray[Any]]:
    order = _by_attribute(entries, labels)
    known = {**entries.take(order)._asdict(), "labels": labels[order]}
    return (
        {f"known/{name}": array.astype(np.min_scalar_type(array.max())) for name, array in known.items()}
        | {f"kernel/{side}": whole[order] for side, (whole, _) in coefficients.items()}
        | {f"kernel/{side} step": steps[order] for side, (_, steps) in coefficients.items()}
        | fit_network(entries, labels, labels.max() + 1)
    )


def _weights(
    model: DefaultModel, entries: Description, labels: Ints, kept: int, sides: Sequence[str]
) -> dict[str, list[float]]:
    """The weights of the signals that make the held-out entries' attributes likeliest."""
    weights = {}
    for side in sides:
        rows = kept + np.flatnonzero(entries.english[kept:].any(1) | (side == "japanese"))
        batches = [
            model.signals(entries.take(rows[at : at + _BLOCK]), side)[0] for at in range(0, len(rows), _BLOCK)
        ]
        signals = np.concatenate([np.empty((0, len(model.attributes), len(SIGNALS)), np.float32), *batches])
        weights[side] = _likeliest(signals, labels[rows], side)
    return weights


def _likeliest(signals: Floats, labels: Ints, side: str) -> list[float]:
    usual, least = _USUAL_WEIGHTS[side], dict(zip(VOTES, _LEAST_VOTES[side], strict=True))
    bounds = [(least.get(signal), None) for signal in SIGNALS]
    flat, truth = signals.reshape(-1, len(usual)).astype(float), (np.arange(len(labels)), labels)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = special.log_softmax((flat @ weights).reshape(signals.shape[:2]), axis=1)
        error = np.exp(logs)
        error[truth] -= 1
        drift = weights - usual
        return drift @ drift / 2 - logs[truth].sum(), drift + error.ravel() @ flat

    found: list[float] = optimize.minimize(loss, usual, jac=True, bounds=bounds).x.round(3).tolist()
    return found


def _without_nouns(entry: Entry) -> str:
    return str(replace(entry, slots=tuple(replace(slot, fillers=()) for slot in entry.slots)))
