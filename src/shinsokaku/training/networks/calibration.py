"""Fitting, on dev, how far the shipped models' scores can be trusted, and when the encoder is asked."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
from scipy.optimize import minimize

from shinsokaku.arrays import Floats, Ints, softmax
from shinsokaku.cases import cascade
from shinsokaku.cases.network import NetworkModel
from shinsokaku.model_file import ModelFile
from shinsokaku.syntax.markers import find_markers
from shinsokaku.training.networks.examples import Examples


def _weights(votes: Floats, gold: Ints) -> list[float]:  # [models, markers, labels + 1], [markers]
    """The weight of each model's scores under which the right labels are the most likely."""

    def surprise(weights: Floats) -> float:
        probabilities = softmax(np.tensordot(weights, votes[:, :, :-1].astype(float), 1))
        return float(-np.log(probabilities[np.arange(len(gold)), gold]).sum()) / max(len(gold), 1)

    best = minimize(surprise, np.full(len(votes), 1 / len(votes)), bounds=[(0.05, 3)] * len(votes))
    return [round(float(weight), 3) for weight in best.x]


def calibrate(members: Sequence[NetworkModel], dev: Examples, share: float) -> list[ModelFile]:
    """A cascade's members with their settings. The committee re-reads `share` of dev, by its cost."""
    tokens = dev.tokens
    markers = find_markers(tokens)
    parsed, fast_scores = members[-1].score(tokens, markers)
    doubt = cascade.doubt(parsed, markers, fast_scores)
    threshold = np.quantile(doubt, 1 - share, weights=cascade.cost(tokens), method="inverted_cdf")

    labelled = dev.target[markers.token] >= 0
    gold = dev.targets[dev.target[markers.token[labelled]], :-1].argmax(1)
    votes = cascade.Committee(members).votes(tokens, markers)[1][:, labelled]
    reread = (doubt > threshold)[tokens.window[markers.token[labelled]]]
    [sure_weight] = _weights(fast_scores[None, labelled][:, ~reread], gold[~reread])
    chosen = cascade.Settings(
        round(float(threshold), 6), sure_weight, _weights(votes[:, reread], gold[reread])
    )

    settings = [
        {**member.stored.settings, "temperature": round(1 / _weights(own[None], gold)[0], 3)}
        for member, own in zip(members, votes, strict=True)
    ]
    settings[0]["cascade"] = msgspec.to_builtins(chosen)
    return [replace(member.stored, settings=own) for member, own in zip(members, settings, strict=True)]
