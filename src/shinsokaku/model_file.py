"""Model files: arrays in safetensors form, with a JSON header. Loading one runs no code."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from shinsokaku.atomic import replacing
from shinsokaku.errors import ModelError

FORMAT_VERSION = 1
DATA = Path(__file__).parent / "data"
"""The folder of the models and other resources inside the package."""


@dataclass(frozen=True)
class ModelFile:
    """A model as data. `settings` is what its kind needs besides arrays; `card` says how it was made."""

    kind: str
    settings: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    card: dict[str, Any]

    def fingerprint(self) -> str:
        """A digest of all that decides results: it shows damage, and tells two models apart."""
        digest = hashlib.sha256(json.dumps([self.kind, self.settings], sort_keys=True).encode())
        for name in sorted(self.arrays):
            digest.update(name.encode())
            digest.update(np.ascontiguousarray(self.arrays[name]).data)
        return digest.hexdigest()[:16]

    def save(self, path: str | os.PathLike[str]) -> None:
        header = {
            "format": FORMAT_VERSION,
            "kind": self.kind,
            "settings": self.settings,
            "card": self.card,
            "fingerprint": self.fingerprint(),
        }
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        with replacing(path) as temporary:
            temporary.write_bytes(safetensors.numpy.save(arrays, {"shinsokaku": json.dumps(header)}))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *kinds: str) -> "ModelFile":
        """Read a model of one of these kinds, or raise `ModelError` with the file's name."""
        if not Path(path).is_file():
            raise ModelError("no such model file", path)
        with _reporting_damage(path), safetensors.safe_open(path, "numpy") as stored:
            header = json.loads(stored.metadata()["shinsokaku"])
            if header["format"] > FORMAT_VERSION:
                raise ModelError("saved by a newer release; upgrade Shinsokaku to open it", path)
            if header["kind"] not in kinds:
                raise ModelError(
                    f"a model of kind {header['kind']}, but {' or '.join(kinds)} is needed", path
                )
            arrays = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
            model = cls(header["kind"], header["settings"], arrays, header["card"])
            if model.fingerprint() != header["fingerprint"]:
                raise ModelError("the model file is damaged: its checksum does not match", path)
        return model


@contextmanager
def _reporting_damage(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError("not a Shinsokaku model, or a damaged one", path) from error
