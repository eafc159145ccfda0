"""`shinsokaku analyze`: label the particles and predicates of strings, files or standard input."""

import argparse
import sys

from shinsokaku.analyzer import Analyzer
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.options import add_model_options, typed
from shinsokaku.errors import InputError
from shinsokaku.files import convert
from shinsokaku.formats.names import STANDARD_STREAM
from shinsokaku.formats.output import is_standard_output
from shinsokaku.formats.reading import READABLE, Reader
from shinsokaku.formats.writing import WRITABLE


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

    writing = parser.add_argument_group("output")
    writing.add_argument("-o", "--output", metavar="OUT", help="the file to write (default: standard output)")
    writing.add_argument(
        "--to",
        type=str.lower,
        choices=WRITABLE,
        metavar="FORMAT",
        help=f"{', '.join(WRITABLE)} (default: by extension; else table on a terminal, jsonl elsewhere)",
    )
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


def run(options: argparse.Namespace) -> None:
    if not options.paths and not options.text and sys.stdin.isatty():
        raise InputError(
            "nothing to analyse; name a file, or try: shinsokaku analyze -t 太郎が東京に行った。"
        )
    if options.model and options.output:
        refuse_overwriting(options.output, [options.model])
    shows_results = is_standard_output(options.output) and sys.stdout.isatty()
    convert(
        options.paths or ([] if options.text else [STANDARD_STREAM]),
        options.output,
        Analyzer(
            options.fast, options.model, particles=options.particle, min_confidence=options.min_confidence
        ),
        Reader(options.source_format, options.encoding, options.column, options.lines, options.sheet),
        texts=options.text,
        to=options.to,
        progress=sys.stderr.isatty() and not shows_results,
    )
