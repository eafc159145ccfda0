import io
import sys

import pytest

from shinsokaku.cli import main
from shinsokaku.formats.tables import read_table, write_table
from shinsokaku.training.labelled import read_labelled_data


@pytest.fixture
def run(capsys, store, monkeypatch):
    monkeypatch.chdir(store("a.parquet").parent)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.xlsx", "o.jsonl", "o.parquet"])
def test_a_concordance_in_each_format_can_be_trained_on(run, name):
    assert (
        run("search", "a.parquet", "--particle", "に", "--role", "着点", "--lang", "ja", "-o", name)[0] == 0
    )
    rows = [(row["genre"], row["argument"], row["role"]) for _, row in read_table(name)]
    assert rows == [("diary", "駅に", "着点"), ("news", "駅に", "着点"), ("O'Neil; --", "=SUM(1)に", "着点")]
    assert read_labelled_data(name)[0].labels == [(4, "に", "GOL")]


def test_markup_stays_text(run):
    assert "&lt;b&gt;猫" in run("search", "a.parquet", "--to", "html")[1]


def test_a_terminal_gets_a_screenful_and_a_pipe_everything(run, store, make_sentence, monkeypatch):
    store("many.jsonl", [make_sentence("駅/に/goal/.9 行く")] * 60)
    assert len(run("search", "many.jsonl", "--to", "jsonl")[1].splitlines()) == 60
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run("search", "many.jsonl")[1].endswith("50 of 60 hits\n")
    assert run("search", "many.jsonl", "--limit", "0")[1].endswith("hits: 60\n")


def test_standard_input(run, store, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(store("a.jsonl").read_bytes()), "utf-8"))
    assert run("stats", "-")[1].splitlines()[1].startswith("goal\t4\t8\t0.5\t")


def test_stats_and_profile_for_reading(run):
    assert "chi-square(8, N = 8)" in run("stats", "a.parquet", "--by", "genre", "--to", "table")[1]
    output = run("profile", "行く", "a.parquet", "--to", "table")[1]
    assert output.startswith("行く as a predicate: 4 uses")
    assert run("profile", "a.parquet", "行く", "--to", "table")[1] == output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search a.parquet -o a.parquet", "is also an input"),
        ("search missing.parquet", "no such file"),
        ("search raw.csv", "stored as .jsonl or .parquet"),
        ("search raw.parquet", "is no stored analysis"),
        ("stats a.parquet --chart a.gif", "must end in .png"),
        ("stats a.parquet --role cause --chart a.png", "nothing to draw"),
        ("profile 行った a.parquet", "dictionary form"),
    ],
)
def test_faults_are_one_line(run, arguments, message):
    for name in ("raw.csv", "raw.parquet"):
        write_table(name, ["text"], [["駅に行く。"]])
    status, output, errors = run(*arguments.split())
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [("matplotlib", "charts", "stats a.parquet --chart a.png"), ("fastapi", "web", "serve")],
)
def test_a_missing_extra_prints_its_command(run, monkeypatch, module, extra, arguments):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install "shinsokaku[{extra}]"' in run(*arguments.split())[2]


def test_a_word_in_another_encoding_is_one_line(run):
    status, _, errors = run("profile", "行く".encode("cp932").decode("utf-8", "surrogateescape"), "a.parquet")
    assert status == 1
    assert "nor in UTF-8" in errors
