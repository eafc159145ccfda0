"""Analysing files: readers give passages, an Analyzer takes them in batches, a writer takes the results."""

import io
import os
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from shinsokaku.analyzer import Analyzer, batches
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.formats import chunagon, tables
from shinsokaku.formats.decoding import Watched
from shinsokaku.formats.names import STANDARD_STREAM, PathLike, format_of
from shinsokaku.formats.output import is_standard_output, output_format
from shinsokaku.formats.passages import Batch, Passage
from shinsokaku.formats.reading import Reader
from shinsokaku.formats.stored import stamp
from shinsokaku.formats.writing import ENCODABLE, encode, write_analysed, write_encoded
from shinsokaku.results import Sentence
from shinsokaku.workers import in_order

_Result = TypeVar("_Result")
_QUIET_SECONDS = 2
"""A shorter run shows no progress bar."""


def analyze_files(
    paths: PathLike | Iterable[PathLike],
    analyzer: Analyzer | None = None,
    reader: Reader | None = None,
    *,
    jobs: int = 1,
) -> Iterator[Sentence]:
    """The sentences of files and folders, lazily and in order. `jobs` is as in `Analyzer.pipe`."""
    reader = reader or Reader()
    passages = chain.from_iterable(map(reader.read_file, reader.files(paths)))
    for batch in analyze_passages(passages, analyzer or Analyzer(), jobs):
        yield from batch.sentences


def convert(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None,
    analyzer: Analyzer | None = None,
    reader: Reader | None = None,
    *,
    texts: Iterable[str] = (),
    to: str | None = None,
    jobs: int = 1,
    progress: bool = False,
) -> None:
    """Analyse strings, files and folders into one file, or to standard output for None."""
    reader = reader or Reader()
    files = [Watched(file) for file in reader.files(paths)]
    _protect(files, output)
    passages = chain.from_iterable(chain(map(reader.read_string, texts), map(reader.read_file, files)))
    formats = {reader.format or format_of(file) for file in files}
    columns_vary = "jsonl" in formats or (
        len(files) > 1 and not formats.isdisjoint({*tables.READABLE, "chunagon"})
    )
    to = to or output_format(output, "jsonl")
    with closing(_results(passages, analyzer or Analyzer(), jobs, to)) as results:
        shown = _with_bar(results, files) if progress else results
        if to in ENCODABLE:
            write_encoded(output, (encoded for _, encoded in shown), to)
        else:
            analysed = (Batch(sentences, batch) for batch, sentences in shown)
            write_analysed(output, analysed, to, columns_vary=columns_vary)


def analyze_passages(passages: Iterable[Passage], analyzer: Analyzer, jobs: int = 1) -> Iterator[Batch]:
    return (Batch(sentences, batch) for batch, sentences in _results(passages, analyzer, jobs))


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
            passage.other_cells,
            versions,
        )
        for passage, sentence in zip(passages, found, strict=True)
    ]


def _results(
    passages: Iterable[Passage], analyzer: Analyzer, jobs: int, format: str | None = None
) -> Generator[tuple[list[Passage], Any], None, None]:
    """Each batch with its sentences, which are already encoded if the format allows it."""
    work = partial(_result, stamp(analyzer.versions), format)
    return in_order(work, analyzer, batches(passages, _weight), jobs)


def _result(versions: dict[str, str], format: str | None, analyzer: Analyzer, batch: list[Passage]) -> Any:
    sentences = analyze_batch(batch, analyzer, versions)
    return encode(sentences, format) if format in ENCODABLE else sentences


def _weight(passage: Passage) -> int:
    """Its share of a batch. Cells count too, so that wide rows with little text do not pile up."""
    return len(passage.text) + len(passage.cells or ())


def _protect(files: Sequence[PathLike], output: PathLike | None) -> None:
    with suppress(io.UnsupportedOperation):  # a standard stream that is no file
        inputs = (sys.stdin.fileno() if os.fspath(file) == STANDARD_STREAM else file for file in files)
        refuse_overwriting(
            sys.stdout.fileno() if output is None or is_standard_output(output) else output, inputs
        )


def _with_bar(
    results: Iterable[tuple[list[Passage], _Result]], files: Sequence[Watched]
) -> Iterator[tuple[list[Passage], _Result]]:
    """Count bytes where files are read from start to end, and else sentences."""
    from tqdm import tqdm

    measurable = all(Path(file).is_file() and format_of(file) not in ("xlsx", "parquet") for file in files)
    total = sum(Path(file).stat().st_size for file in files) if measurable else None
    unit = "B" if total else " sentences"
    with tqdm(total=total, unit=unit, unit_scale=True, delay=_QUIET_SECONDS, leave=False) as bar:
        finished, finished_bytes = 0, 0
        for batch, result in results:
            yield batch, result
            while total and finished + 1 < len(files) and files[finished + 1].file:
                finished, finished_bytes = finished + 1, finished_bytes + files[finished].bytes_read()
            bar.update(finished_bytes + files[finished].bytes_read() - bar.n if total else len(batch))
