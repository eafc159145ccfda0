"""Analysing files: readers give passages, an Analyzer takes them in batches, a writer takes the results."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from shinsokaku.analyzer import Analyzer, batches
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.formats import chunagon, tables
from shinsokaku.formats.decoding import Watched
from shinsokaku.formats.names import STANDARD_STREAM, PathLike, format_of
from shinsokaku.formats.output import is_standard_output
from shinsokaku.formats.passages import Batch, Passage
from shinsokaku.formats.reading import Reader
from shinsokaku.formats.stored import stamp
from shinsokaku.formats.writing import write_analysed
from shinsokaku.results import Sentence

_QUIET_SECONDS = 2
"""A shorter run shows no progress bar."""


def analyze_files(
    paths: PathLike | Iterable[PathLike], analyzer: Analyzer | None = None, reader: Reader | None = None
) -> Iterator[Sentence]:
    """The sentences of files and folders, lazily and in order."""
    reader = reader or Reader()
    passages = chain.from_iterable(map(reader.read_file, reader.files(_several(paths))))
    for batch in analyze_passages(passages, analyzer or Analyzer()):
        yield from batch.sentences


def convert(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None,
    analyzer: Analyzer | None = None,
    reader: Reader | None = None,
    *,
    texts: Iterable[str] = (),
    to: str | None = None,
    progress: bool = False,
) -> None:
    """Analyse strings, files and folders into one file, or to standard output for None."""
    reader = reader or Reader()
    files = [Watched(file) for file in reader.files(_several(paths))]
    _protect(files, output)
    passages = chain.from_iterable(chain(map(reader.read_string, texts), map(reader.read_file, files)))
    analysed = analyze_passages(passages, analyzer or Analyzer())
    formats = {reader.format or format_of(file) for file in files}
    columns_vary = "jsonl" in formats or (
        len(files) > 1 and not formats.isdisjoint({*tables.READABLE, "chunagon"})
    )
    write_analysed(
        output, _with_bar(analysed, files) if progress else analysed, to, columns_vary=columns_vary
    )


def analyze_passages(passages: Iterable[Passage], analyzer: Analyzer) -> Iterator[Batch]:
    versions = stamp(analyzer.versions)
    for batch in batches(passages, _weight):
        yield Batch(analyze_batch(batch, analyzer, versions), batch)


def analyze_batch(
    passages: Sequence[Passage], analyzer: Analyzer, versions: dict[str, str]
) -> list[Sentence]:
    """One sentence for each passage. No batch depends on another."""
    found = analyzer.analyze_sentences(
        [passage.text for passage in passages], trees=[passage.tree for passage in passages]
    )
    return [
        Sentence(
            passage.text,
            passage.start,
            chunagon.arguments_at(sentence, *passage.key) if passage.key else sentence.arguments,
            sentence.predicates,
            passage.source,
            passage.row,
            passage.cells and {name: cell for name, cell in passage.cells.items() if name != passage.column},
            versions,
        )
        for passage, sentence in zip(passages, found, strict=True)
    ]


def _weight(passage: Passage) -> int:
    """Its share of a batch. Cells count too, so that wide rows with little text do not pile up."""
    return len(passage.text) + len(passage.cells or ())


def _several(paths: PathLike | Iterable[PathLike]) -> Iterable[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _protect(files: Sequence[PathLike], output: PathLike | None) -> None:
    with suppress(io.UnsupportedOperation):  # a standard stream that is no file
        inputs = (sys.stdin.fileno() if os.fspath(file) == STANDARD_STREAM else file for file in files)
        refuse_overwriting(
            sys.stdout.fileno() if output is None or is_standard_output(output) else output, inputs
        )


def _with_bar(analysed: Iterable[Batch], files: Sequence[Watched]) -> Iterator[Batch]:
    """Count bytes where files are read from start to end, and else sentences."""
    from tqdm import tqdm

    measurable = all(Path(file).is_file() and format_of(file) not in ("xlsx", "parquet") for file in files)
    total = sum(Path(file).stat().st_size for file in files) if measurable else None
    unit = "B" if total else " sentences"
    with tqdm(total=total, unit=unit, unit_scale=True, delay=_QUIET_SECONDS, leave=False) as bar:
        finished, finished_bytes = 0, 0
        for batch in analysed:
            yield batch
            while total and finished + 1 < len(files) and files[finished + 1].file:
                finished, finished_bytes = finished + 1, finished_bytes + files[finished].bytes_read()
            bar.update(
                finished_bytes + files[finished].bytes_read() - bar.n if total else len(batch.sentences)
            )
