"""Reaching a Dask cluster, and running tasks on it."""

import logging
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, TypeVar

from shinsokaku.distributed.local import local_client
from shinsokaku.errors import InputError, ShinsokakuError, require_extra
from shinsokaku.workers import ALL_CORES

_Result = TypeVar("_Result")
_KEPT = "the finished parts are kept, and the same command resumes"


def connect(address: str | None = None, jobs: int = ALL_CORES) -> AbstractContextManager[Any]:
    """A client of the scheduler at an address, or else of a new cluster of `jobs` processes."""
    require_extra("dask", "distributed", "cryptography")
    return local_client(jobs) if address is None else _remote_client(address)


@contextmanager
def _remote_client(address: str) -> Iterator[Any]:
    from distributed import Client
    from distributed.utils import silence_logging_cmgr

    # A client that fails to start must be closed too, or it holds up Python's exit for a minute.
    with silence_logging_cmgr(logging.CRITICAL), closing(Client.__new__(Client)) as client:
        try:
            client.__init__(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:  # the last is for TLS that is not configured
            raise InputError(f"no Dask scheduler answers ({error})", address) from None
        if not client.nthreads():
            print(f"waiting for a worker: dask worker {address} --nthreads 1", file=sys.stderr)
        yield client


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
