"""What a release saved must open in every later one, and give the answers that it gave then.

`released/save.py` makes a release's folder. If a test here fails, mend the code: never save the files again.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from shinsokaku.cli import main
from shinsokaku.formats.stored import read_analysed
from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.training.labelled import read_labelled_data
from shinsokaku.web.corrections import Corrections

RELEASES = sorted(path.parent for path in Path(__file__).with_name("released").glob("*/answers.jsonl"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def objects(lines):
    return list(map(json.loads, lines.splitlines()))


def assert_same(found, recorded, tolerance=0):
    """A later release may add fields."""
    if isinstance(recorded, dict):
        for name, value in recorded.items():
            assert_same(found[name], value, tolerance)
    elif isinstance(recorded, list):
        for pair in zip(found, recorded, strict=True):
            assert_same(*pair, tolerance)
    else:
        assert found == (pytest.approx(recorded, abs=tolerance) if isinstance(recorded, float) else recorded)


def test_the_first_release_is_kept():
    assert RELEASES[0].name == "0.1.0"


@pytest.mark.parametrize(
    ("release", "command", "answer"),
    [
        pytest.param(release, row["command"], row["answer"], id=f"{release.name}-{line}")
        for release in RELEASES
        for line, row in enumerate(objects((release / "answers.jsonl").read_bytes()), 1)
    ],
)
def test_a_command_answers_as_it_did(release, command, answer, monkeypatch, capsys):
    monkeypatch.chdir(release)
    assert main(command.split()) == 0
    # Another processor, or edition of the tokeniser's dictionary, may move a probability a little.
    assert_same(objects(capsys.readouterr().out.encode()), answer, tolerance=0.01)


@each_release
@pytest.mark.parametrize("name", ["analysis.jsonl", "analysis.parquet", "parts"])
def test_an_analysis_keeps_every_field_and_column(release, name):
    found = json.loads(msgspec.json.encode(list(read_analysed(release / name))))
    assert_same(found, objects((release / "analysis.jsonl").read_bytes()))
    assert found[0]["columns"] == {"genre": "日記", "year": 2019, "score": 0.5, "checked": True}


@each_release
def test_corrections_can_be_trained_on_and_added_to(release, tmp_path):
    path = shutil.copy(release / "corrections.jsonl", tmp_path)
    assert [(record.text, record.labels) for record in read_labelled_data(path)] == [
        ("駅に行く。", [(1, "に", "GOL")]),
        ("朝に駅に着く。", [(1, "に", "TIM"), (3, "に", "GOL")]),
    ]
    corrections = Corrections(path)
    corrections.set("夜に走る。", 1, "に", "TIM", ["TIM"])
    assert list(corrections.labels().values()) == ["GOL", "TIM", "GOL", "TIM"]


@pytest.mark.parametrize(
    ("name", "kind", "fingerprint"),
    [
        ("vectors", "vectors", "b5e75ae08f3a3dfd"),
        ("senses", "vectors", "246b861d9cfd9492"),
        ("english", "vectors", "453eccad96407b6f"),
        ("wordnet", "taxonomy", "daf609df73a69181"),
    ],
)
def test_the_tables_under_models_of_format_1_are_unchanged(name, kind, fingerprint):
    assert ModelFile.load(DATA / f"{name}.safetensors", kind).fingerprint() == fingerprint
