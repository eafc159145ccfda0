"""The `shinsokaku` command: thin shells over the library.

Each command is a module with `configure(parser)` and `run(options)`, imported only when it is called.
"""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from shinsokaku import ShinsokakuError, __version__

COMMANDS = {
    "analyze": "label the particles and predicates of Japanese text",
    "search": "find arguments in an analysed corpus by particle, role, predicate and more",
    "stats": "count roles by genre or any other column, and draw them",
    "profile": "show a predicate's frames and typical nouns, or the roles that a noun plays",
    "serve": "open a local web page and JSON interface to analyse, search and review",
    "dictionary": "suggest, check and learn the attributes of valency-dictionary entries",
    "train": "train a deep-case model on labelled sentences",
    "evaluate": "score a model against labelled sentences",
    "explain": "show the features that decided each に, for a naive Bayes model",
    "experiment": "run the experiments of the に paper",
    "corpus": "build the labelled corpus, and add labels to it",
    "rebuild": "train the models that ship in the package",
}
_TUNED = ("analyze", "search", "stats", "profile")
"""Commands that use no BLAS threads, which take time to start, and whose results hold no cycles."""


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shinsokaku", description="Deep cases and predicate attributes for Japanese text."
    )
    parser.add_argument("--version", action="version", version=f"shinsokaku {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in arguments[:1]:
            module = importlib.import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def run() -> int:
    """`main` in a process of its own."""
    if not any(name in _TUNED for name in sys.argv[1:2]):
        return main()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1] == "analyze":  # Arrow then writes in the memory that NumPy has freed
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()  # so that Python does not look through every object as it exits
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. A fault in the input is one line on standard error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = _parser(arguments).parse_args(arguments or ["--help"])
        status: int | None = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        return 141
    except KeyboardInterrupt:
        return 130
    except ShinsokakuError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return status or 0


def _fail(message: str) -> int:
    print(f"shinsokaku: {message}", file=sys.stderr)
    return 1
