"""A full disk and unreadable input."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from shinsokaku.cli import main

resource = pytest.importorskip("resource")

TEXT = "".join(f"学生が{number}時に駅で本を買った。\n" for number in range(300))
COMMAND = ["analyze", "--fast", "in.txt"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(TEXT, "utf-8")


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.csv", "out.parquet", "out.xlsx"])
def test_a_full_disk_leaves_the_earlier_output(capsys, name):
    assert main([*COMMAND, "-o", name]) == 0
    earlier = Path(name).read_bytes()
    with room_for(2000):
        assert main([*COMMAND, "-o", name]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "cannot be written: File too large" in line
    assert ("TMPDIR" if name.endswith(("parquet", "xlsx")) else name) in line
    assert Path(name).read_bytes() == earlier
    assert {path.name for path in Path().iterdir()} == {"in.txt", name}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Linux")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("format", ["jsonl", "tsv", "parquet", "xlsx"])
def test_a_full_device(capsys, format):
    assert main([*COMMAND, "--to", format, "-o", "/dev/full"]) == 1
    assert capsys.readouterr().err == "shinsokaku: /dev/full: cannot be written: No space left on device\n"


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_behind_standard_output(unbuffered):
    with Path("out").open("wb") as output:
        run = subprocess.run(
            [sys.executable, "-B", "-m", "shinsokaku", "analyze", "--fast", "-t", "abc"],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        )
    assert (run.returncode, run.stderr) == (
        1,
        b"shinsokaku: standard output: cannot be written: File too large\n",
    )


def test_an_unreadable_file_is_found_before_any_work(capsys):
    Path("z.txt").symlink_to("gone.txt")
    assert main(["analyze", "--fast", "."]) == 1
    assert capsys.readouterr() == ("", "shinsokaku: z.txt: is a broken link\n")


def test_a_file_that_fails_as_it_is_read_is_named(capsys, monkeypatch):
    def failing(*_):
        raise OSError(5, "Input/output error")

    Path("out.jsonl").write_text("earlier", "utf-8")
    monkeypatch.setattr("shinsokaku.formats.decoding._Resumed.read", failing)
    assert main([*COMMAND, "-o", "out.jsonl"]) == 1
    assert capsys.readouterr().err == "shinsokaku: in.txt: cannot be read: Input/output error\n"
    assert Path("out.jsonl").read_text("utf-8") == "earlier"
