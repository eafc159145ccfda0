"""`shinsokaku profile`: a predicate's frames and typical nouns, or the roles that a noun plays."""

import argparse
from pathlib import Path

from shinsokaku.cli.options import typed
from shinsokaku.cli.querying import add_query_options, conditions_in, open_corpus
from shinsokaku.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: shinsokaku profile 行く novels.parquet"
    parser.add_argument("word", metavar="WORD", help="a predicate in its dictionary form, or a noun")
    add_query_options(parser)
    parser.add_argument(
        "--top", type=int, default=10, metavar="N", help="frames, slots and words (default: 10)"
    )


def run(options: argparse.Namespace) -> None:
    if (
        not Path(options.analysed).exists() and Path(options.word).exists()
    ):  # the corpus first, as in `search`
        options.word, options.analysed = options.analysed, options.word
    try:
        word = typed(options.word)
    except argparse.ArgumentTypeError as error:
        raise InputError(f"the word {error}") from None
    conditions = conditions_in(options)
    found = open_corpus(options).profile(word, top=options.top, **conditions)
    if not (found.uses or found.noun_uses):
        within = " that meets the conditions" * any(value is not None for value in conditions.values())
        message = (
            f"has no predicate or head noun {word!r}{within}; give a dictionary form, spelt as in the text"
        )
        raise InputError(message, options.analysed)
    found.write(options.output, options.to, options.lang)
