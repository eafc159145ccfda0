"""All that is particular to Dask."""

import logging
import operator
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from shinsokaku.errors import InputError, ShinsokakuError, require_extra
from shinsokaku.workers import ALL_CORES, ONE_THREAD, count_jobs

_Result = TypeVar("_Result")
_KEPT = "the finished parts are kept, and the same command resumes"
_LOCAL_CONFIG = {
    "distributed.nanny.pre-spawn-environ": ONE_THREAD,
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@contextmanager
def connect(address: str | None = None, jobs: int = ALL_CORES) -> Iterator[Any]:
    """A client of the scheduler at an address, or else of a new cluster of `jobs` processes.

    That listens on this machine alone, and takes orders only from holders of a key made for the run.
    """
    require_extra("dask", "distributed", "cryptography")
    import dask
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        if address is None:
            stack.enter_context(dask.config.set(_LOCAL_CONFIG))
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
            yield stack.enter_context(Client(stack.enter_context(cluster), set_as_default=False))
            return
        try:
            client = stack.enter_context(Client(address, set_as_default=False))
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers ({error})", address) from None
        yield client


def dask_setup(_worker: Any) -> None:
    """Dask calls this as a local worker starts. Ctrl-C is for the command, which then closes the cluster."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def run_all(
    client: Any, tasks: Sequence[Callable[[], _Result]], label: str, *, done: int = 0, progress: bool = False
) -> list[_Result]:
    """The tasks' results, in order. The first failure cancels those that have not started."""
    from distributed import KilledWorker, as_completed
    from distributed.comm import CommClosedError
    from tqdm import tqdm

    futures = client.map(operator.call, tasks, pure=False)
    results = {}
    try:
        with tqdm(
            desc=label, total=done + len(tasks), initial=done, leave=False, disable=not progress
        ) as bar:
            for future in as_completed(futures, loop=client.loop):
                results[future.key] = future.result()
                future.release()  # or Dask would run it again when its worker dies
                bar.update()
    except KilledWorker:
        raise ShinsokakuError(
            f"one task ended several workers, perhaps for want of memory; {_KEPT}"
        ) from None
    except (CancelledError, CommClosedError):
        raise ShinsokakuError(f"the cluster was lost; {_KEPT}") from None
    finally:
        for future in futures:
            future.release()
    return [results[future.key] for future in futures]
