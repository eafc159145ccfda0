"""Why a naive Bayes model chose each class."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from shinsokaku.cases.bayes import Occurrences
from shinsokaku.cases.features import Evidence, gather_evidence
from shinsokaku.cases.naive_bayes import NaiveBayesModel
from shinsokaku.cases.own_labels import covered_forms
from shinsokaku.roles import NON
from shinsokaku.syntax.markers import FORMS, find_markers
from shinsokaku.syntax.tokenizer import Tokenizer

PRIOR, ABSENT = "(prior)", "(absent features)"


class Reason(Struct, frozen=True):
    feature: str
    """A feature, or PRIOR, or ABSENT for the term that equation 2 has when no feature is present."""
    weight: float
    """Its share of log(P(label) / P(runner-up)): above 0 it speaks for the label."""
    words: tuple[str, ...] = ()
    """The words that were generalised to it."""
    counts: tuple[int, int] | None = None
    """Training examples with it, of the label and of the runner-up; None for a feature never seen."""


class Explanation(Struct, frozen=True):
    text: str
    particle: str
    particle_start: int
    label: str
    confidence: float
    runner_up: str | None
    reasons: tuple[Reason, ...]
    """The weightiest first; they add up to the whole log ratio. Empty where the fast model said NON."""


def explain(model: NaiveBayesModel, sentences: Sequence[str]) -> Iterator[Explanation]:
    """An explanation for each particle of the sentences that the model was trained for."""
    tokens = Tokenizer()(sentences)
    if not len(tokens):
        return
    markers = find_markers(tokens)
    reading = model.read(tokens, markers)
    known = covered_forms(model.settings.particles)[markers.form]
    markers = markers.subset(known)
    sentence = tokens.sentence[tokens.window[markers.token]]
    offset = tokens.start[markers.token] - tokens.sentence_bounds[sentence]
    for at, (evidence, probabilities) in enumerate(
        zip(gather_evidence(reading.parse, markers), reading.probabilities[known], strict=True)
    ):
        best = int(probabilities.argmax())
        label = model.labels[best].code
        decided = label != NON or model.learnt_non
        yield Explanation(
            sentences[sentence[at]],
            FORMS[markers.form[at]],
            int(offset[at]),
            label,
            round(float(probabilities[best]), 3),
            *(_reasons(model, evidence, best) if decided else (None, ())),
        )


def _reasons(model: NaiveBayesModel, evidence: Evidence, best: int) -> tuple[str, tuple[Reason, ...]]:
    classifier, features = model.classifier, model.features.of(evidence)
    [scores] = classifier.scores(Occurrences.of([features], model.index))
    second = next(int(other) for other in np.argsort(-scores, kind="stable") if other != best)
    n_fc, n_c = model.counts.n_fc, model.counts.n_c
    reasons = [
        Reason(
            PRIOR,
            float(classifier.prior[best] - classifier.prior[second]),
            (),
            (int(n_c[best]), int(n_c[second])),
        ),
        Reason(ABSENT, float(classifier.all_absent[best] - classifier.all_absent[second])),
    ]
    for feature in features:
        words = tuple(
            word.lemma for word in evidence.words if model.features.of_word(word) == feature != word.lemma
        )
        if (row := model.index.get(feature)) is None:
            reasons.append(Reason(feature, 0.0, words))
        else:
            weight = float(classifier.weights[row, best] - classifier.weights[row, second])
            reasons.append(Reason(feature, weight, words, (int(n_fc[row, best]), int(n_fc[row, second]))))
    return model.labels[second].code, tuple(sorted(reasons, key=lambda reason: -abs(reason.weight)))
