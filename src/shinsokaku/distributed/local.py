"""A Dask cluster on this machine. Its workers load this module, and call the functions named `dask_*`."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any

import pyarrow as pa

from shinsokaku.workers import ONE_THREAD, count_jobs

_CONFIG = {
    "distributed.nanny.pre-spawn-environ": ONE_THREAD,
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@contextmanager
def local_client(jobs: int) -> Iterator[Any]:
    """A client of a new cluster, which listens on this machine alone and obeys only a key made for it."""
    with _holding_interrupts():
        import dask
        from distributed import Client, LocalCluster

    stack = ExitStack()
    try:
        with _holding_interrupts():
            stack.enter_context(dask.config.set(_CONFIG))
            cluster = LocalCluster(
                n_workers=count_jobs(jobs),
                threads_per_worker=1,
                memory_limit=0,  # a worker that Dask pauses for its memory would never go on
                host="127.0.0.1",
                security=True,
                dashboard_address="127.0.0.1:0",  # else the scheduler takes a fixed port for its HTTP server
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
                preload=[__name__],
            )
            client = stack.enter_context(Client(stack.enter_context(cluster), set_as_default=False))
        yield client
    finally:
        with _holding_interrupts():
            stack.close()


def dask_setup(_worker: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then closes the cluster
    pa.array([])  # the first array imports pandas, if it is installed: better all at once than each in turn


def dask_teardown(worker: Any) -> None:
    """Every task may be cut short, so wait neither for one nor for Python to unload its modules."""
    if worker.batched_stream.comm is not None:  # a worker that failed to start has yet to say why
        os._exit(0)


@contextmanager
def _holding_interrupts() -> Iterator[None]:
    """Put off Ctrl-C to the end of the block, since Dask cannot close a cluster that is half started.

    Threads and processes that start in the block inherit its signal mask, so they never see Ctrl-C.
    """
    held = []
    try:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                handler = signal.signal(signal.SIGINT, lambda number, _frame: held.append(number))
                stack.callback(signal.signal, signal.SIGINT, handler)
            if sys.platform != "win32":
                resource_tracker.ensure_running()  # whose start would clear the mask
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if held:
            signal.raise_signal(signal.SIGINT)
