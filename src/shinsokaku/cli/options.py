"""Options that several commands share."""

import argparse
from collections.abc import Sequence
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


def add_labelled_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        type=Path,
        nargs="?",
        default=CORPUS,
        help=f"a built corpus (default: {CORPUS}), labelled JSON Lines, or a spreadsheet",
    )
    parser.add_argument("--encoding", metavar="NAME", help="the corpus's encoding, if it is not found")


def add_output_options(
    parser: argparse.ArgumentParser, formats: Sequence[str], in_pipe: str
) -> argparse._ArgumentGroup:
    writing = parser.add_argument_group("output")
    writing.add_argument("-o", "--output", metavar="OUT", help="the file to write (default: standard output)")
    writing.add_argument(
        "--to",
        type=str.lower,
        choices=formats,
        metavar="FORMAT",
        help=f"{', '.join(formats)} (default: by extension; else table on a terminal, {in_pipe} elsewhere)",
    )
    return writing


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def typed(argument: str) -> str:
    """An argument typed in UTF-8, even where the locale says ASCII."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise argparse.ArgumentTypeError("is neither in the locale's encoding nor in UTF-8") from None
