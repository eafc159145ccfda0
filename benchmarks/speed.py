"""Shinsokaku's speed on one core, beside SudachiPy's plain pass and GiNZA, all in one run.

    python benchmarks/speed.py [--corpus build/corpus] [--ginza PYTHON]

Every contender is a process of its own, pinned to one core where the system allows it. The text is
sentences from all six sources, each once. GiNZA needs an older SudachiPy, so it gets its own interpreter.
"""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each program prints the seconds that its loop took, once its model is loaded.
PLAIN_PASS = """
from sudachipy import Dictionary
tokenizer = Dictionary().create()
def work():
    for line in lines:
        [(word.surface(), word.dictionary_form(), word.part_of_speech()) for word in tokenizer.tokenize(line)]
"""
PIPE = """
import shinsokaku
analyzer = shinsokaku.Analyzer(fast={fast})
def work():
    for _ in analyzer.pipe(lines, lines=True):
        pass
"""
GINZA = """
import spacy
from thinc.api import NumpyOps, set_current_ops
set_current_ops(NumpyOps(use_blis=False))
nlp = spacy.load("ja_ginza", exclude=["ner"])
def work():
    for _ in nlp.pipe(lines, batch_size=128):
        pass
"""
TIMED = """
import sys, time
lines = open(sys.argv[1], encoding="utf-8").read().splitlines()
{program}
start = time.perf_counter()
work()
print(time.perf_counter() - start)
"""


def run(command: list[str]) -> tuple[float, float, str]:
    """A process's seconds from start to exit, its peak memory in MB, and its output."""
    start = time.perf_counter()
    environment = {
        **os.environ,
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONWARNINGS": "ignore",
    }
    process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return (
        time.perf_counter() - start,
        usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)),
        output,
    )


def draw_sentences(corpus: Path, count: int) -> list[str]:
    with gzip.open(corpus / "unlabelled.jsonl.gz", "rt", encoding="utf-8") as rows:
        return random.Random(0).sample([json.loads(row)["text"] for row in rows], count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", type=Path, default=Path("build/corpus"))
    parser.add_argument("--text", type=Path, help="a UTF-8 file, one sentence a line, instead of the corpus")
    parser.add_argument("--ginza", metavar="PYTHON", help="an interpreter that has ginza and ja-ginza")
    parser.add_argument("--sentences", type=int, default=50_000)
    parser.add_argument("--slow-sentences", type=int, default=3_000, help="for the default model and GiNZA")
    parser.add_argument("--runs", type=int, default=3, help="the best one counts")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    sentences = (
        options.text.read_text("utf-8").splitlines()[: options.sentences]
        if options.text
        else draw_sentences(options.corpus, options.sentences)
    )

    with tempfile.TemporaryDirectory() as folder:
        sizes = {"many": len(sentences), "few": min(options.slow_sentences, len(sentences)), "one": 1}
        files = {name: Path(folder, f"{name}.txt") for name in sizes}
        for name, size in sizes.items():
            files[name].write_text("\n".join(sentences[:size]) + "\n", "utf-8")
        files["one"].write_text("彼女は例の件でその場に居合わせた人に念のために話を聞きに回った。\n", "utf-8")
        del sentences

        def loop(program: str, size: str, python: str = sys.executable) -> tuple[list[str], str]:
            return [python, "-c", TIMED.format(program=program), str(files[size])], size

        def command(size: str, *more: str) -> tuple[list[str], str]:
            arguments = [
                str(files[size]),
                "--lines",
                "--jobs",
                "1",
                "-o",
                str(Path(folder, "out.jsonl")),
                *more,
            ]
            return [sys.executable, "-m", "shinsokaku", "analyze", *arguments], size

        contenders = {
            "SudachiPy, plain pass": loop(PLAIN_PASS, "many"),
            "fast, `pipe`": loop(PIPE.format(fast=True), "many"),
            "fast, command to JSON Lines": command("many", "--fast"),
            **({"GiNZA, fastest setting": loop(GINZA, "few", options.ginza)} if options.ginza else {}),
            "default, `pipe`": loop(PIPE.format(fast=False), "few"),
            "default, command to JSON Lines": command("few"),
            "fast, first result": command("one", "--fast"),
            "default, first result": command("one"),
        }
        seconds, memory = dict.fromkeys(contenders, float("inf")), {}
        for _ in range(options.runs):
            for name, (arguments, _) in contenders.items():
                whole, memory[name], printed = run(arguments)
                seconds[name] = min(seconds[name], float(printed) if printed else whole)

    rates = {name: sizes[size] / seconds[name] for name, (_, size) in contenders.items()}
    baselines = [name for name in ("SudachiPy, plain pass", "GiNZA, fastest setting") if name in rates]
    print(
        "| | sentences | seconds | a second |",
        *(f"over {name.split(',')[0]} |" for name in baselines),
        "MB |",
    )
    print("|---" * (5 + len(baselines)) + "|")
    for name, (_, size) in contenders.items():
        ratios = [f"{rates[name] / rates[base]:.2f}" if size != "one" else "" for base in baselines]
        rate = f"{rates[name]:,.0f}" if size != "one" else ""
        cells = [name, f"{sizes[size]:,}", f"{seconds[name]:.2f}", rate, *ratios, f"{memory[name]:.0f}"]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
