"""The entries, conditions and models that the options of `shinsokaku dictionary` name."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from shinsokaku import taxonomy
from shinsokaku.errors import InputError, require_extra
from shinsokaku.predicates.assistant import Assistant
from shinsokaku.predicates.categories import Categories
from shinsokaku.predicates.conditions import SHIPPED, Conditions, read_conditions
from shinsokaku.predicates.files import Row, read_entries

if TYPE_CHECKING:
    from shinsokaku.training.dictionary.fitting import Recipe


def named_files(options: argparse.Namespace) -> list[Path]:
    """Every input, so that none is written over."""
    names = ("entries", "model", "conditions", "taxonomy", "judgements")
    single = (path for name in names if (path := getattr(options, name, None)))
    return [*single, *getattr(options, "analysed", ())]


def pass_over(options: argparse.Namespace, fault: InputError) -> None:
    options.faults += 1
    print(fault, file=sys.stderr)


def read_rows(options: argparse.Namespace, path: Path) -> list[Row]:
    rows = list(read_entries(path, lambda fault: pass_over(options, fault), options.encoding))
    if not rows:
        raise InputError("holds no well-formed entry", path)
    return rows


def dictionary_rows(options: argparse.Namespace) -> list[Row]:
    """The rows of ENTRIES, some of which must have attributes."""
    rows = read_rows(options, options.entries)
    if not any(row.entry.attributes for row in rows):
        advice = "add a column named attribute, or end each entry with <ATTRIBUTE>"
        raise InputError(f"gives no attributes; {advice}", options.entries)
    return rows


def labelled_rows(options: argparse.Namespace) -> list[Row]:
    """The rows of ENTRIES that have attributes."""
    rows = dictionary_rows(options)
    if bare := [row for row in rows if not row.entry.attributes]:
        message = f"the first of {len(bare):,} entries left out for lack of an attribute"
        print(InputError(message, options.entries, bare[0].line), file=sys.stderr)
    return [row for row in rows if row.entry.attributes]


def chosen_categories(options: argparse.Namespace) -> Categories:
    return Categories(options.taxonomy and taxonomy.load(options.taxonomy))


def chosen_conditions(options: argparse.Namespace) -> Conditions:
    if options.no_conditions:
        return Conditions(categories=chosen_categories(options))
    return read_conditions(options.conditions or SHIPPED, chosen_categories(options), options.strict)


def chosen_assistant(options: argparse.Namespace, own_attributes: Iterable[Row] = ()) -> Assistant:
    assistant = Assistant(options.model, chosen_conditions(options))
    attributes = [
        *assistant.model.attributes,
        *(name for row in own_attributes for name in row.entry.attributes),
    ]
    if options.conditions and (unused := assistant.conditions.unused(attributes)):
        print(f"{options.conditions}: no attribute is named {', '.join(unused[:5])}", file=sys.stderr)
    return assistant


def require_training() -> None:
    require_extra("train", "scipy")


def chosen_recipe(options: argparse.Namespace) -> "Recipe":
    """Call it before importing what trains: it names the extra, if that is missing."""
    require_training()
    from shinsokaku.training.dictionary.fitting import Recipe

    if options.method != "tree" and (options.guided or options.min_cases > 1):
        raise InputError("--guided and --min-cases are for --method tree")
    repeat = options.several != "omit"
    return Recipe(options.method, repeat, chosen_conditions(options), options.guided, options.min_cases)
