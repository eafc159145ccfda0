"""Distillation: a teacher fills in whatever the labels and the treebanks leave open."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from tqdm import tqdm

from shinsokaku.arrays import Ints, string_keys
from shinsokaku.atomic import replacing
from shinsokaku.cases.model import CaseModel
from shinsokaku.syntax.markers import find_markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.training.networks.examples import Examples

_WINDOWS_AT_ONCE = 500


def teach(examples: Examples, teacher: CaseModel, windows: Ints, folder: Path, threads: int) -> None:
    """Add the teacher's answers for these windows. They are kept in `folder`, so a stopped run goes on."""
    folder.mkdir(parents=True, exist_ok=True)

    def answers(part: Ints) -> tuple[Ints, dict[str, NDArray[Any]]]:
        tokens, place = examples.tokens.select(part)
        keys = string_keys([teacher.name, " ".join(tokens.slices(tokens.start, tokens.end))])
        path = folder / f"{keys.tobytes().hex()}.safetensors"
        if not path.exists():
            with replacing(path) as temporary:
                safetensors.numpy.save_file(_ask(teacher, tokens), temporary)
        return place, safetensors.numpy.load_file(path)

    parts = np.split(windows, range(_WINDOWS_AT_ONCE, len(windows), _WINDOWS_AT_ONCE))
    answers(parts[0])  # fills the teacher's tables of words, which the threads then only read
    positions, targets = [], []
    with ThreadPoolExecutor(threads) as pool:
        for place, said in tqdm(pool.map(answers, parts), "teaching", len(parts), disable=None):
            open_tree = ~examples.has_tree[place]
            for name in ("starts", "head_distance", "entity"):
                getattr(examples, name)[place[open_tree]] = said[name][open_tree]
            examples.has_tree[place] = True
            unlabelled = examples.target[place[said["marker"]]] < 0
            positions.append(place[said["marker"][unlabelled]])
            targets.append(said["targets"][unlabelled])
    examples.add_targets(np.concatenate(positions), np.concatenate(targets))


def _ask(teacher: CaseModel, tokens: Tokens) -> dict[str, NDArray[Any]]:
    reading = teacher.read(tokens, find_markers(tokens))
    return {
        "starts": reading.parse.chunks.starts,
        "head_distance": np.maximum(reading.parse.head_tokens() - np.arange(len(tokens)), 0).astype(np.int16),
        "entity": reading.parse.entity.astype(np.int8),
        "marker": reading.markers.token,
        "targets": np.column_stack([reading.probabilities, reading.compound]),
    }
