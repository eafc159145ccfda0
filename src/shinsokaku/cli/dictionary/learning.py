"""The actions that make models, conditions and vectors, or write them out for other readers."""

import argparse
from pathlib import Path

from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.checks import require_writable
from shinsokaku.cli.dictionary import inputs
from shinsokaku.cli.dictionary.options import classifying, labelled, reading, ruling, training, writing
from shinsokaku.errors import InputError, require_extra
from shinsokaku.formats.output import write_lines
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates import tree
from shinsokaku.predicates.conditions import SHIPPED


def _learning_options(parser: argparse.ArgumentParser) -> None:
    labelled(parser)
    training(parser)
    ruling(parser)


def train_options(parser: argparse.ArgumentParser) -> None:
    _learning_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")


def train(options: argparse.Namespace) -> None:
    """train a model on entries with attributes of any inventory"""
    recipe = inputs.chosen_recipe(options)
    from shinsokaku.training.dictionary import fitting

    stored = fitting.train((row.entry for row in inputs.labelled_rows(options)), recipe)
    stored.save(options.output)
    attributes = len(stored.settings["attributes"])
    print(f"{options.output}: {stored.card['examples']:,} examples of {attributes:,} attributes")


def conditions_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("entries", type=Path, nargs="?", metavar="ENTRIES", help="propose conditions from these entries")
    add(
        "--tolerance",
        type=float,
        default=0.01,
        metavar="SHARE",
        help="of an attribute's entries that may break its rules (default: 0.01)",
    )
    reading(parser)
    classifying(parser)
    writing(parser)


def conditions(options: argparse.Namespace) -> None:
    """propose conditions from your entries; with none, print the shipped conditions"""
    if options.entries is None:
        write_lines(options.output, SHIPPED.read_text("utf-8").splitlines())
        return
    from shinsokaku.training.dictionary.proposal import propose

    if not 0 <= options.tolerance < 1:
        raise InputError(f"the tolerance is a share from 0 to 1, such as 0.02, not {options.tolerance}")
    entries = [row.entry for row in inputs.labelled_rows(options)]
    write_lines(options.output, propose(entries, inputs.chosen_categories(options), options.tolerance))


def rules_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="made by `dictionary train --method tree`")
    writing(parser)


def rules(options: argparse.Namespace) -> None:
    """print a tree as rules, of which an entry takes the first that it meets"""
    write_lines(options.output, tree.TreeModel(ModelFile.load(options.model, tree.KIND)).rules())


def export_options(parser: argparse.ArgumentParser) -> None:
    _learning_options(parser)
    parser.add_argument(
        "-o", "--output", dest="stem", type=Path, required=True, help="write STEM.names and STEM.data"
    )


def export(options: argparse.Namespace) -> None:
    """write the paper's features as C5.0's .names and .data files"""
    options.method = "tree"
    recipe = inputs.chosen_recipe(options)
    from shinsokaku.training.dictionary import fitting

    names, data = (Path(f"{options.stem}.{extension}") for extension in ("names", "data"))
    for path in (names, data):
        refuse_overwriting(path, inputs.named_files(options))
        require_writable(path)
    fitting.export((row.entry for row in inputs.labelled_rows(options)), recipe, names, data)
    print(f"wrote {names} and {data}")


def vectors_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", type=Path, metavar="WORDNET", help="an archive of the folders wnja and wordnet30")
    add("-o", "--output", dest="folder", type=Path, required=True)


def vectors(options: argparse.Namespace) -> None:
    """rebuild the default model's shipped vectors of senses and of English words"""
    require_extra("rebuild", "scipy", "torch", "transformers")
    from shinsokaku.training.dictionary.meanings import write_vectors

    options.folder.mkdir(parents=True, exist_ok=True)
    write_vectors(options.archive, options.folder)
