"""Checks that let a command fail before its long work, and not after it."""

import argparse
from contextlib import suppress
from pathlib import Path

from shinsokaku.atomic import replacing
from shinsokaku.cli.options import CORPUS
from shinsokaku.errors import InputError


class _TrialOver(Exception):
    pass


def require_writable(path: Path) -> None:
    """Raise the error that writing the file would raise, but leave the file as it is."""
    with suppress(_TrialOver), replacing(path):
        raise _TrialOver


def require_corpus(path: Path) -> None:
    if path == CORPUS and not path.exists():
        raise InputError("no such folder; name labelled data, or run: shinsokaku corpus build", path)


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.7")
