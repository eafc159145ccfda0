"""`shinsokaku stats`: roles by genre, file, year or any other column."""

import argparse

from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.options import typed
from shinsokaku.cli.querying import add_query_options, conditions_in, open_corpus
from shinsokaku.queries.plots import KINDS, check_chart


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: shinsokaku stats survey.parquet --particle に --by genre --chart ni.png"
    add_query_options(parser)
    parser.add_argument(
        "--by",
        type=typed,
        metavar="COLUMN",
        help="a column of your own, or file, particle, predicate and so on",
    )
    parser.add_argument(
        "--of",
        type=typed,
        default="role",
        metavar="COLUMN",
        help="what to count, such as deep_case (default: role)",
    )
    parser.add_argument("--top", type=int, metavar="N", help="keep only the N largest groups")
    chart = parser.add_argument_group("chart")
    chart.add_argument("--chart", metavar="IMAGE", help="also draw a .png, .svg or .pdf")
    chart.add_argument("--kind", choices=KINDS, default="bars", help="default: bars")
    chart.add_argument("--title", type=typed, default="", metavar="TEXT")


def run(options: argparse.Namespace) -> None:
    corpus = open_corpus(options)
    if options.chart:
        check_chart(options.chart)
        refuse_overwriting(options.chart, corpus.files)
    counts = corpus.stats(options.by, of=options.of, top=options.top, **conditions_in(options))
    if options.chart:
        counts.chart(options.chart, options.kind, options.lang, options.title)
    counts.write(options.output, options.to, options.lang)
