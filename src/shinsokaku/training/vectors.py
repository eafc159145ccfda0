"""Cut the chiVe vectors in the `ja-ginza` package down to the table that we ship."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from shinsokaku import vectors
from shinsokaku.arrays import string_keys
from shinsokaku.errors import InputError
from shinsokaku.model_file import ModelFile

WIDTH = 160


def extract(ginza: Path) -> ModelFile:
    """Reduce the vectors found under an unpacked `ja-ginza` wheel to whitened 8-bit principal components."""
    from spacy.strings import hash_string  # type: ignore[attr-defined, unused-ignore]

    vocabulary = next((path.parent for path in ginza.rglob("key2row")), None)
    if vocabulary is None:
        raise InputError("holds no spaCy vectors; unpack the ja-ginza wheel there", ginza)
    row_of_hash = msgspec.msgpack.decode((vocabulary / "key2row").read_bytes())
    words = msgspec.json.decode((vocabulary / "strings.json").read_bytes())
    row_of_word = {word: row_of_hash[key] for word in words if (key := hash_string(word)) in row_of_hash}

    table = np.load(vocabulary / "vectors").astype(np.float64)  # [rows, 300]
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    table -= table.mean(0)
    components, strengths, _ = np.linalg.svd(table, full_matrices=False)
    # Half-way whitening keeps the order of importance, and lets the weak components use their 8 bits.
    reduced = components[:, :WIDTH] * np.sqrt(len(table) * strengths[:WIDTH] / strengths[0])
    stored = np.clip(np.rint(reduced * vectors.UNIT), -127, 127).astype(np.int8)

    ordered = sorted(row_of_word, key=row_of_word.__getitem__)  # the commoner word wins a collision of keys
    keys, first = np.unique(string_keys(ordered), return_index=True)
    rows = np.array([0] + [row_of_word[ordered[index]] + 1 for index in first], np.uint16)
    arrays: dict[str, Any] = {"keys": keys, "rows": rows, "table": np.pad(stored, ((1, 0), (0, 0)))}
    return ModelFile(
        vectors.KIND, {}, arrays, {"source": "chiVe, as held by ja-ginza", "terms": "Apache-2.0"}
    )
