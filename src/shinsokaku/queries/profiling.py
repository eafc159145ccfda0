"""Finding a word's profile in a corpus."""

import heapq
import math
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from shinsokaku.arrays import Ints, bounds_of
from shinsokaku.errors import InputError
from shinsokaku.queries.coded import Coded, Vocabulary, Words, joined, tally
from shinsokaku.queries.conditions import Filter
from shinsokaku.queries.parts import FIELDS, Columns, Part
from shinsokaku.queries.profiles import Collocate, Frame, Profile, Slot
from shinsokaku.queries.store import Store, in_parallel

_USUAL_ORDER = ("は", "も", "が", "で", "と", "から", "より", "まで", "へ", "に", "を")
_OPPOSITE = {"predicate": "head", "head": "predicate"}
_CANDIDATES = 200
_GOOD_LENGTH = 25
_LONGEST_EXAMPLE = 80


def log_dice(together: int, first: int, second: int) -> float:
    """Rychlý's (2008) logDice: 14 + log₂(2 f_xy / (f_x + f_y))."""
    return 14 + math.log2(2 * together / (first + second))


class _Uses(NamedTuple):
    """The arguments that have the word on one side, as their predicate or as their head."""

    rows: Ints
    """Each one's place in its part."""
    particle: Coded
    role: Coded
    partner: Coded
    """The word on the other side."""


class _Found(NamedTuple):
    """What one part holds."""

    uses: dict[str, _Uses]
    """By side; missing where the word has none."""
    clauses: tuple[Ints, Coded] | None
    """For each of the predicate's arguments, the distance to the first one of the same use, and the voice."""
    frequencies: dict[str, tuple[Vocabulary, Ints]]
    """For each side, all its words with their counts."""


def profile(store: Store, wanted: Filter, word: str, top: int) -> Profile:
    if top < 1:
        raise InputError(f"the number to list must be 1 or more, not {top}")
    sought = Words([word])
    found = list(in_parallel(lambda part: _find(part, wanted, sought), store.parts))
    predicate, noun = (_Side(store, found, side) for side in _OPPOSITE)
    uses, frames = predicate.frames(top)
    return Profile(word, uses, frames, predicate.slots(top), len(noun.rows), noun.slots(top))


def _find(part: Part, wanted: Filter, word: Words) -> _Found:
    columns = part.open()
    columns.load(FIELDS[side] for side in _OPPOSITE)
    passing = wanted.rows(columns)
    coded = {side: columns.coded(FIELDS[side]) for side in _OPPOSITE}
    if len(passing) < columns.bounds()[-1]:
        coded = {side: words.take(passing) for side, words in coded.items()}
    uses, clauses = {}, None
    for side, words in coded.items():
        if not len(own := np.flatnonzero(words.where(word))):
            continue
        rows = passing[own]
        needed = ["particle", "role", *["voice", "predicate_start"] * (side == "predicate")]
        columns.load(FIELDS[name] for name in needed)
        particle, role = (columns.coded(FIELDS[name]).take(rows) for name in needed[:2])
        uses[side] = _Uses(rows, particle, role, coded[_OPPOSITE[side]].take(own))
        if side == "predicate":
            starts = np.array(columns.cells(FIELDS["predicate_start"], rows))
            places = columns.bounds().searchsorted(rows, "right") * (starts.max() + 1) + starts
            _, first, use = np.unique(places, return_index=True, return_inverse=True)
            clauses = first[use] - np.arange(len(rows)), columns.coded(FIELDS["voice"]).take(rows)
    frequencies = {
        side: (words.vocabulary, np.bincount(words.codes, minlength=words.vocabulary.size))
        for side, words in coded.items()
    }
    return _Found(uses, clauses, frequencies)


