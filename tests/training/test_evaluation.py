import json

import pytest

from shinsokaku.cli import main
from shinsokaku.training.evaluation.metrics import calibration_error, class_scores


def test_equation_6():
    scores = class_scores([("a", "a"), ("a", "b"), ("a", "b"), ("b", "b"), ("c", "a")], ["a", "b", "c", "d"])
    assert (scores["a"].precision, scores["a"].recall, scores["a"].f) == pytest.approx((1 / 2, 1 / 3, 2 / 5))
    assert (scores["b"].precision, scores["b"].recall, scores["c"].f) == pytest.approx((1 / 3, 1, 0))
    assert "d" not in scores


def test_calibration_error_weighs_each_bin_by_its_size():
    assert calibration_error([1.0, 1.0, 1.0, 0.5], [True, True, False, True]) == pytest.approx((1 + 0.5) / 4)


@pytest.fixture
def labelled(tmp_path):
    rows = [
        ("news", "test", "太郎が8時に東京に行った。", [[2, "が", "AGT"], [5, "に", "TIM"], [8, "に", "LOC"]]),
        ("chat", "test", "5時までに犬と猫を洗う。", [[2, "まで", "TIM"], [4, "に", "TIM"], [6, "と", "NON"]]),
        ("chat", "test", "鳥のように飛ぶ。", [[4, "に", "MAN"]]),
        ("chat", "train", "家に帰る。", [[1, "に", "GOL"]]),
    ]
    lines = (json.dumps(dict(zip(("source", "split", "text", "labels"), row, strict=True))) for row in rows)
    (tmp_path / "labelled.jsonl").write_text("\n".join(lines), "utf-8")
    return str(tmp_path / "labelled.jsonl")


def test_a_missed_particle_counts_as_wrong(labelled, capsys):
    assert main(["evaluate", labelled, "--fast", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    roles, deep_cases = report["roles"], report["deep_cases"]
    assert (roles["overall"]["right"], roles["overall"]["total"]) == (4, 6)
    assert (deep_cases["overall"]["right"], deep_cases["overall"]["total"]) == (3, 4)
    assert roles["confusion"]["location"] == {"goal": 1}
    assert roles["confusion"]["manner"] == {"NON": 1}
    assert roles["by_source"]["news"]["right"] == 2
    assert roles["by_particle"]["に"]["total"] == 4
    assert report["non"]["accuracy"] == 1


def test_the_tables(labelled, capsys):
    assert main(["evaluate", labelled, "--fast"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Roles", "66.7%", "4", "6"] in lines
    assert ["時間", "100.0%", "100.0%", "100.0%", "2"] in lines
