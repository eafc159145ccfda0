"""Groups of options that the actions of `shinsokaku dictionary` share."""

import argparse
from pathlib import Path

from shinsokaku.cli.options import positive
from shinsokaku.formats.tables import WRITABLE


def reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", metavar="NAME", help="of the entries, if it is not found")


def labelled(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entries", type=Path, metavar="ENTRIES", help="a table with the columns entry and attribute"
    )
    reading(parser)


def classifying(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--taxonomy", type=Path, metavar="TABLE", help="your taxonomy instead of WordNet")


def ruling(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--conditions", type=Path, metavar="FILE", help="your conditions instead of the shipped ones"
    )
    choice.add_argument("--no-conditions", action="store_true", help="rule nothing out")
    parser.add_argument("--strict", action="store_true", help="also apply the rules marked `usually`")
    classifying(parser)


def training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=("default", "tree"), default="default", help="tree is the paper's"
    )
    parser.add_argument(
        "--several",
        choices=("repeat", "omit"),
        help="an entry with several attributes is repeated for each (default), or left out",
    )
    parser.add_argument(
        "--min-cases",
        type=positive,
        default=1,
        metavar="N",
        help="on each side of the tree's tests (default: 1; C5.0's is 2)",
    )
    parser.add_argument(
        "--guided", action="store_true", help="let the tree test which conditions an entry breaks"
    )


def writing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")


def answering(parser: argparse.ArgumentParser) -> None:
    """For the actions that ask a model, and write a table."""
    parser.add_argument("--model", type=Path, metavar="PATH", help="a model made by `dictionary train`")
    ruling(parser)
    writing(parser)
    parser.add_argument(
        "--to", type=str.lower, choices=WRITABLE, help="the format; default: that of the output's extension"
    )
