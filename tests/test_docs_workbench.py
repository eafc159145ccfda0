"""The examples of docs/python.md and the commands of docs/tutorial.md, run as they are written."""

import doctest
import http.client
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shinsokaku import Corpus
from shinsokaku.cli import main

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture(autouse=True)
def _beside_the_example(tmp_path, monkeypatch):
    shutil.copy(DOCS / "examples/texts.csv", tmp_path)
    monkeypatch.chdir(tmp_path)


def review_one(arguments):
    command = [sys.executable, "-m", "shinsokaku", *arguments, "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            connection = http.client.HTTPConnection(server.stdout.readline().decode().split("/")[2])
            body = {"text": "五時に電車に乗った。", "offset": 5, "particle": "に", "label": "INS"}
            connection.request(
                "PUT", "/api/corrections", json.dumps(body), {"Content-Type": "application/json"}
            )
            assert connection.getresponse().status == 200
            connection.close()
        finally:
            server.kill()


def test_python_examples():
    failed, tried = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


def test_the_tutorial(capsys):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)
    for _, *arguments in map(shlex.split, "".join(blocks).splitlines()):
        if arguments[0] == "serve":
            review_one(arguments)
        else:
            assert main(arguments) == 0, arguments
    assert "散歩に\t散歩\t行く" in capsys.readouterr().out
    assert all(Path(name).stat().st_size for name in ("ni.xlsx", "ni.png", "heat.svg", "counts.csv"))
    cells = Corpus("texts.parquet").stats("genre", particle="に").cells
    unusual = {(cell.group, cell.value) for cell in cells if cell.residual > 1.96}
    assert {("レシピ", "goal"), ("ニュース", "target")} <= unusual
    assert [hit.role for hit in Corpus("corrected.parquet").search(head="電車")] == ["instrument"]
