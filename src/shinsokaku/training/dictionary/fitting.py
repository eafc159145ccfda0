"""Train an attribute model of either method on entries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from shinsokaku import __version__
from shinsokaku.arrays import Ints, string_keys
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates.conditions import Conditions
from shinsokaku.predicates.notation import Entry
from shinsokaku.predicates.tree import KIND, Features
from shinsokaku.taxonomy import wordnet
from shinsokaku.training.dictionary import tree
from shinsokaku.training.dictionary.default import fit_default
from shinsokaku.training.dictionary.examples import examples


@dataclass(frozen=True)
class Recipe:
    method: str = "default"
    """default, or tree for the paper's."""
    repeat: bool = True
    """Whether an entry with several attributes is repeated for each, or left out."""
    conditions: Conditions = field(default_factory=Conditions)
    """The tree takes the predicate's categories from their taxonomy."""
    guided: bool = False
    """Whether the tree may also test which of the conditions an entry breaks."""
    least_cases: int = 1
    """The fewest examples on either side of the tree's tests. C5.0's default is 2."""

    def features(self, attributes: Iterable[str]) -> Features:
        rules = {rule for attribute in attributes for rule in self.conditions.of(attribute) if self.guided}
        return Features(self.conditions.categories, sorted(rules))


def train(entries: Iterable[Entry], recipe: Recipe | None = None) -> ModelFile:
    recipe = recipe or Recipe()
    repeated, labels, attributes = examples(entries, recipe.repeat)
    card = {"made by": f"shinsokaku {__version__}", "method": recipe.method, "examples": len(labels)}
    if recipe.method == "tree":
        stored = _fit_tree(repeated, labels, attributes, recipe, card)
    else:
        stored = fit_default(repeated, labels, attributes, card)
    return replace(stored, arrays={**stored.arrays, "learned": np.unique(string_keys(map(str, repeated)))})


def export(entries: Iterable[Entry], recipe: Recipe, names: Path, data: Path) -> None:
    """Write the tree's examples as C5.0 reads them."""
    repeated, labels, attributes = examples(entries, recipe.repeat)
    tree.export(
        list(map(recipe.features(attributes), repeated)), [attributes[label] for label in labels], names, data
    )


def _fit_tree(
    entries: Sequence[Entry], labels: Ints, attributes: list[str], recipe: Recipe, card: dict[str, Any]
) -> ModelFile:
    features = recipe.features(attributes)
    fitted = tree.pruned(tree.grow(list(map(features, entries)), labels, recipe.least_cases))
    taxonomy = features.categories.taxonomy
    own = {} if taxonomy is wordnet() else taxonomy.arrays
    settings = {
        "attributes": attributes,
        "tests": fitted.tests,
        "rules": list(map(str, features.rules)),
        "own taxonomy": bool(own),
    }
    arrays = {"otherwise": np.array(fitted.otherwise, np.int32), "counts": fitted.counts.astype(np.int32)}
    return ModelFile(KIND, settings, arrays | own, card)
