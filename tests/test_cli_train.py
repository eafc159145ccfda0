"""`train`, `explain` and `experiment`, on a small model-written corpus."""

import json
import math

import pytest

from shinsokaku import Analyzer, ModelError
from shinsokaku.cli import main
from shinsokaku.formats.tables import read_table
from shinsokaku.model_file import ModelFile
from shinsokaku.training import adaptation
from shinsokaku.training.corpus.labels import written_sentences
from shinsokaku.training.labelled import read_labelled_data

PHRASES = {
    "time": ("朝 夜 午後 夕方 春 冬 月曜日 週末", "起きる 始まる"),
    "goal": ("駅 学校 公園 病院 店 海 図書館 会社", "行く 着く"),
    "recipient": ("母 先生 友達 医者 子供 兄 妹 学生", "あげる 渡す"),
}
OWN = {"time": "いつ", "goal": "どこ", "recipient": "だれ"}
DEEP = {"time": "時間", "goal": "場所", "recipient": "対象"}
SPLITS = ("test", "dev", "train", "")
TEXT = "父が秋に始まる。父が空港に着く。父が弟に渡す。"
BAYES = ("--method", "naive-bayes")


@pytest.fixture(autouse=True)
def _little_rehearsal(monkeypatch):
    monkeypatch.setattr(adaptation, "written_sentences", lambda: written_sentences()[::5])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(arguments) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


@pytest.fixture
def corpus(tmp_path):
    def write(names=None, extra=""):
        rows = [
            f"{noun}[に]{verb}。,{(names or {}).get(role, role)},{'ab'[place % 2]},{SPLITS[place // 2]}\n"
            for role, (nouns, verbs) in PHRASES.items()
            for place, noun in enumerate(nouns.split())
            for verb in verbs.split()
        ]
        (tmp_path / "data.csv").write_text("".join(["sentence,label,source,split\n", *rows, extra]), "utf-8")
        return "data.csv"

    return write


def answers(model, text=TEXT):
    return [
        (argument.particle, argument.role, argument.deep_case)
        for sentence in Analyzer(model=model).analyze(text)
        for argument in sentence.arguments
    ]


@pytest.mark.parametrize(
    ("method", "names", "expected"),
    [
        (BAYES, None, [(None, name) for name in DEEP.values()]),
        (BAYES, OWN, [(name, None) for name in OWN.values()]),
        (BAYES, DEEP, [(name, name) for name in DEEP.values()]),
        ((), OWN, [(name, None) for name in OWN.values()]),
        ((), DEEP, [(name, name) for name in DEEP.values()]),
        (("--anew",), None, list(DEEP.items())),
    ],
)
def test_new_classes_hold_for_their_particle_only(run, corpus, method, names, expected):
    run("train", corpus(names), "-o", "model", *method)
    found = answers("model")
    assert found[1::2] == [("に", *pair) for pair in expected]
    assert found[::2] == [("が", None, None)] * 3
    assert answers("model", "走る。") == []
    assert [particle for particle, *_ in answers("model", "犬と猫が静かに寝る。")] == [
        argument.particle for argument in Analyzer(fast=True)("犬と猫が静かに寝る。")[0].arguments
    ]


def test_corrections_change_their_cases_and_little_else(run, tmp_path):
    corrected = ["電車に乗る。", "彼はバスに乗った。", "タクシーに乗って帰った。", "飛行機に乗りたい。"]
    (tmp_path / "a.tsv").write_text("文\trole\n" + "".join(f"{text}\t手段\n" for text in corrected), "utf-8")
    run("train", "a.tsv", "-o", "model")
    assert [role for particle, role, _ in answers("model", "".join(corrected)) if particle == "に"] == [
        "instrument"
    ] * 4
    others = "".join(f"{text}。" for text in written_sentences()[1::50])
    before, after = (
        {
            (sentence.start, found.particle_start, found.role)
            for sentence in analyzer(others)
            for found in sentence.arguments
        }
        for analyzer in (Analyzer(fast=True), Analyzer(model="model"))
    )
    assert len(before & after) > 0.95 * len(before)


def test_only_train_is_counted(run, corpus):
    run("train", corpus(), "-o", "model", *BAYES, "--depth", "0")
    stored = ModelFile.load("model", "naive-bayes")
    assert stored.arrays["n_c"].tolist() == [8, 8, 8]
    assert "店" in stored.settings["features"] and "駅" not in stored.settings["features"]


