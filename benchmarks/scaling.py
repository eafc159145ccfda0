"""CPU time and peak memory of `shinsokaku analyze --fast` on each format, at two sizes. POSIX only.

python benchmarks/scaling.py CORPUS [--sentences 5000] [txt:jsonl csv:csv ...]
"""

import argparse
import gzip
import json
import multiprocessing
import os
import random
import sys
import tempfile
from pathlib import Path

PAIRS = ["txt:jsonl", "csv:csv", "jsonl:jsonl", "parquet:parquet"]


def write_input(path, corpus, count):
    from shinsokaku.formats.tables import write_table

    with gzip.open(corpus / "unlabelled.jsonl.gz") as lines:
        records = list(map(json.loads, random.Random(0).sample(list(lines), count)))
    if path.suffix == ".txt":
        path.write_text("".join(f"{record['text']}\n" for record in records), "utf-8")
    else:
        write_table(path, ["text", "genre"], ((record["text"], record["source"]) for record in records))


def measure(source, output):
    command = [sys.executable, "-m", "shinsokaku", "analyze", "--fast", source, "-o", output]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("pairs", nargs="*", default=PAIRS, help="input and output extensions")
    parser.add_argument("--sentences", type=int, default=5000, help="the smaller size")
    options = parser.parse_intermixed_args()
    # Inputs are made in another process: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder, multiprocessing.Pool(1) as pool:
        for pair in options.pairs:
            source, output = map(Path(folder, "in").with_suffix, (f".{name}" for name in pair.split(":")))
            results = []
            for count in (options.sentences, 10 * options.sentences):
                pool.apply(write_input, (source, options.corpus, count))
                results.append(measure(source, output.with_stem("out")))
            (time, memory), (long_time, long_memory) = results
            print(
                f"{pair:16} {time:.1f} s, {long_time:.1f} s (×{long_time / time:.1f});"
                f" {memory:.0f} MB, {long_memory:.0f} MB (×{long_memory / memory:.2f})"
            )
        (source := Path(folder, "long.txt")).write_text(("学校に行き、" * 17_000)[:100_000], "utf-8")
        print("one sentence of 100,000 characters: {:.1f} s, {:.0f} MB".format(*measure(source, os.devnull)))


if __name__ == "__main__":
    main()
