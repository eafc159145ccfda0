"""The options that `search`, `stats` and `profile` share."""

import argparse
import io
import sys
from contextlib import suppress
from typing import cast

from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.options import add_output_options, typed
from shinsokaku.formats.tables import WRITABLE
from shinsokaku.queries import Corpus
from shinsokaku.queries.conditions import Conditions
from shinsokaku.queries.tabular import LANGUAGES

_CONDITIONS = {
    "--particle": ("P", "a case marker, such as に or について"),
    "--role": ("R", "a role, such as goal or 着点"),
    "--deep-case": ("C", "one of the eight classes of に, such as 場所 or place"),
    "--predicate": ("V", "a dictionary form; * stands for any characters"),
    "--head": ("N", "a head noun; * stands for any characters"),
    "--attribute": ("A", "a predicate's attribute, or a level of one"),
    "--where": ("TEST", "a test of any column, such as genre=news or 'year>=2000'"),
}


def add_query_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "analysed", metavar="ANALYSED", help="Parquet or JSON Lines from `analyze`; - for a pipe"
    )
    conditions = parser.add_argument_group(
        "conditions", "All must hold. Repeat one to accept several values."
    )
    for flag, (name, meaning) in _CONDITIONS.items():
        conditions.add_argument(flag, type=typed, action="append", metavar=name, help=meaning)
    conditions.add_argument("--min-confidence", type=float, metavar="C", help="from 0 to 1")
    conditions.add_argument("--max-confidence", type=float, metavar="C", help="from 0 to 1")
    writing = add_output_options(parser, WRITABLE, "tsv")
    writing.add_argument("--lang", type=str.lower, choices=LANGUAGES, help="name roles and deep cases in it")


def open_corpus(options: argparse.Namespace) -> Corpus:
    corpus = Corpus(options.analysed)
    with suppress(io.UnsupportedOperation):  # a standard output that is no file
        refuse_overwriting(options.output or sys.stdout.fileno(), corpus.files)
    return corpus


def conditions_in(options: argparse.Namespace) -> Conditions:
    return cast(Conditions, {name: getattr(options, name) for name in Conditions.__annotations__})
