"""Options that several commands share."""

import argparse
from pathlib import Path

CORPUS = Path("build/corpus")
"""Where `corpus build` writes, and where other commands look, unless told otherwise."""


def add_model_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--fast", action="store_true", help="use the fast model alone")
    choice.add_argument("--model", type=Path, metavar="PATH", help="use a model made by `shinsokaku train`")


def add_corpus_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--corpus", type=Path, default=CORPUS, metavar="FOLDER", help=f"a built corpus (default: {CORPUS})"
    )


def typed(argument: str) -> str:
    """An argument typed in UTF-8, even where the locale says ASCII."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise argparse.ArgumentTypeError("is neither in the locale's encoding nor in UTF-8") from None
