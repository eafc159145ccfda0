"""`shinsokaku dictionary`: suggest, check and learn the attributes of valency-dictionary entries."""

import argparse
from pathlib import Path

from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.checks import require_writable
from shinsokaku.cli.dictionary import advising, evaluating, learning
from shinsokaku.cli.dictionary.inputs import named_files
from shinsokaku.errors import InputError

_ACTIONS = (
    (advising.suggest, advising.suggest_options),
    (advising.check, advising.check_options),
    (learning.train, learning.train_options),
    (evaluating.evaluate, evaluating.evaluate_options),
    (advising.induce, advising.induce_options),
    (learning.conditions, learning.conditions_options),
    (learning.rules, learning.rules_options),
    (learning.export, learning.export_options),
    (learning.vectors, learning.vectors_options),
)
"""An action has its function's name, and its docstring for help."""


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for action, add_options in _ACTIONS:
        added = actions.add_parser(action.__name__, help=action.__doc__, description=action.__doc__)
        added.set_defaults(action=action)
        add_options(added)


def run(options: argparse.Namespace) -> int:
    """Malformed entries are reported and passed over, and make the exit status 1."""
    outputs: list[Path] = [path for name in ("output", "errors") if (path := getattr(options, name, None))]
    for output in outputs:
        refuse_overwriting(output, named_files(options))
        require_writable(output)
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError("is named by both -o and --errors; name two files", options.output)
    options.faults = 0
    options.action(options)
    return min(options.faults, 1)
