"""Propose necessary conditions from entries that have their attributes."""

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from shinsokaku.predicates.categories import Categories, common_categories
from shinsokaku.predicates.conditions import Rule
from shinsokaku.predicates.notation import OTHER_SLOT, Entry
from shinsokaku.predicates.words import unfolded
from shinsokaku.training.dictionary.examples import examples

_MOST_RULES = 5
_LEAST_USE = 0.03
"""A rule must rule out this share of the other attributes' entries, beyond what the rules before it do."""
_LEAST_SURPRISE = 4
"""If a rule were chance, at least this many of the attribute's own entries would have broken it."""


def propose(entries: Iterable[Entry], categories: Categories, tolerance: float = 0.01) -> Iterator[str]:
    """The lines of a conditions file. An attribute's rules reject at most `tolerance` of its entries."""
    repeated, labels, attributes = examples(entries, repeat=True)
    rules = _candidates()
    plain = list(map(unfolded, repeated))
    breaks = np.array(
        [[not rule.holds(entry, categories) for entry in plain] for rule in rules]
    )  # [rules, entries]
    for label, attribute in enumerate(attributes):
        own, others = breaks[:, labels == label], breaks[:, labels != label]
        yield f"[{attribute}]"
        lost, ruled_out = np.zeros(own.shape[1], bool), np.zeros(others.shape[1], bool)
        for _ in range(_MOST_RULES):
            use = np.count_nonzero(others & ~ruled_out, axis=1) / len(ruled_out)
            use[((own | lost).mean(1) > tolerance) | (use * len(lost) < _LEAST_SURPRISE)] = 0
            best = int(use.argmax())
            if use[best] < _LEAST_USE:
                break
            lost |= own[best]
            ruled_out |= others[best]
            met = f"{np.count_nonzero(~own[best])} of {len(lost)} meet it"
            yield f"{rules[best]}  # {met}; {others[best].mean():.0%} of the others break it"
        yield ""


def _candidates() -> list[Rule]:
    slots = range(1, OTHER_SLOT + 1)
    common = common_categories()
    broad = [name for name, category in common.items() if category.parent in ("名詞", "具体", "抽象", "主体")]
    return [
        *(Rule("predicate is", names=(kind,)) for kind in ("verb", "adjective")),
        *(Rule(test, (slot,)) for slot in slots for test in ("has", "has no")),
        *(Rule("has", pair) for pair in combinations((2, 3, 4, 6), 2)),
        *(Rule(test, (slot,), (name,)) for slot in (1, 2, 3) for test in ("is", "is not") for name in broad),
    ]
