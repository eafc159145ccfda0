"""Arrow in, Arrow out: the work that Dask, Spark and Ray all hand out."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from shinsokaku.analyzer import Analyzer
from shinsokaku.files import analyze_batch
from shinsokaku.formats import arrow
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.passages import Passage
from shinsokaku.formats.stored import stamp
from shinsokaku.formats.tables import Table
from shinsokaku.syntax.sentences import split
from shinsokaku.syntax.trees import Tree

_OFFSETS = pa.list_(pa.int32())
_MARK = b"shinsokaku"
_PASSAGES = pa.schema(
    {
        "start": pa.int64(),
        "text": pa.string(),
        "source": pa.string(),
        "row": pa.int64(),
        "key": _OFFSETS,
        "tree": pa.list_(_OFFSETS),
    },
    {_MARK: b"passages"},
)
_HELD_SENTENCES = 2000
"""Only this many results are Python objects at one time."""


def analyze_arrow(batch: Any, analyzer: Analyzer, column: str = "text", lines: bool = False) -> Any:
    """A RecordBatch or Table of the same kind with a row for each sentence, as Parquet output has it.

    The other columns come back under `columns` with their own types, and `row` counts from 1 in this batch.
    The schema depends on the batch's schema alone. A batch from `from_passages` is not split again.
    """
    passages = pa.table(batch)
    if _MARK not in (passages.schema.metadata or {}):
        passages = _split(passages, column, lines)
    versions = stamp(analyzer.versions)
    analysed = (
        arrow.to_batch(analyze_batch(_to_passages(rows), analyzer, versions))
        for rows in passages.to_batches(_HELD_SENTENCES)
    )
    table = pa.Table.from_batches(analysed, arrow.SCHEMA)
    if "columns" in passages.schema.names:
        table = table.append_column("columns", passages["columns"])
    if isinstance(batch, pa.RecordBatch):
        return pa.record_batch([array.combine_chunks() for array in table.columns], schema=table.schema)
    return table


def from_passages(passages: Sequence[Passage]) -> Any:
    """A Table of sentences that are yet to be analysed."""
    arrays = [
        pa.array([getattr(passage, field.name) for passage in passages], field.type) for field in _PASSAGES
    ]
    batch = pa.record_batch(arrays, schema=_PASSAGES)
    return pa.table(arrow.with_columns(batch, [passage.other_cells for passage in passages]))


def take_rows(table: Any, rows: Sequence[int]) -> Any:
    """As `Table.take`, which has no kernel for some types: the string views that Polars gives among them."""
    indices = pa.array(rows, pa.int64())

    def take(cells: Any) -> Any:
        try:
            return cells.take(indices)
        except pa.ArrowNotImplementedError:
            values = cells.to_pylist()
            return pa.array([values[row] for row in rows], cells.type)

    return pa.table(list(map(take, table.columns)), schema=table.schema)


def _to_passages(batch: Any) -> list[Passage]:
    return [
        Passage(start, text, source, row, key=key and (key[0], key[1]), tree=tree and Tree(*tree))
        for start, text, source, row, key, tree in zip(
            *(batch[name].to_pylist() for name in _PASSAGES.names), strict=True
        )
    ]


def _split(table: Any, column: str, lines: bool) -> Any:
    column = Table("the batch", table.schema.names, iter(())).require(column)
    places = [
        (row, start, sentence)
        for row, cell in enumerate(table[column].to_pylist())
        for start, sentence in split(cell_text(cell), lines) or [(0, "")]
    ]
    passages = from_passages([Passage(start, sentence, row=row + 1) for row, start, sentence in places])
    others = take_rows(table.drop_columns(column), [row for row, _, _ in places])
    if not others.num_columns:
        return passages
    cells = [array.combine_chunks() for array in others.columns]
    return passages.append_column("columns", pa.StructArray.from_arrays(cells, others.schema.names))
