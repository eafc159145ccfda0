"""How fast queries answer on a million analysed sentences, and the web server on a paragraph.

python benchmarks/workbench.py CORPUS [--file build/million.parquet]

30,000 analysed sentences are repeated under other metadata. Times are wall-clock medians of five.
"""

import argparse
import gzip
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from shinsokaku import Analyzer
from shinsokaku.formats import arrow, parquet
from shinsokaku.queries import Corpus

COMMAND = [sys.executable, "-m", "shinsokaku"]
QUERIES = [
    ("search", {"particle": "に", "role": "goal", "limit": 50}),
    ("search", {"particle": "に", "max_confidence": 0.5, "where": "year>=2010", "limit": 50}),
    ("search", {"head": "東京", "limit": 50}),
    ("search", {"predicate": "行く", "particle": "に"}),
    ("search", {"particle": "に", "role": "goal"}),
    ("stats", {"particle": "に", "by": "genre"}),
    ("stats", {"by": "year"}),
    ("stats", {"particle": "で", "by": "attribute"}),
    ("profile", {"word": "行く"}),
    ("profile", {"word": "する"}),
    ("profile", {"word": "東京"}),
]
PARAGRAPH = (
    "太郎は8時に電車で東京に行った。駅で友達に会い、図書館まで歩いた。花子は先生に褒められて、医者になると決めた。"
    "祖母は台所で、畑から採った野菜を包丁で切っている。夕方には雨が降り始め、子供たちは急いで家に帰った。"
) * 2


def write_million(corpus, path):
    with gzip.open(corpus / "unlabelled.jsonl.gz") as lines:
        records = list(map(json.loads, random.Random(0).sample(list(lines), 30_000)))
    found = Analyzer(fast=True).analyze_sentences([record["text"] for record in records])
    batches = [
        arrow.to_batch([replace(sentence, source="texts.csv") for sentence in found[start : start + 1000]])
        for start in range(0, len(found), 1000)
    ]

    def repeated():
        for number in range(1000):
            start = number % 30 * 1000
            cells = [
                {"genre": record["source"], "year": 1990 + number // 30}
                for record in records[start : start + 1000]
            ]
            batch = batches[number % 30]
            rows = pa.array(range(1000 * number + 1, 1000 * number + 1001))
            batch = batch.set_column(batch.schema.get_field_index("row"), "row", rows)
            yield batch.append_column("columns", pa.array(cells))

    with path.open("wb") as stream:
        parquet.write_batches(stream, repeated())


def median_seconds(work):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_query(path, name, options):
    def in_python():
        getattr(Corpus(path), name)(**options).write(os.devnull, "tsv")

    words = [options["word"]] if "word" in options else []
    flags = [
        part
        for key, value in options.items()
        if key != "word"
        for part in (f"--{key.replace('_', '-')}", str(value))
    ]
    command = [*COMMAND, name, *words, path, *flags, "-o", os.devnull]
    times = map(median_seconds, (in_python, lambda: subprocess.run(command, check=True)))
    print("| `{}` | {:.2f} s | {:.2f} s |".format(" ".join([name, *words, *flags]), *times), flush=True)


def time_server(flags):
    with tempfile.TemporaryDirectory() as folder:
        server = subprocess.Popen([*COMMAND, "serve", "--port=0", *flags], cwd=folder, stdout=subprocess.PIPE)
        try:
            address = server.stdout.readline().split()[3].decode()
            body, headers = json.dumps({"text": PARAGRAPH}).encode(), {"Content-Type": "application/json"}
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def ask(_):
                start = time.perf_counter()
                answer = opener.open(urllib.request.Request(f"{address}api/analyze", body, headers)).read()
                return 1000 * (time.perf_counter() - start), answer

            alone, answers = zip(*map(ask, range(20)), strict=True)
            with ThreadPoolExecutor(20) as pool:
                crowded, others = zip(*pool.map(ask, range(100)), strict=True)
        finally:
            server.terminate()
            server.wait()
    assert len({*answers, *others}) == 1
    medians = map(statistics.median, (alone, crowded))
    print("{:.0f} ms alone, {:.0f} ms with 20 clients (wall clock): serve".format(*medians), *flags)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--file", type=Path, default=Path("build/million.parquet"), help="made if it is missing"
    )
    options = parser.parse_args()
    if not options.file.exists():
        write_million(options.corpus, options.file)
    print("| Query | In Python | The whole command |\n|---|--:|--:|")
    for name, query in QUERIES:
        time_query(options.file, name, query)
    for flags in (["--fast"], []):
        time_server(flags)


if __name__ == "__main__":
    main()
