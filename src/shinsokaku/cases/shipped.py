"""The deep-case models inside the package."""

import functools
from pathlib import Path

from shinsokaku.cases import encoder, network
from shinsokaku.cases.cascade import Cascade
from shinsokaku.cases.model import CaseModel
from shinsokaku.model_file import DATA, ModelFile

FAST = "fast.safetensors"
ENCODER = "encoder.safetensors"
WIDE = "wide-{seed}.safetensors"
"""Networks like the fast one, but wider, and trained without a teacher so that they err differently."""


def teachers(folder: Path) -> dict[Path, network.NetworkModel]:
    """The encoder, then the wide networks."""
    wide = sorted(folder.glob(WIDE.format(seed="*")))
    return {
        folder / ENCODER: encoder.EncoderModel(ModelFile.load(folder / ENCODER, encoder.KIND)),
        **{path: network.NetworkModel(ModelFile.load(path, network.KIND)) for path in wide},
    }


@functools.cache
def fast_model() -> network.NetworkModel:
    return network.NetworkModel(ModelFile.load(DATA / FAST, network.KIND))


@functools.cache
def default_model() -> CaseModel:
    return Cascade([*teachers(DATA).values(), fast_model()])
