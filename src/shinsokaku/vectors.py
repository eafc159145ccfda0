"""Pretrained word vectors (chiVe, cut down), shared by the models."""

import functools
from collections.abc import Iterable

import numpy as np

from shinsokaku.arrays import Floats, Ints, find_keys, string_keys
from shinsokaku.model_file import DATA, ModelFile

KIND = "vectors"
PATH = DATA / "vectors.safetensors"
UNIT = 32
"""A stored integer divided by this is the component's value."""


class WordVectors:
    """Vectors by Sudachi normalised form. Rare words share the row of their nearest common word.

    The columns are principal components, the most telling first, each with a spread of at most about 1.
    """

    def __init__(self, stored: ModelFile) -> None:
        self._keys = stored.arrays["keys"]  # [words]
        self._rows = stored.arrays["rows"]  # [1 + words]
        self.table = stored.arrays["table"]  # [1 + rows, width], int8; row 0 is zeros, for unknown words

    def rows(self, normalised_forms: Iterable[str]) -> Ints:
        return self._rows[find_keys(self._keys, string_keys(normalised_forms))].astype(np.int64)

    def of_rows(self, rows: Ints) -> Floats:
        return self.table[rows].astype(np.float32) / np.float32(UNIT)

    def of(self, normalised_forms: Iterable[str]) -> Floats:
        return self.of_rows(self.rows(normalised_forms))


@functools.cache
def word_vectors() -> WordVectors:
    return WordVectors(ModelFile.load(PATH, KIND))
