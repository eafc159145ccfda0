"""What a word does in a corpus: as a predicate, its frames and slots; as a noun, the slots that it fills."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from shinsokaku.arrays import Ints
from shinsokaku.errors import InputError
from shinsokaku.formats.terminal import aligned, printable
from shinsokaku.queries.coded import Coded, Vocabulary, Words, tally
from shinsokaku.queries.conditions import Filter
from shinsokaku.queries.parts import FIELDS, Columns, Part
from shinsokaku.queries.store import Store, in_parallel
from shinsokaku.queries.tabular import Rows, Tabular
from shinsokaku.roles import role_name

_USUAL_ORDER = ("は", "も", "が", "で", "と", "から", "より", "まで", "へ", "に", "を")
_OPPOSITE = {"predicate": "head", "head": "predicate"}
_CANDIDATES = 200
_GOOD_LENGTH = 25
_LONGEST_EXAMPLE = 80


class Frame(Struct, frozen=True):
    """The particles that one use of a predicate takes together."""

    particles: tuple[str, ...]
    voice: str
    count: int
    share: float
    example: str


class Collocate(Struct, frozen=True):
    word: str
    count: int
    log_dice: float


class Slot(Struct, frozen=True):
    """A particle in one role. `words` are a predicate's typical nouns there, or a noun's predicates."""

    particle: str
    role: str | None
    count: int
    share: float
    words: list[Collocate]
    example: str


class Profile(Struct, Tabular, frozen=True):
    """`uses` counts the word as a predicate with an argument, and `noun_uses` as an argument's head."""

    word: str
    uses: int
    frames: list[Frame]
    slots: list[Slot]
    noun_uses: int
    noun_slots: list[Slot]

    def table(self, language: str | None = None) -> Rows:
        header = [
            "kind",
            "particle",
            "role",
            "voice",
            "count",
            "share",
            "word",
            "word_count",
            "log_dice",
            "example",
        ]
        rows: list[tuple[Any, ...]] = [
            ("frame", " ".join(f.particles), None, f.voice, f.count, f.share, None, None, None, f.example)
            for f in self.frames
        ]
        for kind, slots in (("slot", self.slots), ("noun", self.noun_slots)):
            for slot in slots:
                first = (kind, slot.particle, role_name(slot.role, language), None, slot.count, slot.share)
                words: list[tuple[Any, ...]] = [(word.word, word.count, word.log_dice) for word in slot.words]
                rows += ((*first, *word, slot.example) for word in words or [(None,) * 3])
        return header, rows

    def lines(self, language: str | None = None) -> Iterator[str]:
        if self.uses:
            yield printable(f"{self.word} as a predicate: {self.uses:,} uses")
            yield ""
            frames = (
                (" ".join(f.particles), f.voice, f.count, f"{f.share:5.0%}", f.example) for f in self.frames
            )
            yield from aligned([("frame", "voice", "count", "share", "example"), *frames])
            yield from _slot_lines(self.slots, "nouns", language)
        if self.noun_uses:
            yield from [""] * bool(self.uses)
            yield printable(f"{self.word} as a noun: {self.noun_uses:,} uses")
            yield from _slot_lines(self.noun_slots, "predicates", language)


def log_dice(together: int, first: int, second: int) -> float:
    """Rychlý's (2008) logDice: 14 + log₂(2 f_xy / (f_x + f_y))."""
    return 14 + math.log2(2 * together / (first + second))


class _Found(NamedTuple):
    """What one part holds of the word. A key is ("frame", particles, voice) or (side, particle, role)."""

    places: dict[tuple[Any, ...], Ints]
    """Arguments that stand for each use."""
    words: dict[str, Counter[tuple[Any, ...]]]
    """For each side, the counts of particle, role and the other side's word."""
    frequencies: dict[str, tuple[Vocabulary, Ints]]
    """For each side, all its words with their counts."""


def profile(store: Store, wanted: Filter, word: str, top: int) -> Profile:
    if top < 1:
        raise InputError(f"the number to list must be 1 or more, not {top}")
    sought = Words([word])
    found = list(in_parallel(lambda part: _find(part, wanted, sought), store.parts))
    counts: dict[str, Counter[tuple[Any, ...]]] = {kind: Counter() for kind in ("frame", *_OPPOSITE)}
    for own in found:
        for key, rows in own.places.items():
            counts[key[0]][key] += len(rows)
    listed = {kind: counter.most_common(top) for kind, counter in counts.items()}
    examples = _examples(store, found, [key for pairs in listed.values() for key, _ in pairs])
    uses = {kind: counter.total() for kind, counter in counts.items()}

    def slots(side: str) -> list[Slot]:
        typical = _collocates(found, side, dict(listed[side]), top)
        return [
            Slot(key[1], key[2], count, round(count / uses[side], 4), typical[key], examples[key])
            for key, count in listed[side]
        ]

    frames = [
        Frame(key[1], key[2], count, round(count / uses["frame"], 4), examples[key])
        for key, count in listed["frame"]
    ]
    return Profile(word, uses["frame"], frames, slots("predicate"), uses["head"], slots("head"))


