"""The deep-case models inside the package."""

import functools

from shinsokaku.cases import network
from shinsokaku.cases.model import CaseModel
from shinsokaku.model_file import DATA, ModelFile

FAST = DATA / "fast.safetensors"
ENCODER = DATA / "encoder.safetensors"


@functools.cache
def fast_model() -> network.NetworkModel:
    return network.NetworkModel(ModelFile.load(FAST, network.KIND))


@functools.cache
def default_model() -> CaseModel:
    return fast_model()
