"""The paper's Table 1, and checking a dictionary against itself."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from shinsokaku.arrays import Bools
from shinsokaku.errors import InputError
from shinsokaku.predicates.assistant import Assistant, Finding, model_of
from shinsokaku.predicates.notation import Entry, plain_attribute
from shinsokaku.training.dictionary.examples import folds
from shinsokaku.training.dictionary.fitting import Recipe, train
from shinsokaku.training.evaluation.metrics import calibration_error

MATCH, ACCEPTABLE, RULED_OUT, FAILURE = OUTCOMES = (
    "match",
    "different but acceptable",
    "ruled out by a rule",
    "failure",
)
_TOP, _FOLDS = 5, 5


class Answer(NamedTuple):
    """A model's first attribute for an entry, before the conditions are applied."""

    entry: Entry
    attribute: str
    probability: float
    outcome: str
    breaks_rule: bool
    hits: tuple[bool, bool, bool]
    """Whether a stored attribute is in the top five; and after the conditions, first, and in the top five."""


def answers(
    assistant: Assistant, entries: Iterable[Entry], judged: Mapping[str, Collection[str]] | None
) -> list[Answer]:
    """`judged` has each entry's acceptable attributes. Without it, those with a stored one's parent are."""
    found = []
    for entry, ranking in assistant.rank(entries):
        stored = set(map(plain_attribute, entry.attributes))
        top = [
            assistant.model.attributes[label]
            for label in np.argsort(-ranking.probabilities, kind="stable")[:_TOP]
        ]
        advice = assistant.advise(entry, ranking, _TOP)
        sifted = [suggestion.attribute for suggestion in advice.suggestions]
        first, breaks_rule = plain_attribute(top[0]), sifted[:1] != top[:1]
        if judged is None:
            acceptable = "/" in first and _parent(first) in map(_parent, stored)
        else:
            acceptable = first in map(plain_attribute, judged.get(str(entry), ()))
        outcome = (
            MATCH if first in stored else RULED_OUT if breaks_rule else ACCEPTABLE if acceptable else FAILURE
        )
        in_top, first_sifted, in_sifted = (
            not stored.isdisjoint(map(plain_attribute, names)) for names in (top, sifted[:1], sifted)
        )
        found.append(
            Answer(
                entry,
                top[0],
                float(ranking.probabilities.max()),
                outcome,
                breaks_rule,
                (in_top, first_sifted, in_sifted),
            )
        )
    return found


def figures(found: Sequence[Answer]) -> dict[str, float | None]:
    """Shares of the answers, by name."""
    outcomes = np.array([answer.outcome for answer in found])
    right, rejected = outcomes == MATCH, np.array([answer.breaks_rule for answer in found])
    hits = np.mean([answer.hits for answer in found], 0).tolist()
    return {
        **{outcome: _share(outcomes == outcome) for outcome in OUTCOMES},
        "errors ruled out": _share(rejected[~right]),
        "matches ruled out": _share(rejected[right]),
        **dict(
            zip(("match in top 5", "match after conditions", "top 5 after conditions"), hits, strict=True)
        ),
        "calibration error": calibration_error([answer.probability for answer in found], right.tolist()),
    }


def cross_check(entries: Sequence[Entry], recipe: Recipe) -> list[list[Finding]]:
    """Each entry's faults, as seen by a model that was trained on the other four fifths."""
    fold = folds(list(map(str, entries)), _FOLDS)
    findings: list[list[Finding]] = [[] for _ in entries]
    for held in np.unique(fold):
        others = [entries[row] for row in np.flatnonzero(fold != held).tolist()]
        if len({plain_attribute(name) for entry in others for name in entry.attributes}) < 2:
            raise InputError(
                "too few entries or attributes to check them against each other; "
                "give more, or a --model that was trained on other entries"
            )
        model = model_of(train(others, recipe))
        rows = np.flatnonzero(fold == held).tolist()
        for row, found in zip(
            rows, Assistant(model, recipe.conditions).check(entries[row] for row in rows), strict=True
        ):
            findings[row] = found
    return findings


def _parent(attribute: str) -> str:
    return attribute.rpartition("/")[0]


def _share(flags: Bools) -> float | None:
    return float(flags.mean()) if len(flags) else None
