"""Every interface at three sizes, as Markdown. Needs the `dev` extra and a built corpus. POSIX only.

python benchmarks/scale.py             the table, and estimates for large corpora
python benchmarks/scale.py workers     two jobs against one
python benchmarks/scale.py memory      each process's memory in a long run
"""

import argparse
import filecmp
import gc
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import psutil
import samples

FAST, DEFAULT = "Command, text to JSON Lines, 1 job", "Command, default model, 1 job"
TWO_JOBS, DASK = "Command, text to JSON Lines, 2 jobs", "Command, Dask, 2 workers"
WORDS = {"100 million": 1e8, "10 billion": 1e10}


class Cost(NamedTuple):
    seconds: float
    cpu: float
    memory: Sequence[Sequence[float]] = ()
    """Each process's megabytes, the command's first, ten times a second."""

    def peak(self):
        return max(map(max, self.memory))

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu:.1f} s of CPU, at most {self.peak():.0f} MB a process"


def timed(work, server):
    gc.freeze()  # or a row would pay for the objects of those before it
    served, cpu, start = sum(server.cpu_times()[:2]), time.process_time(), time.perf_counter()
    work()
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    return Cost(seconds, cpu + sum(server.cpu_times()[:2]) - served)


def command(source, output, *options):
    """The cost of `shinsokaku analyze`, from its start to its exit."""
    shutil.rmtree(output, ignore_errors=True)
    arguments = [sys.executable, "-m", "shinsokaku", "analyze", source, "-o", output, *map(str, options)]
    cpu, start, memory = sum(os.times()[2:4]), time.perf_counter(), []
    with subprocess.Popen(arguments) as process:
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.Error):
                memory.append([member.memory_info().rss / 1e6 for member in [watched, *watched.children()]])
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        sys.exit(f"failed: {arguments}")
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - cpu, memory)


def command_rows(sentences, folder):
    """Each row's name, smallest size, and what gives the cost at a size."""

    def on(format, output, *options):
        return lambda size: command(
            samples.write(folder, format, sentences[:size]), folder / output, *options
        )

    def one_sentence(size):
        source = samples.write(folder, "text", [("学校に行き、" * size)[:size]])
        return command(source.rename(folder / "long.txt"), folder / "long.jsonl", "--fast")

    return [
        (FAST, 1000, on("text", "out.jsonl", "--fast", "--jobs", 1)),
        (TWO_JOBS, 1000, on("text", "out.jsonl", "--fast", "--jobs", 2)),
        (
            DASK,
            1000,
            on("text", "parts", "--fast", "--dask", "--part-size", 200_000, "--jobs", 2),
        ),
        ("Command, CSV to CSV, 1 job", 300, on("csv", "out.csv", "--fast", "--jobs", 1)),
        ("Command, Parquet to Parquet, 1 job", 300, on("parquet", "out.parquet", "--fast", "--jobs", 1)),
        (DEFAULT, 50, on("text", "default.jsonl", "--jobs", 1)),
        ("Command, one sentence (characters)", 1000, one_sentence),
    ]


def table(sentences, folder, options):
    import interfaces

    marginal = {}
    print_row("Interface", "n", "n (s)", "10 n (s)", "100 n (s)", "A second, at 100 n", "Peak MB")
    print("|---" + "|--:" * 6 + "|")

    def measure(name, smallest, cost_at):
        if re.search(options.only, name):
            costs = [cost_at(smallest * factor) for factor in (1, 10, 100)]
            if options.cpu_time:
                costs = [cost._replace(seconds=cost.cpu) for cost in costs]
            marginal[name] = (costs[2].seconds - costs[1].seconds) / (90 * smallest)
            peaks = ", ".join(f"{cost.peak():.0f}" for cost in costs if cost.memory)
            seconds = (f"{cost.seconds:.3f}" if cost.seconds < 1 else f"{cost.seconds:.1f}" for cost in costs)
            print_row(
                name, f"{smallest:,}", *seconds, f"{rounded(100 * smallest / costs[2].seconds):,}", peaks
            )

    def warm(row, size):
        if size == row.smallest:  # so that no import is timed
            row.prepare(size)()
        return timed(row.prepare(size), server)

    with interfaces.server(folder) as (server, connection):
        for row in interfaces.Interfaces(sentences, folder, connection).rows():
            measure(row.name, row.smallest, partial(warm, row))
    for row in command_rows(sentences, folder):
        measure(*row)
    if marginal.keys() >= {FAST, TWO_JOBS, DASK, DEFAULT}:
        estimates(marginal, samples.words_in_a_sentence(sentences[:10_000]), folder)


