"""The paper's model: its three kinds of binary features, and a decision tree over them."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from shinsokaku.model_file import ModelFile
from shinsokaku.predicates.categories import Categories
from shinsokaku.predicates.conditions import Rule, parse_rule
from shinsokaku.predicates.model import Ranking
from shinsokaku.predicates.notation import Entry
from shinsokaku.predicates.words import NA_ADJECTIVE, SURU_VERB, cached_head, english_words, unfolded
from shinsokaku.taxonomy import Taxonomy

KIND = "attribute-tree"
_SMOOTHING = 1.0
"""A node counts its parent's probabilities as this many examples, so that a pure leaf ranks the rest."""


class Features:
    """Section 2.1's features of an entry; with `rules`, also which of those it breaks."""

    def __init__(self, categories: Categories, rules: Sequence[Rule] = ()) -> None:
        self.categories, self.rules = categories, rules
        self._of_predicate = functools.lru_cache(1 << 15)(self._find_categories)

    def __call__(self, entry: Entry) -> set[str]:
        plain = unfolded(entry)
        return {
            *(f"slot:N{slot.number}" for slot in entry.slots),  # (a)
            *(f"english:{word}" for word in english_words(entry.english)),  # (b)
            *(self._of_predicate(entry.predicate) or self._of_predicate(plain.predicate)),  # (c)
            *(f"breaks:{rule}" for rule in self.rules if not rule.holds(plain, self.categories)),
        }

    def _find_categories(self, predicate: str) -> list[str]:
        """Its categories and, as in step 2 of section 2.2, all above them."""
        taxonomy, head = self.categories.taxonomy, cached_head(predicate)
        spellings = [predicate, head.stem]
        if head.kind in (SURU_VERB, NA_ADJECTIVE):
            spellings += [
                predicate.removesuffix("する").removesuffix("だ"),
                f"{head.stem}する",
                f"{head.stem}な",
            ]
        senses = [sense for word in spellings for pos in "va" for sense in taxonomy.categories(word, pos)]
        senses = senses or [sense for word in spellings for sense in taxonomy.categories(word)]
        return [f"category:{above}" for sense in senses for above in taxonomy.ancestors(sense)]

    def readable(self, feature: str) -> str:
        kind, _, value = feature.partition(":")
        if kind == "category":
            name = self.categories.taxonomy.name(value)
            return f"the predicate is under {name}" + (f" ({value})" if name != value else "")
        return {"slot": "has {}", "english": 'the English has "{}"', "breaks": 'breaks "{}"'}[kind].format(
            value
        )


class TreeModel:
    """Nodes are in depth-first order, each followed by the branch for entries that have its feature."""

    def __init__(self, stored: ModelFile) -> None:
        self.stored = stored
        self.attributes: list[str] = stored.settings["attributes"]
        own = Taxonomy(stored.arrays) if stored.settings["own taxonomy"] else None
        self.features = Features(
            Categories(own), list(filter(None, map(parse_rule, stored.settings["rules"])))
        )
        self._tests: list[str | None] = stored.settings["tests"]
        self._otherwise: list[int] = stored.arrays["otherwise"].tolist()
        self._counts = stored.arrays["counts"]  # [nodes, attributes]
        self._probabilities = self._counts.astype(np.float32)
        self._met: list[tuple[str, ...]] = [()] * len(self._tests)
        """For each node, the features that an entry has on its way there."""
        self._probabilities[0] /= self._counts[0].sum()
        for node, test in enumerate(self._tests):
            if test is not None:
                children = [node + 1, self._otherwise[node]]
                smoothed = self._counts[children] + _SMOOTHING * self._probabilities[node]
                self._probabilities[children] = smoothed / smoothed.sum(1, keepdims=True)
                self._met[node + 1], self._met[children[1]] = (*self._met[node], test), self._met[node]
        self._rule_number = np.cumsum([test is None for test in self._tests])

    def rank(self, entries: Sequence[Entry]) -> Iterator[Ranking]:
        for features in map(self.features, entries):
            node = 0
            while (test := self._tests[node]) is not None:
                node = node + 1 if test in features else self._otherwise[node]
            yield Ranking(self._probabilities[node], functools.partial(self._explain, node))

    def rules(self) -> Iterator[str]:
        """The tree as an ordered list: the first rule that an entry meets is its leaf."""
        for node, test in enumerate(self._tests):
            if test is None:
                best = int(self._probabilities[node].argmax())
                yield f"{self._rule(node)}\n    => {self.attributes[best]} ({self._share(node, best)})"

    def _rule(self, node: int) -> str:
        met = " and ".join(map(self.features.readable, self._met[node]))
        return f"rule {self._rule_number[node]}: {met or 'otherwise'}"

    def _share(self, node: int, attribute: int) -> str:
        return f"{self._counts[node, attribute]} of {self._counts[node].sum()} entries"

    def _explain(self, node: int, attribute: int) -> list[str]:
        if self._counts[node, attribute]:
            return [f"{self._rule(node)} ({self._share(node, attribute)})"]
        return [f"common in the branches above rule {self._rule_number[node]}"]
