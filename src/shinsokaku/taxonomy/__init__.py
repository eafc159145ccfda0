"""Is-a lookups: the shipped Japanese WordNet, or a user's own table."""

import functools
import os

from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.taxonomy.hierarchy import NUMBER, PERSON, PLACE, Category, Taxonomy

__all__ = [
    "KIND",
    "LICENCES",
    "NUMBER",
    "PERSON",
    "PLACE",
    "WORDNET",
    "Category",
    "Taxonomy",
    "load",
    "wordnet",
]

KIND = "taxonomy"
WORDNET = DATA / "wordnet.safetensors"
LICENCES = DATA / "wordnet-licences.txt"


@functools.cache
def wordnet() -> Taxonomy:
    """Japanese nouns, verbs and adjectives, and English verbs, under the synsets of WordNet 3.0."""
    return Taxonomy(ModelFile.load(WORDNET, KIND).arrays)


def load(path: str | os.PathLike[str], encoding: str | None = None) -> Taxonomy:
    """A user's taxonomy, from a table in one of the layouts of `taxonomy.table`."""
    from shinsokaku.taxonomy.table import read_taxonomy  # analysis alone needs no table reader

    return read_taxonomy(path, encoding)
