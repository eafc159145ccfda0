"""Sharing batches among processes, in order and in bounded memory.

The calling process is one of the jobs: it takes a batch itself whenever the workers have enough. A worker is
a new interpreter at the end of two pipes. Unlike one from `multiprocessing`, it never runs the user's script
again, may be started by a daemon, and ends with its parent however that ends.
"""

import os
import pickle
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, Protocol, TypeVar

from shinsokaku.errors import InputError, ModelError, ShinsokakuError

ALL_CORES = -1

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_PATIENCE = 1.0
"""With ALL_CORES, the jobs double each time that the caller has had to work this many seconds itself."""
_BACKLOG = 3
"""The batches that a worker is given at once: enough to last while the caller does one."""


class _Versioned(Protocol):
    @property
    def versions(self) -> dict[str, str]: ...


_Analyzer = TypeVar("_Analyzer", bound=_Versioned)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def count_jobs(jobs: int) -> int:
    """The most processes to use: what CPU affinity and a container's quota allow, or up to twice that."""
    from loky import cpu_count

    _check(jobs)
    cores: int = cpu_count()
    return cores if jobs == ALL_CORES else min(jobs, 2 * cores)


class Parcel:
    """An Analyzer on its way to another process, where it must find the very same models."""

    def __init__(self, analyzer: _Versioned) -> None:
        self._pickled = pickle.dumps(analyzer)
        self.versions = self._versions_of(analyzer)

    def open(self) -> Any:
        analyzer = pickle.loads(self._pickled)
        for name, own in self._versions_of(analyzer).items():
            if own != (sent := self.versions.get(name)):
                raise ModelError(f"a worker's {name} is {own}, but this run's is {sent}")
        return analyzer

    @staticmethod
    def _versions_of(analyzer: _Versioned) -> dict[str, str]:
        from shinsokaku import __version__

        return {"release": __version__, **analyzer.versions}


def in_order(
    work: Callable[[_Analyzer, _Item], _Result], analyzer: _Analyzer, items: Iterable[_Item], jobs: int
) -> Generator[tuple[_Item, _Result], None, None]:
    """Each item with its result. An error, in `items` too, comes after the results that are before it."""
    _check(jobs)
    if jobs == 1:
        yield from ((item, work(analyzer, item)) for item in items)
        return
    crew = _Crew(work, analyzer, jobs)
    pending: deque[tuple[_Item, Future[_Result]]] = deque()
    failure: list[Exception] = []
    try:
        for item in _until_failure(items, failure):
            pending.append((item, crew.submit(item)))
            while pending and (pending[0][1].done() or len(pending) > crew.capacity):
                item, future = pending.popleft()
                yield item, future.result()
        yield from ((item, future.result()) for item, future in pending)
        if failure:
            raise failure[0]
    finally:
        crew.close()


def _check(jobs: int) -> None:
    if not isinstance(jobs, int) or (jobs < 1 and jobs != ALL_CORES):
        raise InputError(f"the number of jobs must be 1 or more, or {ALL_CORES} for all cores, not {jobs}")


def _until_failure(items: Iterable[_Item], failure: list[Exception]) -> Iterator[_Item]:
    try:
        yield from items
    except Exception as error:
        failure.append(error)


class _Crew:
    """The calling process and its workers."""

    def __init__(self, work: Callable[[Any, Any], Any], analyzer: _Versioned, jobs: int) -> None:
        self._work, self._analyzer, self._jobs = work, analyzer, jobs
        self._workers: list[_Worker] = []
        self._most: int | None = None
        self._own_seconds = 0.0

    @property
    def capacity(self) -> int:
        """How many batches may be under way or waiting for their turn."""
        return 2 * _BACKLOG * (len(self._workers) + 1)

    def submit(self, item: Any) -> Future[Any]:
        ready = (worker for worker in self._workers if worker.is_ready())
        if (worker := min(ready, key=_Worker.backlog, default=None)) and worker.backlog() < _BACKLOG:
            return worker.submit(item)
        self._hire()
        future: Future[Any] = Future()
        start = time.perf_counter()
        try:
            future.set_result(self._work(self._analyzer, item))
        except Exception as error:
            future.set_exception(error)
        self._own_seconds += time.perf_counter() - start
        return future

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _hire(self) -> None:
        if self._own_seconds <= (_PATIENCE if self._jobs == ALL_CORES else 0):
            return
        wanted = self._most = self._most or count_jobs(self._jobs)
        if self._jobs == ALL_CORES:
            wanted = min(wanted, 2 ** min(int(self._own_seconds / _PATIENCE), wanted))
        while len(self._workers) + 1 < wanted:
            self._workers.append(_Worker(self._work, Parcel(self._analyzer)))


class _Worker:
    """The caller's end of a worker. Each pipe has a thread, so that a full one holds nothing else up."""

    def __init__(self, work: Callable[[Any, Any], Any], parcel: Parcel) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the caller alone.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._sent = self._received = 0
        self._started = self.submit((work, parcel))

    def is_ready(self) -> bool:
        """Whether its models are loaded. If they could not be, this raises the error."""
        return self._started.done() and self._started.result() is None

    def backlog(self) -> int:
        return self._sent - self._received

    def submit(self, item: Any) -> Future[Any]:
        self._sender.submit(_send, self._process.stdin, pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        self._sent += 1
        return self._receiver.submit(self._receive)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.shutdown(cancel_futures=True)
        self._process.stdout.close()
        with suppress(OSError):  # what was still to be sent
            self._process.stdin.close()

    def _receive(self) -> Any:
        try:
            error, result = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            self._process.kill()
            status = self._process.wait()
            cause = f"signal {-status}" if status < 0 else f"status {status}"
            raise ShinsokakuError(
                f"a worker process ended with {cause}; if memory ran out, use fewer jobs"
            ) from None
        self._received += 1
        if error:
            raise error
        return result


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(message)
    pipe.flush()


def serve() -> None:
    """A worker's life: answer each request in turn, and stop at once when the caller's end is closed."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    unused = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):  # so that no library reads or prints between the messages
        os.dup2(unused, standard)
    runner, sender = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def answer(request: Callable[..., Any], *arguments: Any) -> None:
        try:
            reply = pickle.dumps((None, request(*arguments)), pickle.HIGHEST_PROTOCOL)
        except BaseException as error:  # a panic in the tokeniser is no Exception
            reply = _pickled_failure(error)
        sender.submit(_send, replies, reply)

    def load() -> None:
        analyzers.append(parcel.open())

    analyzers: list[Any] = []
    try:
        work, parcel = pickle.load(requests)
        runner.submit(answer, load)
        while True:
            runner.submit(answer, lambda item: work(analyzers[0], item), pickle.load(requests))
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)


def _pickled_failure(error: BaseException) -> bytes:
    with suppress(Exception):
        pickle.loads(reply := pickle.dumps((error, None)))
        return reply
    return pickle.dumps((RuntimeError(f"in a worker process: {error!r}"), None))
