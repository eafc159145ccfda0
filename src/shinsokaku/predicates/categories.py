"""Which categories lie above a slot's filler, under the common names of Goi-Taikei or a taxonomy's own."""

import functools
from collections import defaultdict
from typing import NamedTuple

from shinsokaku import taxonomy as taxonomies
from shinsokaku.model_file import DATA
from shinsokaku.predicates.words import nouns_of
from shinsokaku.syntax.lookup import Morpheme

_WORD_OF_POS = {"人名": taxonomies.PERSON, "地名": taxonomies.PLACE, "数詞": taxonomies.NUMBER}


class Common(NamedTuple):
    """One of Goi-Taikei's category names. Its place among WordNet's synsets is model-written."""

    parent: str
    example: str
    """A noun that stands for it, where its own name would mislead."""
    synsets: str


@functools.cache
def common_categories() -> dict[str, Common]:
    rows = (line.split("\t") for line in (DATA / "categories.tsv").read_text("utf-8").splitlines()[1:])
    return {name: Common(*cells) for name, *cells in rows}


class Categories:
    """The names above fillers in a user's taxonomy, or in WordNet for None."""

    def __init__(self, taxonomy: taxonomies.Taxonomy | None = None) -> None:
        self.taxonomy = taxonomy or taxonomies.wordnet()
        self._common = common_categories()
        self._names_of_synset = defaultdict(list)
        for name, common in self._common.items():
            for synset in common.synsets.split():
                self._names_of_synset[synset].append(name)
        self.above = functools.lru_cache(1 << 16)(self._above)

    def __contains__(self, name: str) -> bool:
        return name in self._common or name in self.taxonomy

    def _above(self, filler: str) -> frozenset[str]:
        """A category with all above it; for a noun, those of all its senses. Empty for an unknown noun."""
        if filler in self.taxonomy:
            senses: tuple[str, ...] = (filler,)
        else:
            senses = () if filler in self._common else self._senses(filler)
        found = {category for sense in senses for category in self.taxonomy.ancestors(sense)}
        found |= {
            name
            for category in found
            for name in (self.taxonomy.name(category), *self._names_of_synset.get(category, ()))
        }
        for name in self._common.keys() & (found or {filler}):
            while name:
                found.add(name)
                name = self._common[name].parent
        return frozenset(found)

    def _senses(self, filler: str) -> tuple[str, ...]:
        spellings = [filler, *(form for head in nouns_of(filler)[:1] for form in _spellings(head))]
        return next(filter(None, (self.taxonomy.categories(spelling, "n") for spelling in spellings)), ())


def _spellings(noun: Morpheme) -> list[str]:
    kinds = [_WORD_OF_POS[pos] for pos in noun.pos[1:3] if pos in _WORD_OF_POS]
    return [noun.surface, noun.normalised, *kinds, noun.parts[-1]]
