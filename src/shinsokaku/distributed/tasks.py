"""What a worker is asked to do. Each task gives the same files whenever, and however often, it is run."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from shinsokaku.analyzer import batches
from shinsokaku.distributed.batches import analyze_arrow, from_passages
from shinsokaku.distributed.folder import writing
from shinsokaku.errors import InputError
from shinsokaku.formats import parquet
from shinsokaku.formats.names import PathLike, source_name
from shinsokaku.formats.passages import Passage
from shinsokaku.formats.reading import Reader
from shinsokaku.workers import Parcel

_SHARED = "every worker must see the input and output folders under the same paths"


def digest(files: Sequence[PathLike], home: Path) -> list[str]:
    """Relative paths start from `home`, here as in `cut`."""
    digests = []
    for file in files:
        try:
            with (home / file).open("rb") as stream:
                digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
        except OSError as error:
            advice = f"; {_SHARED}" if isinstance(error, FileNotFoundError) else ""
            raise InputError(f"cannot be read: {error.strerror}{advice}", file) from None
    return digests


def cut(
    files: Sequence[PathLike], home: Path, reader: Reader, size: int, stem: Path
) -> list[tuple[Path, Any]]:
    """Cut files into pieces of about `size` characters. Give each piece, and the type of its `columns`."""
    if not stem.parent.is_dir():
        raise InputError(f"is not there; {_SHARED}", stem.parent.parent)
    count = stem.with_suffix(".count")
    if not count.exists():
        written = 0
        for passages in batches(_passages(files, home, reader), _weight, size):
            _write_piece(stem.with_suffix(f".{written}.arrow"), passages)
            written += 1
        if not written:  # an empty part still has the schema
            _write_piece(stem.with_suffix(".0.arrow"), [])
        with writing(count) as stream:
            stream.write(b"%d" % max(written, 1))
    pieces = [stem.with_suffix(f".{number}.arrow") for number in range(int(count.read_bytes()))]
    return [(piece, _columns_type(piece)) for piece in pieces]


def analyse(piece: Path, part: Path, parcel: Parcel, columns_type: Any) -> None:
    """Make a part of a piece, with its `columns` in the type that all parts have."""
    if part.exists():
        return
    passages = pa.ipc.open_file(piece.read_bytes()).read_all()
    if not pa.types.is_null(columns_type):
        cells = pa.nulls(len(passages))
        if "columns" in passages.schema.names:
            cells, passages = passages["columns"].combine_chunks(), passages.drop_columns("columns")
        passages = passages.append_column("columns", parquet.converted(cells, columns_type))
    table = analyze_arrow(passages, parcel.open())
    with writing(part) as stream:
        parquet.write_groups(stream, table.schema, table.to_batches())


def _passages(files: Sequence[PathLike], home: Path, reader: Reader) -> Iterator[Passage]:
    for file in files:
        source = source_name(file)
        for passage in reader.read_file(home / file):
            passage.source = source
            yield passage


def _weight(passage: Passage) -> int:
    """Its share of a piece. Every sentence repeats its row's other cells, so long ones count."""
    cells = (passage.other_cells or {}).values()
    return len(passage.text) + sum(
        1 + len(cell) // 16 if isinstance(cell, str | bytes) else 1 for cell in cells
    )


def _write_piece(piece: Path, passages: Sequence[Passage]) -> None:
    table = from_passages(passages)
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with writing(piece) as stream, pa.ipc.new_file(stream, table.schema, options=options) as writer:
        writer.write_table(table)


def _columns_type(piece: Path) -> Any:
    with piece.open("rb") as stream:
        schema = pa.ipc.open_file(stream).schema
    return schema.field("columns").type if "columns" in schema.names else pa.null()
