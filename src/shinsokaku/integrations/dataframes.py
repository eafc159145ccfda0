"""To and from pandas, Polars and Arrow."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

import msgspec
import pyarrow as pa

from shinsokaku.analyzer import Analyzer
from shinsokaku.distributed.batches import take_rows
from shinsokaku.errors import InputError, require_extra
from shinsokaku.formats import arrow, parquet, rows
from shinsokaku.formats.cells import cell_text, distinct
from shinsokaku.formats.passages import Batch
from shinsokaku.formats.reading import TEXT_COLUMNS
from shinsokaku.formats.tables import Table
from shinsokaku.queries.tabular import Tabular
from shinsokaku.results import Sentence, Sentences

_Frame = TypeVar("_Frame")
_TYPES = {
    **dict.fromkeys(rows.COLUMNS, pa.string()),
    **{name: pa.int64() for name in rows.COLUMNS if name.endswith(("row", "start", "end"))},
    "confidence": pa.float64(),
    "compound": pa.bool_(),
}
"""Fixed, so that a column with no value has the same type as a full one."""
_TEXTS_AT_ONCE = 10_000


def to_arrow(results: Iterable[Sentence] | Tabular, *, nested: bool = False) -> Any:
    """Sentences, or the result of a query, as an Arrow table.

    Sentences give a row for each argument, as in CSV; if `nested`, one for each sentence, as in Parquet.
    """
    if isinstance(results, Tabular):
        header, body = results.table()
        return pa.table(list(map(parquet.to_array, _columns(body, len(header)))), header)
    sentences = list(results)
    for sentence in sentences:
        if not isinstance(sentence, Sentence):
            advice = "; join those from `pipe` with chain.from_iterable" if isinstance(sentence, list) else ""
            raise TypeError(
                f"expected sentences or a query's result, not {type(sentence).__name__} items{advice}"
            )
    if nested:
        return pa.Table.from_batches([arrow.to_batch(sentences)])
    header, body = rows.flatten([Batch(sentences)], columns_vary=False)
    columns, own = _columns(body, len(header)), len(header) - len(_TYPES)
    return pa.table(
        [*map(parquet.to_array, columns[:own]), *map(pa.array, columns[own:], _TYPES.values())], header
    )


def to_pandas(results: Iterable[Sentence] | Tabular, *, nested: bool = False) -> Any:
    """As `to_arrow`. Offsets stay whole numbers where some are missing."""
    require_extra("pandas", "pandas")
    return _as_pandas(to_arrow(results, nested=nested))


def to_polars(results: Iterable[Sentence] | Tabular, *, nested: bool = False) -> Any:
    """As `to_arrow`."""
    require_extra("polars", "polars")
    import polars

    return polars.from_arrow(to_arrow(results, nested=nested))


def from_frame(frame: Any) -> list[Sentence]:
    """The sentences of a nested frame or table: one made with `nested`, or read from stored Parquet."""
    sentences = Sentences()
    for record in _as_arrow(frame).to_pylist():
        if isinstance(versions := record.get("versions"), list):  # each library has its own form for a map
            record["versions"] = dict(map(_pair, versions))
        try:
            sentences.append(msgspec.convert(record, Sentence, strict=False))
        except msgspec.ValidationError as error:
            raise InputError(f"the frame holds no nested analysis: {error}") from None
    return sentences


def analyze_frame(
    frame: _Frame, column: str | None = None, analyzer: Analyzer | None = None, *, lines: bool = False
) -> _Frame:
    """A pandas or Polars frame or an Arrow table, with its rows repeated for each argument in their text.

    The result is of the same kind. Its own columns keep their types, and pandas keeps its index.
    """
    given: Any = frame
    library = _library(frame)
    labels = list(given.column_names if library == "pyarrow" else given.columns)
    names = distinct(map(str, labels))
    place = names.index(
        Table("the frame", names, iter(())).require(*TEXT_COLUMNS if column is None else [str(column)])
    )
    if library == "pandas":
        cells = given.iloc[:, place]
        values = cells.astype(object).where(cells.notna(), None).tolist()
    else:
        values = given.column(place).to_pylist() if library == "pyarrow" else given.to_series(place).to_list()
    documents = enumerate((analyzer or Analyzer()).pipe(map(cell_text, values), lines))
    parts = [to_arrow([])]
    while batch := list(islice(documents, _TEXTS_AT_ONCE)):
        parts.append(
            to_arrow(
                msgspec.structs.replace(sentence, row=row)
                for row, sentences in batch
                for sentence in sentences or [Sentence("", 0, (), ())]
            )
        )
    found = pa.concat_tables(parts)
    origin, found = found["row"].to_numpy(), found.drop_columns(["source", "row"])
    found = found.rename_columns(distinct([*names, *found.column_names])[len(names) :])
    joined: _Frame
    if library == "pandas":
        joined = given.take(origin).assign(**{name: cells.array for name, cells in _as_pandas(found).items()})
    elif library == "polars":
        import polars

        joined = given[origin, :].hstack(polars.from_arrow(found))
    else:
        joined = pa.table([*take_rows(given, origin).columns, *found.columns], [*labels, *found.column_names])
    return joined


def _pair(entry: Any) -> Any:
    return (entry["key"], entry["value"]) if isinstance(entry, dict) else entry


def _columns(body: Iterable[Any], width: int) -> list[Any]:
    return list(zip(*body, strict=True)) or [()] * width


def _library(frame: Any) -> str:
    for kind in type(frame).__mro__:
        library = kind.__module__.partition(".")[0]
        if (library, kind.__name__) in (
            ("pandas", "DataFrame"),
            ("polars", "DataFrame"),
            ("pyarrow", "Table"),
        ):
            return library
    raise TypeError(f"expected a pandas or Polars DataFrame or an Arrow Table, not {type(frame).__name__}")


def _as_arrow(frame: Any) -> Any:
    library = _library(frame)
    if library == "pandas":
        versions = (
            {"versions": [pairs and dict(pairs) for pairs in frame["versions"]]}
            if "versions" in frame
            else {}
        )
        return pa.Table.from_pandas(frame.assign(**versions), preserve_index=False)
    return frame.to_arrow() if library == "polars" else frame


def _as_pandas(table: Any) -> Any:
    import pandas

    return table.to_pandas(
        types_mapper={pa.int64(): pandas.Int64Dtype(), pa.bool_(): pandas.BooleanDtype()}.get
    )
