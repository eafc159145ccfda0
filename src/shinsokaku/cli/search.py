"""`shinsokaku search`: a concordance by particle, role, predicate and more."""

import argparse
import sys

from shinsokaku.cli.querying import add_query_options, conditions_in, open_corpus
from shinsokaku.formats.output import is_standard_output
from shinsokaku.queries.concordance import ORDERS

_SCREENFUL = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: shinsokaku search novels.parquet --particle に --role cause -o causes.xlsx"
    add_query_options(parser)
    parser.add_argument("--order", choices=ORDERS, default="corpus", help="default: corpus")
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"the most hits; 0 for all (default: {_SCREENFUL} on a terminal, else all)",
    )


def run(options: argparse.Namespace) -> None:
    on_screen = is_standard_output(options.output) and sys.stdout.isatty() and options.to in (None, "table")
    limit = _SCREENFUL if options.limit is None and on_screen else options.limit or None
    hits = open_corpus(options).search(order=options.order, limit=limit, **conditions_in(options))
    hits.write(options.output, options.to, options.lang)