def test_own_taxonomy_travels_in_the_model(run, corpus, tmp_path):
    rows = [f"{noun},もの/{role}\n" for role, (nouns, _) in PHRASES.items() for noun in nouns.split()]
    (tmp_path / "words.csv").write_text("".join(["word,category\n", *rows, "空港,もの/time\n"]), "utf-8")
    run("train", corpus(), "-o", "model", *BAYES, "--taxonomy", "words.csv", "--depth", "2")
    (tmp_path / "words.csv").unlink()
    assert answers("model", "空港に飛ぶ。") == [("に", None, "時間")]
    assert "<もの/time> 空港" in run("explain", "--model", "model", "-t", "空港に飛ぶ。")


def test_an_explanation_adds_up_to_the_decision(run, corpus):
    run("train", corpus({"recipient": "goal"}), "-o", "model", *BAYES)
    found = json.loads(run("explain", "--model", "model", "-t", "父が朝に飛ぶ。", "--to", "jsonl"))
    assert (found["particle_start"], found["label"], found["runner_up"]) == (3, "時間", "場所")
    ratio = sum(reason["weight"] for reason in found["reasons"])
    assert 1 / (1 + math.exp(-ratio)) == pytest.approx(found["confidence"], abs=1e-3)
    assert {"feature": "飛ぶ", "weight": 0, "words": [], "counts": None} in found["reasons"]
    assert "起きる" in run("explain", "--model", "model")


@pytest.mark.parametrize(
    ("extra", "options", "message"),
    [
        (
            "[に]んじんを買う。,どこ,a,\n",
            BAYES,
            "data.csv:50: the label sits on no particle: に is part of にんじん",
        ),
        ("医者[に]なる。,なに,a,test\n", BAYES, "data.csv:50: the class なに is empty"),
        ("医者[に]なる。,なに,a,test\n", (), "data.csv:50: the class なに is empty"),
        ("", (*BAYES, "--tfidf", "9"), "no feature"),
        ("", (*BAYES, "--alpha", "0"), "alpha"),
        ("", ("--depth", "3"), "--depth needs --method naive-bayes"),
        ("", ("-o", "data.csv"), "is also an input"),
    ],
)
def test_faults_leave_no_model(run, corpus, tmp_path, extra, options, message):
    assert message in run("train", corpus(OWN, extra), "-o", "model", *options, status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]


def test_damaged_model(run, corpus, tmp_path):
    run("train", corpus(), "-o", "model", *BAYES)
    (tmp_path / "model").write_bytes((tmp_path / "model").read_bytes()[:-9] + b"different")
    with pytest.raises(ModelError, match=r"model: .*damaged"):
        Analyzer(model="model")


@pytest.mark.filterwarnings("error:Glyph")
def test_experiment_writes_every_table_and_figure(run, corpus, tmp_path):
    assert "Table 3" in run("experiment", corpus(DEEP), "-o", "out")

    def rows(name):
        return [row for _, row in read_table(tmp_path / "out" / f"{name}.tsv")]

    summary = {(row["equation 3"], row["setting"]): float(row["test"]) for row in rows("summary")}
    assert (summary["-", "commonest class"], summary["printed", "words as they are"]) == (33.3, 100)
    features = [int(row["all"]) for row in rows("figure1b")]
    assert len(features) == 16 and features[1] < features[0]
    assert [row["tested on"] for row in rows("table3")] == ["a", "a", "b", "b", "mixed", "mixed"]
    assert all((tmp_path / "out" / f"figure{number}.png").read_bytes()[1:4] == b"PNG" for number in (1, 2))


def test_a_label_cannot_steer_the_terminal(run, corpus):
    printed = run("evaluate", corpus({**OWN, "goal": "どこ\x1b[2J"}), "--fast")
    assert "どこ [2J" in printed
    assert "\x1b" not in printed


def test_an_analysed_table_can_be_trained_on_whatever_the_users_columns(run, tmp_path):
    (tmp_path / "a.csv").write_text("sentence,particle\n雨が降った。駅に行く。,mine\n", "utf-8")
    run("analyze", "a.csv", "--column", "sentence", "--fast", "-o", "roles.csv")
    assert [(record.text, record.labels) for record in read_labelled_data("roles.csv")] == [
        ("雨が降った。", [(1, "が", "THM")]),
        ("駅に行く。", [(1, "に", "GOL")]),
    ]


@pytest.mark.parametrize("command", ["train build/corpus -o model", "evaluate", "experiment"])
def test_a_missing_corpus_names_the_command_that_builds_it(run, command):
    assert "shinsokaku corpus build" in run(*command.split(), status=1)


def test_explain_says_when_there_is_nothing_to_explain(run, corpus, capsys):
    run("train", corpus(), "-o", "model", *BAYES, "--depth", "0")
    assert main(["explain", "--model", "model", "-t", "猫が走る。"]) == 0
    assert capsys.readouterr() == ("", "the text has no に to explain\n")
