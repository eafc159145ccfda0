"""Loading a user's deep-case model, of whatever kind."""

import os
from collections.abc import Callable

from shinsokaku.cases import encoder, naive_bayes, network, own_labels
from shinsokaku.cases.model import CaseModel
from shinsokaku.model_file import ModelFile

_MODELS: dict[str, Callable[[ModelFile], CaseModel]] = {
    network.KIND: network.NetworkModel,
    encoder.KIND: encoder.EncoderModel,
    naive_bayes.KIND: naive_bayes.NaiveBayesModel,
}


def load_model(path: str | os.PathLike[str]) -> CaseModel:
    return model_of(ModelFile.load(path, *_MODELS))


def model_of(stored: ModelFile) -> CaseModel:
    if stored.kind == network.KIND and "particles" in stored.settings:
        return own_labels.OwnLabelsModel(stored)
    return _MODELS[stored.kind](stored)