def estimates(marginal, words, folder):
    """From the time that one more sentence takes, and the size of the last outputs."""
    parquet = sum(part.stat().st_size for part in (folder / "parts").glob("*.parquet")) / 100_000
    jsonl = (folder / "out.jsonl").stat().st_size / 100_000
    rows = {
        "Sentences": lambda count: f"{rounded(count / 1e6):,} million",
        "`--fast`, 1 core": lambda count: duration(count * marginal[FAST]),
        "`--fast`, 2 jobs": lambda count: duration(count * marginal[TWO_JOBS]),
        "Default model, 1 core": lambda count: duration(count * marginal[DEFAULT]),
        "`--fast`, 64 cores on Dask, if linear": lambda count: duration(count * marginal[FAST] / 64),
        "Default model, 64 cores on Dask, if linear": lambda count: duration(count * marginal[DEFAULT] / 64),
        "Parquet": lambda count: f"{rounded(count * parquet / 1e9):,} GB",
        "JSON Lines": lambda count: f"{rounded(count * jsonl / 1e9):,} GB",
    }
    print()
    print_row(f"At {words:.1f} words a sentence", *(f"{name} words" for name in WORDS))
    print("|---" + "|--:" * len(WORDS) + "|")
    for name, cell in rows.items():
        print_row(name, *(cell(total / words) for total in WORDS.values()))


def workers(sentences, folder, options):
    source = samples.write(folder, "text", sentences[: options.sentences or 100_000])
    ratios = []
    for _ in range(3):
        one, two = (command(source, folder / f"{jobs}.jsonl", "--fast", "--jobs", jobs) for jobs in (1, 2))
        if not filecmp.cmp(folder / "1.jsonl", folder / "2.jsonl", shallow=False):
            sys.exit("the outputs differ")
        ratios.append(one.seconds / two.seconds)
        print(f"one job: {one}\ntwo jobs: {two}, {ratios[-1]:.2f} times as fast", flush=True)
    print(f"two jobs are {statistics.median(ratios):.2f} times as fast at the median, with the same bytes")


def memory(sentences, folder, options):
    """The sentences are repeated as often as it takes."""
    count, source = options.sentences or 3_000_000, folder / "long.txt"
    with source.open("w", encoding="utf-8") as stream:
        stream.writelines(f"{sentence}\n" for sentence in islice(cycle(sentences), count))
    engine = ["--dask"] if options.dask else []
    cost = command(source, folder / "out.parquet", "--fast", "--jobs", 2, *engine)
    for tenth in range(10):
        stretch = cost.memory[len(cost.memory) * tenth // 10 : len(cost.memory) * (tenth + 1) // 10]
        peaks = map(max, zip_longest(*stretch, fillvalue=0))
        print(f"{10 * tenth + 10:3}% of the time:", *(f"{peak:5.0f} MB" for peak in peaks))
    print(f"{count:,} sentences: {cost}")


def rounded(number):
    """To two significant digits."""
    number = float(f"{number:.2g}")
    return int(number) if number >= 10 else number


def duration(seconds):
    units = (("days", 86_400), ("h", 3600), ("min", 60))
    name, unit = next(((name, unit) for name, unit in units if seconds >= 2 * unit), ("s", 1))
    return f"{rounded(seconds / unit):,} {name}"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    tasks = {task.__name__: task for task in (table, workers, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", nargs="?", choices=tasks, default="table")
    parser.add_argument("--corpus", type=Path, default=Path("build/corpus"))
    parser.add_argument("--only", default="", metavar="REGEX", help="table: the rows whose names match")
    parser.add_argument(
        "--cpu-time", action="store_true", help="table: all processes' CPU time, on a busy machine"
    )
    parser.add_argument("--sentences", type=int, help="workers, memory: how many")
    parser.add_argument("--dask", action="store_true", help="memory: on a local Dask cluster")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tasks[options.task](samples.draw(options.corpus), Path(folder), options)


if __name__ == "__main__":
    main()