def _find(part: Part, wanted: Filter, word: Words) -> _Found:
    columns = part.open()
    coded = {side: columns.coded(FIELDS[side]) for side in _OPPOSITE}
    passing = wanted.rows(columns)
    found = _Found({}, {side: Counter() for side in _OPPOSITE}, {})
    for side, whole in coded.items():
        kept = whole if len(passing) == len(whole.codes) else whole.take(passing)
        found.frequencies[side] = kept.vocabulary, np.bincount(kept.codes, minlength=kept.vocabulary.size)
        if not len(rows := passing[kept.where(word)]):
            continue
        particles, roles = columns.coded(FIELDS["particle"]), columns.coded(FIELDS["role"])
        found.words[side] = tally([particles, roles, coded[_OPPOSITE[side]]], rows)
        slots = _alike(particles.codes[rows] * roles.vocabulary.size + roles.codes[rows])
        first = rows[[alike[0] for alike in slots]]
        for alike, particle, role in zip(slots, particles.at(first), roles.at(first), strict=True):
            found.places[side, particle, role] = rows[alike]
        if side == "predicate":
            found.places.update(_frames(columns, rows, particles))
    return found


def _frames(columns: Columns, rows: Ints, particles: Coded) -> Iterator[tuple[tuple[Any, ...], Ints]]:
    """Each frame, with the first argument of each use of the predicate in it."""
    starts = np.array(columns.cells(FIELDS["predicate_start"], rows))
    places = columns.sentence_numbers()[rows] * (starts.max() + 1) + starts  # [rows]
    _, first, use = np.unique(places, return_index=True, return_inverse=True)
    voices = columns.coded(FIELDS["voice"])
    frames = np.zeros((len(first), particles.vocabulary.size + 1), np.int8)  # [uses, particles and the voice]
    frames[use, particles.codes[rows]] = 1
    frames[:, -1] = voices.codes[rows[first]]
    names = particles.vocabulary.values
    rank = {name: ((*_USUAL_ORDER, name).index(name), name) for name in names}
    for alike in _alike(frames.view(f"S{frames.shape[1]}")[:, 0]):
        *taken, voice = frames[alike[0]].tolist()
        ordered = tuple(sorted(compress(names, taken), key=rank.__getitem__))
        yield ("frame", ordered, voices.vocabulary.values[voice]), rows[first[alike]]


def _alike(keys: Any) -> list[Ints]:
    """The places of each distinct key, in the order in which the keys first occur."""
    order = keys.argsort(kind="stable")
    starts = np.flatnonzero(np.append(True, keys[order[1:]] != keys[order[:-1]]))
    bounds = np.column_stack([starts, np.append(starts[1:], len(order))])  # [distinct keys, 2]
    return [order[start:end] for start, end in bounds[order[starts].argsort()].tolist()]


def _collocates(
    found: list[_Found], side: str, slots: dict[tuple[Any, ...], int], top: int
) -> dict[tuple[Any, ...], list[Collocate]]:
    """Each slot's words by logDice: f_x is the slot's count, and f_y the word's among all arguments."""
    together: dict[tuple[Any, ...], dict[str, int]] = {key[1:]: {} for key in slots}
    for own in found:
        for (particle, role, word), count in own.words[side].items():
            if word and (words := together.get((particle, role))) is not None:
                words[word] = words.get(word, 0) + count
    partners = Words(word for words in together.values() for word in words)
    index = partners.index
    frequency = np.zeros(len(index) + 1, int)  # the last place takes all other words
    for own in found if index else ():
        vocabulary, counts = own.frequencies[_OPPOSITE[side]]
        frequency[vocabulary.places(partners)] += counts

    def typical(key: tuple[Any, ...]) -> list[Collocate]:
        scored = (
            (-log_dice(count, slots[key], int(frequency[index[word]])), word, count)
            for word, count in together[key[1:]].items()
        )
        return [
            Collocate(word, count, round(-score, 2)) for score, word, count in heapq.nsmallest(top, scored)
        ]

    return {key: typical(key) for key in slots}


def _examples(store: Store, found: list[_Found], keys: list[tuple[Any, ...]]) -> dict[tuple[Any, ...], str]:
    """For each key a short sentence that the model is sure of, from the first part that has any."""
    wanted: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for key in keys:
        wanted[next(part for part, own in enumerate(found) if key in own.places)].append(key)

    def choose(part: int) -> dict[tuple[Any, ...], str]:
        columns, chosen = store.parts[part].open(), {}
        for key in wanted[part]:
            rows = found[part].places[key][:_CANDIDATES]
            cells = (
                columns.cells(FIELDS[name], rows) for name in ("sentence", "confidence", "particle_start")
            )
            text, _, at = max(
                zip(*cells, strict=True), key=lambda one: one[1] - max(len(one[0]) - _GOOD_LENGTH, 0) / 100
            )
            start = max(min(at - _LONGEST_EXAMPLE // 2, len(text) - _LONGEST_EXAMPLE), 0)
            end = start + _LONGEST_EXAMPLE
            chosen[key] = f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"
        return chosen

    return {key: text for chosen in in_parallel(choose, wanted) for key, text in chosen.items()}


def _slot_lines(slots: list[Slot], others: str, language: str | None) -> Iterator[str]:
    rows: list[tuple[Any, ...]] = [
        ("slot", "role", "count", "share", f"typical {others} (logDice), and an example")
    ]
    for slot in slots:
        words = "  ".join(f"{word.word} {word.log_dice:.1f}" for word in slot.words[:5])
        rows.append(
            (slot.particle, role_name(slot.role, language) or "?", slot.count, f"{slot.share:5.0%}", words)
        )
        rows.append(("", "", "", "", f"  {slot.example}"))
    yield ""
    yield from aligned(rows)
