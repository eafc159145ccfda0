"""Loading a user's deep-case model, of whatever kind."""

import os
from collections.abc import Callable

from shinsokaku.cases import encoder, network
from shinsokaku.cases.model import CaseModel
from shinsokaku.model_file import ModelFile

_MODELS: dict[str, Callable[[ModelFile], CaseModel]] = {
    network.KIND: network.NetworkModel,
    encoder.KIND: encoder.EncoderModel,
}


def load_model(path: str | os.PathLike[str]) -> CaseModel:
    stored = ModelFile.load(path, *_MODELS)
    return _MODELS[stored.kind](stored)
