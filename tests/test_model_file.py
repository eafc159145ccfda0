import numpy as np
import pytest

from shinsokaku import ModelError, model_file
from shinsokaku.model_file import ModelFile

MODEL = ModelFile(
    "toy", {"depth": 3}, {"weights": np.arange(6, dtype=np.int16).reshape(2, 3)}, {"by": "a test"}
)


@pytest.fixture
def path(tmp_path):
    MODEL.save(tmp_path / "toy.model")
    return tmp_path / "toy.model"


def test_round_trip(path):
    loaded = ModelFile.load(path, "toy")
    assert (loaded.settings, loaded.card) == (MODEL.settings, MODEL.card)
    assert loaded.arrays["weights"].tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3], lambda data: data[:-1] + b"\x07", lambda _: b"text"]
)
def test_damage_is_reported_with_the_name(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match=r"toy\.model.*damaged"):
        ModelFile.load(path, "toy")


def test_another_kind_is_refused(path):
    with pytest.raises(ModelError, match="kind toy"):
        ModelFile.load(path, "fast")


def test_a_newer_format_is_refused(path, monkeypatch):
    monkeypatch.setattr(model_file, "FORMAT_VERSION", 0)
    with pytest.raises(ModelError, match="newer release"):
        ModelFile.load(path, "toy")
