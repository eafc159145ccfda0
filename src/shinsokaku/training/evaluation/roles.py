"""Roles and deep cases against labelled particles. A particle that yields no argument counts as wrong."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from shinsokaku.analyzer import Analyzer
from shinsokaku.results import Argument, Sentence
from shinsokaku.roles import BY_CODE, DEEP_CASES, NON, PARTICLES, ROLES, deep_case_of
from shinsokaku.training.corpus.records import Record
from shinsokaku.training.evaluation.metrics import ClassScore, Share, calibration_error, class_scores

_THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95)


class View(Struct, frozen=True):
    """The scores in one set of classes. NON stands for "no argument"; accuracy leaves out true NON."""

    overall: Share
    macro_f: float
    classes: dict[str, ClassScore]
    by_particle: dict[str, Share]
    by_source: dict[str, Share]
    confusion: dict[str, dict[str, int]]
    """Counts by the right label, then by the chosen one."""


class Abstention(Struct, frozen=True):
    min_confidence: float
    answered: float
    """The share of arguments that keep their role."""
    accuracy: float | None


class RoleReport(Struct, frozen=True):
    sentences: int
    roles: View | None
    deep_cases: View | None
    non: Share
    """Particles in no case use that were given no argument."""
    calibration_error: float | None
    abstention: list[Abstention]


class _Case(NamedTuple):
    source: str
    particle: str
    gold: str
    chosen: str
    confidence: float | None


def argument_at(sentence: Sentence, offset: int) -> Argument | None:
    """The argument that this particle marks. Both particles of までに mark one; the に of とともに none."""
    for argument in sentence.arguments:
        reach = 1 if argument.compound else len(argument.particle)
        if 0 <= offset - argument.particle_start < reach:
            return argument
    return None


def score_roles(analyzer: Analyzer, records: Sequence[Record]) -> RoleReport:
    roles: list[_Case] = []
    deep_cases: list[_Case] = []
    has_roles = any(label.role for label in analyzer.model.labels)
    has_deep_cases = any(label.deep_case for label in analyzer.model.labels)
    own_roles = {label.role for label in analyzer.model.labels}
    for record, sentence in zip(
        records, analyzer.analyze_sentences([row.text for row in records]), strict=True
    ):
        for offset, particle, code in record.labels:
            argument = argument_at(sentence, offset)
            confidence = argument.confidence if argument else None
            ours = None if code in own_roles else BY_CODE.get(code.removesuffix("+"))
            is_deep_case = code in DEEP_CASES and particle == "に"
            if has_roles and (code in own_roles or not is_deep_case):
                gold = (ours and ours.role) or code
                roles.append(
                    _Case(record.source, particle, gold, (argument and argument.role) or NON, confidence)
                )
            if has_deep_cases and particle == "に" and (ours or is_deep_case):
                gold = (deep_case_of(code) or NON) if ours else code
                chosen = (argument and argument.deep_case) or NON
                deep_cases.append(_Case(record.source, particle, gold, chosen, confidence))

    main = roles or deep_cases
    answers = [(case.confidence, case.gold == case.chosen) for case in main if case.confidence is not None]
    kept = {least: [right for confidence, right in answers if confidence >= least] for least in _THRESHOLDS}
    return RoleReport(
        sentences=len(records),
        roles=_view(roles, [label.role for label in ROLES if label.role]),
        deep_cases=_view(deep_cases, list(DEEP_CASES)),
        non=Share.of([case.chosen == NON for case in main if case.gold == NON]),
        calibration_error=calibration_error([pair[0] for pair in answers], [pair[1] for pair in answers]),
        abstention=[
            Abstention(least, len(outcomes) / len(answers), Share.of(outcomes).accuracy)
            for least, outcomes in kept.items()
            if answers
        ],
    )


def _view(cases: Sequence[_Case], usual_order: Sequence[str]) -> View | None:
    in_case_use = [case for case in cases if case.gold != NON]
    if not in_case_use:
        return None

    def grouped(key: Callable[[_Case], str], order: Sequence[str]) -> dict[str, Share]:
        outcomes: dict[str, list[bool]] = {name: [] for name in order}
        for case in in_case_use:
            outcomes.setdefault(key(case), []).append(case.gold == case.chosen)
        return {name: Share.of(found) for name, found in outcomes.items() if name and found}

    pairs = [(case.gold, case.chosen) for case in cases]
    names = list(dict.fromkeys([*usual_order, *sorted({name for pair in pairs for name in pair} - {NON})]))
    classes, counts = class_scores(pairs, names), Counter(pairs)
    confusion = {
        gold: {chosen: counts[gold, chosen] for chosen in (*names, NON) if counts[gold, chosen]}
        for gold in (*names, NON)
    }
    return View(
        overall=Share.of([case.gold == case.chosen for case in in_case_use]),
        macro_f=fmean(score.f for score in classes.values()),
        classes=classes,
        by_particle=grouped(lambda case: case.particle, PARTICLES),
        by_source=grouped(lambda case: case.source, ()),
        confusion={gold: row for gold, row in confusion.items() if row},
    )
