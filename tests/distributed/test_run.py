import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import LocalCluster

from shinsokaku import Analyzer, InputError
from shinsokaku.cli import main
from shinsokaku.distributed import Run
from shinsokaku.distributed.cluster import connect
from shinsokaku.files import analyze_files, convert
from shinsokaku.formats.reading import Reader
from shinsokaku.formats.stored import read_analysed
from shinsokaku.queries import Corpus

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
TEXTS = [f"{name}が{number}時に駅で本を買った。" for name in ("母", "学生") for number in range(300)]
SIZE = 400
posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals and limits")


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer(fast=True)


@pytest.fixture(scope="module")
def client():
    with connect(jobs=2) as client:
        yield client


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.txt").write_text("\n".join(TEXTS[:40]), "utf-8")
    Path("in/b.txt").write_text("\n".join(TEXTS[40:80]), "utf-8")


@pytest.fixture
def run(client, analyzer):
    def run(paths="in", folder="out", analyzer=analyzer, reader=None, part_size=SIZE):
        Run(paths, folder, analyzer, reader, part_size=part_size).complete(client)

    return run


def parts():
    return {
        part.name: (part.stat().st_ino, part.stat().st_mtime_ns) for part in Path("out").glob("*.parquet")
    }


def wait_for_a_part(is_running):
    while not parts():
        assert is_running()
        time.sleep(0.002)


def test_the_cluster_is_two_processes_on_loopback_behind_a_key(client):
    pids = set(client.run(os.getpid).values())
    assert len(pids - {os.getpid()}) == 2
    assert client.scheduler.address.startswith("tls://127.0.0.1:")
    sockets = [found for pid in {*pids, os.getpid()} for found in psutil.Process(pid).net_connections()]
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}


def test_every_format_gives_the_rows_of_one_file_under_one_schema(run, analyzer):
    shutil.copytree(SAMPLES, "in/samples")
    Path("in/empty.txt").touch()
    Path("in/mixed.jsonl").write_text(
        "\n".join(
            json.dumps({"text": text, "n": n if n < 50 else "late"}) for n, text in enumerate(TEXTS[:60])
        ),
        "utf-8",
    )
    run()
    convert("in", "one.parquet", analyzer)
    assert len(parts()) > 5
    assert {str(pq.read_schema(f"out/{name}")) for name in parts()} == {str(pq.read_schema("one.parquet"))}
    assert pq.read_table("out") == pq.read_table("one.parquet")
    assert {path.name for path in Path("out").iterdir()} == {"_run.json", *parts()}


def test_a_partitioned_data_set_in_and_queries_on_the_result(run, capsys):
    pq.write_to_dataset(pa.table({"text": TEXTS[:60], "genre": ["news", "a b"] * 30}), "set", ["genre"])
    Path("set/_SUCCESS").touch()
    run("set")
    assert [sentence.columns["genre"] for sentence in read_analysed("out")] == ["a b"] * 30 + ["news"] * 30
    assert Corpus("out").search(particle="を").total == 60
    for command in (
        ["search", "out", "--particle", "で"],
        ["stats", "out", "--by", "genre"],
        ["profile", "out", "買う"],
    ):
        assert main(command) == 0
        assert "location" in capsys.readouterr().out


def test_empty_input_gives_an_empty_corpus(run):
    Path("empty.txt").touch()
    run("empty.txt")
    assert len(Corpus("out")) == 0


def test_only_missing_parts_are_made_again(run, analyzer):
    run(".")  # the output is inside the input
    finished = parts()
    os.utime("in/a.txt", (0, 0))
    run(".")
    assert parts() == finished
    Path("out", lost := min(finished)).unlink()
    run(".")
    assert parts() == finished | {lost: parts()[lost]}
    assert list(read_analysed("out")) == list(analyze_files("in", analyzer))


def test_other_models_options_and_inputs_are_refused(run, analyzer, monkeypatch):
    run()
    finished = parts()
    for message, change in {
        "particles None": {"analyzer": Analyzer(fast=True, particles="に")},
        "min_confidence 0.0, not 0.5": {"analyzer": Analyzer(fast=True, min_confidence=0.5)},
        "lines False, not True": {"reader": Reader(lines=True)},
        "part_size 400": {"part_size": 500},
        "b.txt is gone": {"paths": "in/a.txt"},
        "a.txt is now named .*in.a.txt": {"paths": Path("in").absolute()},
        "another order": {"paths": [Path("in/b.txt"), Path("in/a.txt")]},
        "holds other files": {"folder": "in"},
        "is a file": {"folder": "in/a.txt"},
    }.items():
        with pytest.raises(InputError, match=message):
            run(**change)
    Path("in/b.txt").write_text("走った。", "utf-8")
    with pytest.raises(InputError, match=r"b\.txt has changed"):
        run()
    monkeypatch.setattr(analyzer.model, "name", "another")
    with pytest.raises(InputError, match=r"made with model .*, not 'another'"):
        run()
    assert parts() == finished
    assert not Path("out/.unfinished").exists()


