import itertools
import json
import os
import pickle
import signal
import subprocess
import sys
import time

import psutil
import pytest

from shinsokaku import Analyzer, InputError, ModelError, ShinsokakuError, workers
from shinsokaku import analyzer as pipeline
from shinsokaku.files import convert
from shinsokaku.formats.reading import Reader

TEXTS = [f"{name}が{hour}時に駅で本を買った。" for name in ("太郎", "母", "学生") for hour in range(1, 41)]
posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals and limits")


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer(fast=True)


@pytest.fixture
def hired(monkeypatch):
    """A test's workers. Batches are small, and the caller waits for workers to start, so that they share."""
    started = []

    class Awaited(workers._Worker):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self._started.exception()
            started.append(self)

    monkeypatch.setattr(workers, "_Worker", Awaited)
    monkeypatch.setattr(pipeline, "BATCH_CHARACTERS", 100)
    yield started
    assert all(worker._process.poll() is not None for worker in started)


def test_pipe_gives_the_same_results_in_order(analyzer, hired, monkeypatch):
    monkeypatch.setattr(workers, "count_jobs", lambda jobs: jobs)
    texts = ["", *TEXTS, "", "".join(TEXTS), "\ud800が来た。", " "]
    assert list(analyzer.pipe(texts, jobs=3)) == [analyzer.analyze(text) for text in texts]
    assert [worker._received > 1 for worker in hired] == [True, True]


@pytest.mark.parametrize("output", ["jsonl", "parquet", "csv"])
def test_files_are_byte_identical(analyzer, hired, tmp_path, output):
    rows = (json.dumps({"text": text, "n": [n] if n > 99 else n}) for n, text in enumerate(TEXTS))
    (tmp_path / "in.jsonl").write_text("\n".join(rows), "utf-8")
    for jobs in (1, 2):
        convert(tmp_path / "in.jsonl", tmp_path / f"{jobs}.{output}", analyzer, jobs=jobs)
    assert (tmp_path / f"1.{output}").read_bytes() == (tmp_path / f"2.{output}").read_bytes()
    assert hired[0]._received > 1


def test_small_work_starts_no_process(analyzer, hired, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 1e9)
    list(analyzer.pipe(TEXTS, jobs=-1))
    list(analyzer.pipe(TEXTS[:1], jobs=2))
    list(analyzer.pipe(TEXTS))
    assert not hired


def test_long_work_takes_all_cores(analyzer, hired, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 1e-9)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    list(analyzer.pipe(TEXTS, jobs=-1))
    assert len(hired) == 1


def test_endless_input_is_read_only_a_little_ahead(analyzer, hired):
    counter = itertools.count()
    results = analyzer.pipe((TEXTS[0] * 8 for _ in counter), jobs=2)
    assert len(list(itertools.islice(results, 50))) == 50
    results.close()
    assert next(counter) <= 50 + 13


def test_results_before_a_bad_line_are_written(analyzer, hired, tmp_path, capsysbinary):
    lines = [json.dumps({"text": text}) for text in TEXTS * 3]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, "{"]), "utf-8")
    written = []
    for jobs in (1, 2):
        with pytest.raises(InputError, match=r"in\.jsonl:361"):
            convert(tmp_path / "in.jsonl", None, analyzer, Reader(), jobs=jobs)
        written.append(capsysbinary.readouterr().out)
    assert written[0] == written[1]
    assert written[0].count(b"\n") > 350


def test_a_dead_worker_is_an_error(analyzer, hired):
    with pytest.raises(ShinsokakuError, match="a worker process ended"):
        for _ in analyzer.pipe(itertools.cycle(TEXTS), jobs=2):
            if hired:
                hired[0]._process.kill()


def test_a_worker_with_other_models_is_an_error(analyzer, hired, monkeypatch):
    monkeypatch.setattr(analyzer.model, "name", "another")
    with pytest.raises(ModelError, match="this run's is another"):
        list(analyzer.pipe(TEXTS, jobs=2))


def test_a_process_loads_a_sent_analyzer_once():
    sent = pickle.dumps(Analyzer(fast=True, particles=["に", "で"]))
    assert pickle.loads(sent) is pickle.loads(sent)
    assert pickle.loads(sent).options == {"particles": ("で", "に"), "min_confidence": 0.0}


@pytest.mark.parametrize("jobs", [0, -2, 1.5])
def test_a_bad_number_of_jobs(analyzer, jobs):
    with pytest.raises(InputError, match="number of jobs"):
        next(analyzer.pipe(TEXTS, jobs=jobs))


def test_an_unguarded_script_runs_once_and_may_stop_early(tmp_path):
    (tmp_path / "script.py").write_text(
        "import itertools, psutil, shinsokaku\n"
        "print('started', flush=True)\n"
        "results = shinsokaku.Analyzer(fast=True).pipe(itertools.repeat('駅に着いた。' * 500), jobs=2)\n"
        "for _ in results:\n"
        "    if any(worker.num_threads() > 2 for worker in psutil.Process().children()):\n"
        "        break\n",
        "utf-8",
    )
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=120)
    assert (run.returncode, run.stdout.strip(), run.stderr) == (0, b"started", b"")


@posix
@pytest.mark.parametrize(("end", "status"), [("interrupt", 130), ("close", 141), ("kill", -9)])
def test_the_command_ends_quietly_and_leaves_no_process(tmp_path, end, status):
    (tmp_path / "in.txt").write_text("\n".join(TEXTS * 100), "utf-8")
    with subprocess.Popen(
        [sys.executable, "-m", "shinsokaku", "analyze", "--fast", "--jobs", "2", tmp_path / "in.txt"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (children := psutil.Process(process.pid).children()):
            assert process.stdout.read(100_000)
        process.stdout.read(1_000_000)
        if end != "close":
            os.killpg(process.pid, signal.SIGINT if end == "interrupt" else signal.SIGKILL)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)  # a worker shares this stream
    while any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children):
        time.sleep(0.05)
