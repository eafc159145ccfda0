import io
import json
import os
import signal
import subprocess
import sys

import pytest

from shinsokaku import files
from shinsokaku.cli import main

TEXT = "太郎が8時に東京に行った。"
COMMAND = [sys.executable, "-m", "shinsokaku", "analyze", "--fast"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(["analyze", "--fast", *arguments]), *capsys.readouterr()

    return run


def arguments_in(output):
    return [[(a["text"], a["role"]) for a in json.loads(line)["arguments"]] for line in output.splitlines()]


def test_json_lines_in_a_pipe(run):
    status, output, errors = run("-t", f"{TEXT}走った。")
    assert (status, errors) == (0, "")
    assert arguments_in(output) == [[("太郎が", "agent"), ("8時に", "time"), ("東京に", "goal")], []]


def test_a_table_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = run("-t", TEXT)[1].splitlines()
    assert lines[2] == TEXT
    assert [line.split()[:3] for line in lines[4:6]] == [
        ["8時に", "time", "時間"],
        ["東京に", "goal", "場所"],
    ]
    assert "not for a terminal" in run("-t", TEXT, "--to", "xlsx")[2]


def test_options(run):
    output = run("-t", f"{TEXT}本を買う。", "--lines", "--particle", "が", "--particle", "を")[1]
    assert [[text[-1] for text, _ in found] for found in arguments_in(output)] == [["が", "を"]]
    for argument in json.loads(run("-t", TEXT, "--min-confidence", "1")[1])["arguments"]:
        assert (argument["role"] is None) == (argument["confidence"] < 1)


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(f"答,n\n{TEXT},1\n".encode("cp932")), "ascii")
    )
    sentence = json.loads(run("--from", "csv", "--column", "答", "--encoding", "cp932")[1])
    assert (sentence["text"], sentence["source"], sentence["row"], sentence["columns"]) == (
        TEXT,
        "-",
        1,
        {"n": "1"},
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt", "missing.txt"], "missing.txt: no such file"),
        (["a.txt", "-o", "./a.txt"], "is also an input"),
        (["a.txt", "-o", "link.txt"], "is also an input"),
        ([".", "-o", "a.txt"], "is also an input"),
        (["a.txt", "-o", "no/b.csv"], "folder does not exist"),
        (["a.txt", "-o", "b.xls"], "cannot be written"),
        (["a.txt", "--particle", "の"], "no case marker"),
    ],
)
def test_a_fault_is_one_line(run, tmp_path, arguments, message):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    os.link("a.txt", "link.txt")
    status, output, errors = run(*arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors
    assert (tmp_path / "a.txt").read_text("utf-8") == TEXT


def test_progress_is_shown_on_a_terminal_only(run, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    monkeypatch.setattr(files, "_QUIET_SECONDS", 0)
    assert run("a.txt", "-o", "b.jsonl")[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "%|" in run("a.txt", "-o", "b.jsonl")[2]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals and locales")
@pytest.mark.parametrize("interrupt", [False, True])
def test_quiet_exit_in_an_ascii_locale(interrupt):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with subprocess.Popen(
        [*COMMAND, "-t", (TEXT * 2000).encode()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert json.loads(process.stdout.readline())["text"] == TEXT
        if interrupt:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 130 if interrupt else 141)


def test_a_marker_with_a_topic_particle_is_refused_rather_than_never_found(run):
    status, output, errors = run("-t", "東京には行く。", "--particle", "には")
    assert (status, output) == (1, "")
    assert errors.endswith("use に\n")
