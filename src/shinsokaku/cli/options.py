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
