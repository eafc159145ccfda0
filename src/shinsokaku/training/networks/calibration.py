"""Fitting, on dev, how far the shipped models' scores can be trusted, and when the encoder is asked."""

from dataclasses import replace

import msgspec
import numpy as np
from scipy.optimize import minimize

from shinsokaku.arrays import Floats, Ints, softmax
from shinsokaku.cases import cascade
from shinsokaku.cases.encoder import EncoderModel
from shinsokaku.cases.network import NetworkModel
from shinsokaku.model_file import ModelFile
from shinsokaku.syntax.markers import find_markers
from shinsokaku.training.networks.examples import Examples


def _weights(scores: list[Floats], gold: Ints) -> list[float]:
    """The weight of each model's scores under which the right labels are the most likely."""
    stacked = np.array(scores, np.float64)[:, :, :-1]  # [models, markers, labels]

    def surprise(weights: Floats) -> float:
        return float(-np.log(softmax(np.tensordot(weights, stacked, 1))[np.arange(len(gold)), gold]).mean())

    start = np.full(len(scores), 1 / len(scores))
    return [
        round(float(weight), 3) for weight in minimize(surprise, start, bounds=[(0.05, 3)] * len(scores)).x
    ]


def calibrate(
    fast: NetworkModel, encoder: EncoderModel, dev: Examples, encoder_share: float
) -> tuple[ModelFile, ModelFile]:
    """Both models with their settings. The encoder re-reads `encoder_share` of dev, by its cost."""
    tokens = dev.tokens
    markers = find_markers(tokens)
    parsed, fast_scores = fast.score(tokens, markers)
    _, encoder_scores = encoder.score(tokens, markers)
    doubt = cascade.doubt(parsed, markers, fast_scores)
    threshold = np.quantile(doubt, 1 - encoder_share, weights=cascade.cost(tokens), method="inverted_cdf")

    labelled = dev.target[markers.token] >= 0
    gold = dev.targets[dev.target[markers.token[labelled]], :-1].argmax(1)
    fast_scores, encoder_scores = fast_scores[labelled], encoder_scores[labelled]
    reread = (doubt > threshold)[tokens.window[markers.token[labelled]]]
    settings = cascade.Settings(
        round(float(threshold), 6),
        *_weights([fast_scores[~reread]], gold[~reread]),
        *_weights([fast_scores[reread], encoder_scores[reread]], gold[reread]),
    )

    def calibrated(model: NetworkModel, scores: Floats, **more: object) -> ModelFile:
        temperature = round(1 / _weights([scores], gold)[0], 3)
        return replace(model.stored, settings={**model.stored.settings, "temperature": temperature, **more})

    return calibrated(fast, fast_scores), calibrated(
        encoder, encoder_scores, cascade=msgspec.to_builtins(settings)
    )
