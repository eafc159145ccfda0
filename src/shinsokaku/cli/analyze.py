"""`shinsokaku analyze`: label the particles and predicates of strings, files or standard input."""

import argparse
import sys

from shinsokaku.analyzer import Analyzer
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.options import add_model_options, add_output_options, typed
from shinsokaku.errors import InputError
from shinsokaku.files import convert
from shinsokaku.formats.names import STANDARD_STREAM, format_of
from shinsokaku.formats.output import is_standard_output
from shinsokaku.formats.reading import READABLE, Reader
from shinsokaku.formats.writing import WRITABLE
from shinsokaku.workers import ALL_CORES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: shinsokaku analyze survey.xlsx --column 本文 --particle に -o roles.xlsx"
    reading = parser.add_argument_group("input")
    reading.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders; - or none for standard input"
    )
    reading.add_argument("-t", "--text", type=typed, action="append", default=[], help="analyse this string")
    reading.add_argument(
        "--from",
        dest="source_format",
        type=str.lower,
        choices=READABLE,
        metavar="FORMAT",
        help=f"{', '.join(READABLE)} (default: by extension and content)",
    )
    reading.add_argument(
        "--column", type=typed, metavar="NAME", help="the column of a table that holds the text"
    )
    reading.add_argument(
        "--encoding", metavar="NAME", help="default: UTF-8, CP932, EUC-JP or UTF-16, as found"
    )
    reading.add_argument(
        "--sheet", type=typed, metavar="NAME", help="the sheet of a workbook that has several"
    )
    reading.add_argument("--lines", action="store_true", help="take each line as one sentence")

    writing = add_output_options(parser, WRITABLE, "jsonl")
    writing.add_argument(
        "--particle",
        type=typed,
        action="append",
        metavar="P",
        help="report only this marker, such as に; repeatable",
    )
    writing.add_argument(
        "--min-confidence",
        type=float,
        default=0.0,
        metavar="C",
        help="give no role below this confidence, from 0 to 1",
    )
    add_model_options(parser)
    parser.add_argument(
        "--attribute-model", metavar="PATH", help="take attributes from a model made by `dictionary train`"
    )

    scale = parser.add_argument_group("large corpora")
    scale.add_argument(
        "-j",
        "--jobs",
        type=int,
        default=ALL_CORES,
        metavar="N",
        help="the number of processes (default: all cores, once the work proves long)",
    )
    scale.add_argument(
        "--dask",
        action="store_true",
        help="run on a local Dask cluster, and write OUT as a folder of Parquet parts; a stopped run resumes",
    )
    scale.add_argument("--scheduler", metavar="ADDRESS", help="as --dask, on the cluster at this address")
    scale.add_argument(
        "--part-size", type=int, metavar="N", help="with Dask, the characters in a part (default: 2000000)"
    )


def run(options: argparse.Namespace) -> None:
    if not options.paths and not options.text and sys.stdin.isatty():
        raise InputError(
            "nothing to analyse; name a file, or try: shinsokaku analyze -t 太郎が東京に行った。"
        )
    if options.output:
        refuse_overwriting(options.output, filter(None, [options.model, options.attribute_model]))
    analyzer = Analyzer(
        options.fast,
        options.model,
        particles=options.particle,
        min_confidence=options.min_confidence,
        attribute_model=options.attribute_model,
    )
    reader = Reader(options.source_format, options.encoding, options.column, options.lines, options.sheet)
    if options.dask or options.scheduler:
        _run_on_dask(options, analyzer, reader)
        return
    if options.part_size is not None:
        raise InputError("--part-size goes with --dask or --scheduler")
    shows_results = is_standard_output(options.output) and sys.stdout.isatty()
    convert(
        options.paths or ([] if options.text else [STANDARD_STREAM]),
        options.output,
        analyzer,
        reader,
        texts=options.text,
        to=options.to,
        jobs=options.jobs,
        progress=sys.stderr.isatty() and not shows_results,
    )


def _run_on_dask(options: argparse.Namespace, analyzer: Analyzer, reader: Reader) -> None:
    from shinsokaku.distributed import Run
    from shinsokaku.distributed.cluster import connect

    if options.text or not options.paths or is_standard_output(options.output):
        raise InputError("with Dask, name the files to read, and with -o a folder to write")
    if options.to not in (None, "parquet") or format_of(options.output) not in (None, "parquet"):
        raise InputError("Dask writes a folder of Parquet parts, and no other format")
    if options.scheduler and options.jobs != ALL_CORES:
        raise InputError("--jobs is for this machine; a scheduler's cluster has its own workers")
    planned = Run(options.paths, options.output, analyzer, reader, part_size=options.part_size)
    with connect(options.scheduler, options.jobs) as client:
        planned.complete(client, progress=sys.stderr.isatty())
