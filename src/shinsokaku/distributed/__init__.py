"""Analysis on a cluster: one function over Arrow batches, and runs on Dask that can be resumed."""

from shinsokaku.distributed.batches import analyze_arrow
from shinsokaku.distributed.run import Run

__all__ = ["Run", "analyze_arrow"]
