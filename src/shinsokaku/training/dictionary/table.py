"""The runs of the paper's Table 1: closed and blind, with and without entries of several attributes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from shinsokaku.errors import InputError
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates.assistant import Assistant, model_of
from shinsokaku.predicates.notation import Entry
from shinsokaku.training.dictionary.evaluation import ACCEPTABLE, MATCH, Answer, answers, figures
from shinsokaku.training.dictionary.examples import folds, frame_and_predicate, merged, predicate_keys
from shinsokaku.training.dictionary.fitting import Recipe, train

_MOST_SCORED = 3000
"""A model's accuracy on its own training entries is measured on about this many of them."""


class Run(NamedTuple):
    name: str
    model: ModelFile
    answers: list[Answer]
    figures: dict[str, float | None]


def parts(
    entries: Sequence[Entry], splits: Sequence[str] | None, merge: bool
) -> tuple[list[Entry], list[Entry]]:
    """The entries to train on, and those held out. With `merge`, those of one frame and predicate are one.

    Held out are a random tenth; or given `splits`, the one named test, else a random tenth of the predicates.
    """
    if splits is None:
        held = np.random.default_rng(0).permutation(len(entries)) % 10 == 0
    else:
        held = np.array(splits) == "test" if "test" in splits else folds(predicate_keys(entries), 10) == 0
    is_held = dict(
        zip(map(str, entries[::-1]), held[::-1], strict=True)
    )  # a repeated entry goes with its first
    whole = merged(entries, frame_and_predicate if merge else str)
    return [entry for entry in whole if not is_held[str(entry)]], [
        entry for entry in whole if is_held[str(entry)]
    ]


def runs(
    rest: list[Entry],
    held_out: list[Entry],
    recipe: Recipe,
    judged: Mapping[str, Collection[str]] | None = None,
    tests: Sequence[str] = ("closed", "blind"),
    repeats: Sequence[bool] = (True, False),
) -> Iterator[Run]:
    """Score on the held-out entries. A closed test trains on them too."""
    if not held_out or not rest:
        raise InputError("there are too few entries or predicates to hold some out")
    for repeat in repeats:
        for test in tests:
            training = [
                entry
                for entry in (rest if test == "blind" else rest + held_out)
                if repeat or len(entry.attributes) == 1
            ]
            stored = train(training, replace(recipe, repeat=repeat))
            assistant = Assistant(model_of(stored), recipe.conditions)
            own = figures(answers(assistant, training[:: len(training) // _MOST_SCORED + 1], judged))[MATCH]
            found = answers(assistant, held_out, judged)
            name = f"{test}, several attributes {'repeated' if repeat else 'left out'}"
            yield Run(name, stored, found, {"match on training entries": own, **figures(found)})


def laid_out(done: Sequence[Run], judged: bool) -> tuple[list[str], list[list[Any]]]:
    """The columns, one for each run, and the rows, with shares as percentages."""
    rows = [
        ["training examples", *(run.model.card["examples"] for run in done)],
        ["entries scored", *(len(run.answers) for run in done)],
    ]
    for name in done[0].figures:
        shares = [run.figures[name] for run in done]
        note = ", by same parent" if name == ACCEPTABLE and not judged else ""
        rows.append([f"{name}{note} (%)", *(share and round(100 * share, 1) for share in shares)])
    return ["figure", *(run.name for run in done)], rows


def errors(done: Sequence[Run]) -> list[tuple[str, str, str]]:
    """Each wrong first answer, with its entry and the stored attributes."""
    wrong = (answer for run in done for answer in run.answers if answer.outcome != MATCH)
    return list(
        dict.fromkeys(
            (str(answer.entry), answer.attribute, " | ".join(answer.entry.attributes)) for answer in wrong
        )
    )
