"""The method of Takeno et al. (2014) as a model. Bunsetsu, heads and entity tags come from the fast model."""

from collections.abc import Sequence

import msgspec
import numpy as np

from shinsokaku.arrays import softmax
from shinsokaku.cases.bayes import Classifier, Counts, Denominator, Occurrences
from shinsokaku.cases.features import Features, gather_evidence
from shinsokaku.cases.model import Reading
from shinsokaku.cases.own_labels import UNLABELLED, covered_forms, only_where
from shinsokaku.cases.shipped import fast_model
from shinsokaku.errors import InputError
from shinsokaku.model_file import ModelFile
from shinsokaku.roles import NON, OTHER, Label
from shinsokaku.syntax.markers import Markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given
from shinsokaku.taxonomy import Taxonomy

KIND = "naive-bayes"


class Options(msgspec.Struct, frozen=True):
    depth: int = 6
    """The depth that nouns are generalised to, by default the paper's best; 0 for not at all."""
    tfidf: float | None = None
    """The threshold of feature selection; None for no selection."""
    alpha: float = 1.0
    denominator: Denominator = "printed"
    pairs: bool = False

    def __post_init__(self) -> None:
        if self.depth < 0:
            raise InputError(f"the depth must be 0 or more, not {self.depth}")
        if not 1e-9 <= self.alpha <= 1e9:
            raise InputError(f"alpha must be from 1e-9 to 1e9, not {self.alpha}")
        if self.tfidf is not None and not 0 <= self.tfidf < np.inf:
            raise InputError(f"the tf-idf threshold must be 0 or more, not {self.tfidf}")


class Settings(msgspec.Struct, frozen=True):
    options: Options
    classes: list[Label]
    """NON, if it was learnt, is the last."""
    particles: list[str]
    features: list[str]


class NaiveBayesModel:
    def __init__(self, stored: ModelFile) -> None:
        self._parser = fast_model()
        self.name = f"{stored.kind} {stored.fingerprint()} over {self._parser.name}"
        self.settings = settings = msgspec.convert(stored.settings, Settings)
        self.learnt_non = settings.classes[-1].code == NON
        self.labels: Sequence[Label] = (
            *settings.classes,
            *([] if self.learnt_non else [Label(NON)]),
            UNLABELLED,
        )
        options = settings.options
        self.features = Features(
            Taxonomy(stored.arrays) if options.depth else None, options.depth, options.pairs
        )
        self.index = {name: row for row, name in enumerate(settings.features)}
        self.counts = Counts(stored.arrays["n_fc"].astype(np.int64), stored.arrays["n_c"].astype(np.int64))
        self.classifier = Classifier(self.counts.selected(options.tfidf), options.alpha, options.denominator)

    def read(self, tokens: Tokens, markers: Markers, given: Given | None = None) -> Reading:
        parsed = self._parser.read(tokens, markers, given)
        known = covered_forms(self.settings.particles)[markers.form]
        features = list(map(self.features.of, gather_evidence(parsed.parse, markers.subset(known))))
        scores = self.classifier.scores(Occurrences.of(features, self.index))

        non = [label.code for label in self._parser.labels].index(NON)
        probabilities = np.zeros((len(markers), len(self.labels) - 1), np.float32)  # the last column is NON
        probabilities[known, : scores.shape[1]] = softmax(scores.astype(np.float32))
        probabilities[~known, -1] = parsed.probabilities[~known, non]
        if not self.learnt_non:
            probabilities[known & (parsed.probabilities.argmax(1) == non)] = np.eye(probabilities.shape[1])[
                -1
            ]
        # A compound's deep case is always その他, so one is reported only where that overrules nothing.
        agrees = np.array([label.deep_case in (None, OTHER) for label in self.labels])[
            probabilities.argmax(1)
        ]
        return Reading(
            parsed.parse, markers, only_where(known, probabilities), parsed.compound & (agrees | ~known)
        )
