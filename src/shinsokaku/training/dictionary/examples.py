"""Entries as training examples, and the parts that are held out."""

import random
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from shinsokaku.arrays import Ints
from shinsokaku.errors import InputError
from shinsokaku.predicates.network import MOST_ATTRIBUTES
from shinsokaku.predicates.notation import Entry, plain_attribute
from shinsokaku.predicates.words import cached_head


def merged(entries: Iterable[Entry], key: Callable[[Entry], Hashable] = str) -> list[Entry]:
    """The first of the entries with each key, with the attributes of them all."""
    found: dict[Hashable, Entry] = {}
    for entry in entries:
        first = found.setdefault(key(entry), entry)
        found[key(entry)] = replace(
            first, attributes=tuple(dict.fromkeys(first.attributes + entry.attributes))
        )
    return list(found.values())


def frame_and_predicate(entry: Entry) -> Hashable:
    return entry.predicate, frozenset((slot.number, slot.particles) for slot in entry.slots)


def examples(entries: Iterable[Entry], repeat: bool) -> tuple[list[Entry], Ints, list[str]]:
    """Entries, the label of each, and the attributes. One with several is repeated for each, or left out."""
    spelling: dict[str, str] = {}
    pairs = [
        (entry, spelling.setdefault(plain_attribute(attribute), attribute))
        for entry in merged(entries)
        if repeat or len(entry.attributes) == 1
        for attribute in entry.attributes
    ]
    attributes = sorted(spelling.values())
    if not 2 <= len(attributes) <= MOST_ATTRIBUTES:
        raise InputError(
            f"training needs from 2 to {MOST_ATTRIBUTES:,} attributes; the entries have {len(attributes):,}"
        )
    label = {attribute: index for index, attribute in enumerate(attributes)}
    return [entry for entry, _ in pairs], np.array([label[attribute] for _, attribute in pairs]), attributes


def folds(keys: Sequence[Hashable], count: int, seed: int = 0) -> Ints:
    """A random fold for each item, the same for items with one key."""
    distinct = list(dict.fromkeys(keys))
    random.Random(seed).shuffle(distinct)
    fold = {key: place % count for place, key in enumerate(distinct)}
    return np.array([fold[key] for key in keys], np.int64)


def predicate_keys(entries: Iterable[Entry]) -> list[str]:
    """Keys that keep the spellings of a predicate together."""
    return [cached_head(entry.predicate).reading for entry in entries]