class _Side:
    """The word's arguments on one side, through the whole corpus. Arrays are [arguments]."""

    def __init__(self, store: Store, found: list[_Found], side: str) -> None:
        self._store = store
        numbers = [number for number, own in enumerate(found) if side in own.uses]
        uses = [found[number].uses[side] for number in numbers]
        self.rows = np.concatenate([np.zeros(0, int), *(own.rows for own in uses)])
        self._part = np.repeat(numbers, [len(own.rows) for own in uses])
        self._particle = joined(own.particle for own in uses)
        self._role = joined(own.role for own in uses)
        self._partner = joined(own.partner for own in uses)
        self._clauses = [own.clauses for own in found if own.clauses]
        self._frequencies = [own.frequencies[_OPPOSITE[side]] for own in found]

    def frames(self, top: int) -> tuple[int, list[Frame]]:
        """The number of the predicate's uses, and its commonest frames."""
        if not self._clauses:
            return 0, []
        leader = np.concatenate([back for back, _ in self._clauses]) + np.arange(len(self.rows))
        first, use = np.unique(leader, return_inverse=True)
        voice, names = joined(voice for _, voice in self._clauses), self._particle.vocabulary.values
        taken = np.zeros((len(first), len(names)), bool)  # [uses, particles]
        taken[use, self._particle.codes] = True
        keys = np.column_stack([voice.codes[first].astype(np.uint8), np.packbits(taken, axis=1)])
        groups = _commonest(keys.view(f"S{keys.shape[1]}")[:, 0], top)
        rank = {name: ((*_USUAL_ORDER, name).index(name), name) for name in names}
        return len(first), [
            Frame(
                tuple(sorted(compress(names, taken[alike[0]]), key=rank.__getitem__)),
                voice.at(first[alike[:1]])[0],
                len(alike),
                round(len(alike) / len(first), 4),
                example,
            )
            for alike, example in zip(groups, self._examples([first[alike] for alike in groups]), strict=True)
        ]

    def slots(self, top: int) -> list[Slot]:
        """The commonest slots. For logDice, f_x is the slot's count and f_y the word's in all slots."""
        if not len(self.rows):
            return []
        groups = _commonest(self._particle.codes * self._role.vocabulary.size + self._role.codes, top)
        frequency = self._partner_frequencies()

        def typical(alike: Ints) -> list[Collocate]:
            counts = tally([self._partner], alike)
            scored = (
                (-log_dice(count, len(alike), frequency[word]), word, count)
                for (word,), count in counts.items()
                if word
            )
            best = heapq.nsmallest(top, scored)
            return [Collocate(word, count, round(-score, 2)) for score, word, count in best]

        return [
            Slot(
                self._particle.at(alike[:1])[0],
                self._role.at(alike[:1])[0],
                len(alike),
                round(len(alike) / len(self.rows), 4),
                typical(alike),
                example,
            )
            for alike, example in zip(groups, self._examples(groups), strict=True)
        ]

    def _partner_frequencies(self) -> dict[str, int]:
        partners = Words(filter(None, self._partner.vocabulary.values))
        frequency = np.zeros(len(partners.index) + 1, int)  # the last place takes all other words
        for places, counts in in_parallel(lambda own: (own[0].places(partners), own[1]), self._frequencies):
            frequency[places] += counts
        return dict(zip(partners.index, frequency.tolist(), strict=False))

    def _examples(self, groups: list[Ints]) -> list[str]:
        """For each group of arguments a short sentence that the model is sure of, from its first part."""
        opened = lru_cache(1)(lambda number: self._store.parts[number].open())
        examples = {}
        for index in sorted(range(len(groups)), key=lambda index: self._part[groups[index][0]]):
            candidates = groups[index][:_CANDIDATES]
            part = self._part[candidates[0]]
            examples[index] = _example(opened(part), self.rows[candidates[self._part[candidates] == part]])
        return [examples[index] for index in range(len(groups))]


def _commonest(keys: Any, top: int) -> list[Ints]:
    """The places of each of the commonest keys. Of two as common, the one that occurs first leads."""
    _, first, key, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    places, bounds = key.argsort(kind="stable"), bounds_of(counts)
    return [places[bounds[one] : bounds[one + 1]] for one in np.lexsort((first, -counts))[:top]]


def _example(columns: Columns, rows: Ints) -> str:
    cells = (columns.cells(FIELDS[name], rows) for name in ("sentence", "confidence", "particle_start"))
    text, _, at = max(
        zip(*cells, strict=True), key=lambda one: one[1] - max(len(one[0]) - _GOOD_LENGTH, 0) / 100
    )
    start = max(min(at - _LONGEST_EXAMPLE // 2, len(text) - _LONGEST_EXAMPLE), 0)
    end = start + _LONGEST_EXAMPLE
    return f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"
