"""Sentences as Arrow batches, which is how Parquet stores them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from shinsokaku.errors import InputError
from shinsokaku.formats import parquet
from shinsokaku.formats.names import RUN_RECORD, UNFINISHED, PathLike, format_of
from shinsokaku.results import Sentence

_TEXT, _OFFSET = pa.string(), pa.int32()
_PREDICATE = pa.struct(
    {"text": _TEXT, "lemma": _TEXT, "start": _OFFSET, "end": _OFFSET, "voice": _TEXT, "attribute": _TEXT}
)
_ARGUMENT = pa.struct(
    {
        "text": _TEXT,
        "start": _OFFSET,
        "end": _OFFSET,
        "head": _TEXT,
        "particle": _TEXT,
        "particle_start": _OFFSET,
        "compound": pa.bool_(),
        "role": _TEXT,
        "deep_case": _TEXT,
        "confidence": pa.float64(),
        "predicate": _PREDICATE,
        "runner_up": _TEXT,
        "entity": _TEXT,
    }
)
_SENTENCE = pa.schema(
    {
        "text": _TEXT,
        "start": pa.int64(),
        "arguments": pa.list_(_ARGUMENT),
        "predicates": pa.list_(_PREDICATE),
        "source": _TEXT,
        "row": pa.int64(),
        "versions": pa.map_(_TEXT, _TEXT),
    }
)
_COPIES = {
    "argument_particle": ["particle"],
    "argument_role": ["role"],
    "argument_deep_case": ["deep_case"],
    "argument_head": ["head"],
    "argument_lemma": ["predicate", "lemma"],
}
"""Lists in step with `arguments`. DuckDB reads all of a list of structs for one field, which is slow."""

SCHEMA = pa.schema([*_SENTENCE, *((name, pa.list_(_TEXT)) for name in _COPIES)])
"""Sentences from a table also have `columns`, a struct with a field for each of the user's columns."""


def to_batch(sentences: Sequence[Sentence], column_types: Mapping[str, Any] | None = None) -> Any:
    """A RecordBatch with one row for each sentence.

    `column_types` fixes the Arrow types of the user's columns, so that all partitions have one schema.
    Without it they are the types of the values.
    """
    arrays = [
        pa.array(msgspec.to_builtins([getattr(sentence, field.name) for sentence in sentences]), field.type)
        for field in _SENTENCE
    ]
    arguments = arrays[_SENTENCE.get_field_index("arguments")]
    for path in _COPIES.values():
        values = arguments.values
        for name in path:
            values = values.flatten()[values.type.get_field_index(name)]
        arrays.append(pa.ListArray.from_arrays(arguments.offsets, values))
    batch = pa.record_batch(arrays, schema=SCHEMA)
    rows = [sentence.columns for sentence in sentences]
    if column_types:
        return batch.append_column("columns", pa.array(rows, pa.struct(column_types)))
    return with_columns(batch, rows)


def with_columns(batch: Any, rows: Sequence[Mapping[str, Any] | None]) -> Any:
    """The batch with the user's cells, if there are any, in the types of their values."""
    if names := list(dict.fromkeys(name for row in rows if row for name in row)):
        cells = [parquet.to_array([row.get(name) if row else None for row in rows]) for name in names]
        missing = pa.array([row is None for row in rows])
        return batch.append_column("columns", pa.StructArray.from_arrays(cells, names, mask=missing))
    return batch


def read_sentences(path: PathLike) -> Iterator[Sentence]:
    """The sentences of a Parquet file, or of those under a folder."""
    for file in partitions(Path(path)) if Path(path).is_dir() else [path]:
        rows = parquet.read_rows(file)
        names = next(rows)
        for row in rows:
            record = dict(zip(names, row, strict=True))
            try:
                record["versions"] = dict(record.get("versions") or ()) or None
                sentence = msgspec.convert(record, Sentence)
            except (TypeError, ValueError) as error:
                raise InputError(f"was not written by `shinsokaku analyze`: {error}", file) from None
            yield sentence


class _Run(msgspec.Struct):
    parts: int


def _lacks_parts(record: Path) -> bool:
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Run).parts > len(
            [*record.parent.glob("part-*")]
        )
    except msgspec.DecodeError:
        return True


def partitions(folder: Path) -> list[Path]:
    """The Parquet files under a folder, but for those with a . or _ at the start of a name."""
    files = []
    for file in folder.rglob("*"):
        if file.name == UNFINISHED or (file.name == RUN_RECORD and _lacks_parts(file)):
            raise InputError(
                "is unfinished, or has lost a part; run the `shinsokaku analyze` command that began it again",
                file.parent,
            )
        is_hidden = any(name.startswith((".", "_")) for name in file.relative_to(folder).parts)
        if not is_hidden and format_of(file) == "parquet" and file.is_file():
            files.append(file)
    if not files:
        raise InputError("has no .parquet file", folder)
    # part.2 comes before part.10.
    return sorted(files, key=lambda file: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(file)))