def test_a_bad_file_is_named_and_can_be_mended(run, analyzer):
    Path("in/c.jsonl").write_text('{"text": "走った。"}\n{', "utf-8")
    with pytest.raises(InputError, match=r"c\.jsonl:2: each line must be"):
        run()
    Path("in/c.jsonl").write_text('{"text": "走った。"}\n', "utf-8")
    run()
    assert [sentence.text for sentence in read_analysed("out")] == [*TEXTS[:80], "走った。"]


@posix
def test_a_full_disk_keeps_the_finished_parts(run, client, analyzer):
    import resource

    run()
    Path("out", lost := max(parts())).unlink()
    with pytest.raises(InputError, match="has lost a part"):
        Corpus("out")
    finished, (soft, hard) = parts(), resource.getrlimit(resource.RLIMIT_FSIZE)
    client.run(resource.setrlimit, resource.RLIMIT_FSIZE, (5000, hard))
    try:
        with pytest.raises(InputError, match=f"{lost}: cannot be written: File too large"):
            run()
    finally:
        client.run(resource.setrlimit, resource.RLIMIT_FSIZE, (soft, hard))
    assert parts() == finished
    with pytest.raises(InputError, match="is unfinished"):
        Corpus("out")
    run()
    assert list(read_analysed("out")) == list(analyze_files("in", analyzer))


def test_a_worker_killed_in_mid_run_changes_no_row(run, client, analyzer):
    Path("in/c.txt").write_text("\n".join(TEXTS), "utf-8")
    victim = psutil.Process(next(iter(client.run(os.getpid).values())))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        wait_for_a_part(lambda: not running.done())
        victim.kill()
        early = parts()
        running.result()
    assert early.items() < parts().items()
    assert list(read_analysed("out")) == list(analyze_files("in", analyzer))


@posix
def test_a_killed_command_resumes(run, analyzer):
    Path("in/c.txt").write_text("\n".join(TEXTS), "utf-8")
    command = ["analyze", "--fast", "in", "-o", "out", "--dask", "--jobs", "1", "--part-size", str(SIZE)]
    with subprocess.Popen([sys.executable, "-m", "shinsokaku", *command], stderr=subprocess.PIPE) as process:
        wait_for_a_part(lambda: process.poll() is None)
        process.send_signal(signal.SIGKILL)
        process.stderr.read()  # which ends when its workers have ended too
    early = parts()
    assert main(command) == 0
    assert early.items() < parts().items()
    assert list(read_analysed("out")) == list(analyze_files("in", analyzer))


def started(*options):
    """The command in a process group of its own, as a shell runs it."""
    command = [sys.executable, "-m", "shinsokaku", "analyze", "--fast", "in", "-o", "out", *options]
    return psutil.Popen(command, stderr=subprocess.PIPE, start_new_session=True)


@posix
@pytest.mark.parametrize("moment", ["a worker starts", "a part is written"])
def test_ctrl_c_ends_every_process_quietly(moment):
    Path("in/c.txt").write_text("\n".join(TEXTS * 5), "utf-8")
    with started("--dask", "--jobs", "1", "--part-size", str(SIZE)) as process:
        if moment == "a part is written":
            wait_for_a_part(lambda: process.poll() is None)
        while len(process.children()) < 2:  # the first is Python's resource tracker
            time.sleep(0.01)
        for _ in range(2):
            time.sleep(0.03)
            os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read() == b""  # which ends when all that share it have ended
        assert process.wait() in (130, -signal.SIGINT)


@pytest.fixture
def cluster():
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=0, processes=False, scheduler_kwargs={"dashboard": False}, **loopback
    ) as cluster:
        yield cluster


def test_a_scheduler_at_an_address(cluster, analyzer):
    cluster.scale(1)
    assert main(["analyze", "--fast", "in", "-o", "out", "--scheduler", cluster.scheduler_address]) == 0
    assert list(read_analysed("out")) == list(analyze_files("in", analyzer))


def test_a_scheduler_with_no_worker_and_its_loss_are_one_line_each(cluster):
    with started("--scheduler", cluster.scheduler_address) as process:
        assert process.stderr.readline().startswith(b"waiting for a worker")
        while not cluster.scheduler.tasks:
            assert process.poll() is None
            time.sleep(0.01)
        cluster.close()
        [line] = process.stderr.readlines()
        assert b"the cluster was lost" in line


def test_a_mistyped_address_is_one_line(cluster):
    with started("--scheduler", cluster.scheduler_address.replace("tcp", "tls")) as process:
        [line] = process.stderr.readlines()
        assert b"TLS configuration" in line
        assert process.wait() == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in", "--dask"], "with -o a folder"),
        (["-", "--dask", "-o", "out"], "cannot read a stream"),
        (["in", "--dask", "-o", "out.csv"], "Parquet parts"),
        (["in", "--dask", "-o", "out", "--jobs", "0"], "number of jobs"),
        (["in", "--part-size", "5"], "goes with --dask"),
    ],
)
def test_a_fault_is_one_line(capsys, arguments, message):
    assert main(["analyze", "--fast", *arguments]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_the_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(["analyze", "--fast", "in", "--dask", "-o", "out"]) == 1
    assert 'pip install "shinsokaku[dask]"' in capsys.readouterr().err
