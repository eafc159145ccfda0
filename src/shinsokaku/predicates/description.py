"""Entries as the default model sees them: rows of vectors for the predicate, the English and the nouns."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from shinsokaku import vectors
from shinsokaku.arrays import Floats, Ints, string_keys
from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.predicates.categories import common_categories
from shinsokaku.predicates.notation import OTHER_SLOT, Entry
from shinsokaku.predicates.words import Head, cached_head, english_words, nouns_of, unfolded
from shinsokaku.vectors import WordVectors, word_vectors

SENSE_VECTORS, ENGLISH_VECTORS = DATA / "senses.safetensors", DATA / "english.safetensors"

GROUPS = 4
"""Nouns are kept apart for N1, N2, N3 and all other slots together."""
TOPIC = 1 << OTHER_SLOT
"""The bit of a frame that says that N1 takes は. The bits below it are the slots N1 to N7, and any other."""

# The columns of a described head: two keys, its kind, rows for its stem, first part and last part, and marks.
STEM, READING, KIND, CHIVE, SENSES, MARKS = 0, 1, 2, slice(3, 6), slice(6, 9), slice(9, 15)
_MOST_KANJI, _MOST_SYNONYM_GROUPS, _MOST_NOUNS, _MOST_ENGLISH, _MOST_SMALL = 4, 2, 3, 4, 3
FIRST_SYNONYM_MARK = 0x110000
"""A mark is a kanji's code point or, from here up, one of the dictionary's synonym groups."""

_KANJI = re.compile("[㐀-鿿]")
_SMALL_WORDS = frozenset(("up", "down", "out", "off", "over", "about")).union(
    "a an the to of in on at for with from by into onto as be one's oneself and or".split()  # noqa: SIM905
)
_LINKING_VERBS = ("be", "become", "get", "feel", "look", "grow", "make")
_Item = TypeVar("_Item")


class Description(NamedTuple):
    head: Ints  # [entries, 15]
    english: Ints  # [entries, (main word's senses, main word, other words, small words)]
    nouns: Ints  # [entries, GROUPS, words], each group's head first
    frame: Ints  # [entries]

    def take(self, rows: Any) -> "Description":
        return Description(*(array[rows] for array in self))


@functools.cache
def _vectors(path: Any) -> WordVectors:
    return WordVectors(ModelFile.load(path, vectors.KIND))


def describe(entries: Sequence[Entry]) -> Description:
    entries = list(map(unfolded, entries))
    nouns = word_vectors().rows(noun for entry in entries for noun in _nouns(entry))
    return Description(
        describe_heads([cached_head(entry.predicate) for entry in entries]),
        _describe_english([english_words(entry.english) for entry in entries]),
        nouns.reshape(-1, GROUPS, _MOST_NOUNS),
        np.array(list(map(_frame, entries)), np.int64),
    )


def describe_heads(heads: Sequence[Head]) -> Ints:
    forms = [
        form
        for head in heads
        for form in (
            (head.stem, head.parts[0], head.parts[-1]) if len(head.parts) > 1 else (head.stem, "", "")
        )
    ]
    marks = [
        _padded(list(map(ord, dict.fromkeys(_KANJI.findall(head.stem)))), _MOST_KANJI, 0)
        + _padded([FIRST_SYNONYM_MARK + group for group in head.synonym_groups], _MOST_SYNONYM_GROUPS, 0)
        for head in heads
    ]
    columns: list[NDArray[Any]] = [
        string_keys([f"{head.kind}{head.stem}" for head in heads]),
        string_keys([f"{head.kind}{head.reading}" for head in heads]),
        np.array([head.kind for head in heads], np.int64),
        word_vectors().rows(forms).reshape(-1, 3),
        _vectors(SENSE_VECTORS).rows(forms).reshape(-1, 3),
        np.array(marks, np.int64).reshape(-1, _MOST_KANJI + _MOST_SYNONYM_GROUPS),
    ]
    return np.column_stack(columns)


def unit(table: NDArray[Any]) -> Floats:
    """The rows scaled to length 1. A row of zeros stays."""
    table = table.astype(np.float32)
    table /= np.sqrt(np.maximum(np.einsum("...i,...i", table, table), np.float32(1e-12)))[..., None]
    return table


def head_blocks(head: Ints) -> list[Floats]:
    """A predicate's vectors: its own, its senses', its first and last part's, and its parts' senses'."""
    chive = word_vectors().table[head[:, CHIVE]].astype(np.float32)  # [heads, 3, width]
    senses = _vectors(SENSE_VECTORS).table[head[:, SENSES]].astype(np.float32)
    whole = np.where(head[:, CHIVE][:, :1] > 0, chive[:, 0], chive[:, 1] + chive[:, 2])
    parts = senses[:, 0, :64] + senses[:, 1, :64] + senses[:, 2, :64]
    return list(map(unit, (whole, senses[:, 0, :112], chive[:, 1, :56], chive[:, 2, :32], parts)))


def english_blocks(english: Ints) -> list[Floats]:
    """An English pattern's vectors: its main word's senses, all its words, and all but the main word."""
    words = _vectors(ENGLISH_VECTORS).table[english[:, 1:]]  # [patterns, words, width]
    other = words[:, 1 : 1 + _MOST_ENGLISH].sum(1, np.float32)
    small = words[:, 1 + _MOST_ENGLISH :].sum(1, np.float32)
    senses = _vectors(SENSE_VECTORS).table[english[:, 0]]
    return [unit(senses), unit(words[:, 0] + 0.7 * other + 0.3 * small), unit((other + small)[:, :96])]


def noun_blocks(nouns: Ints, frame: Ints, kind: Ints) -> list[Floats]:
    """The slots' vectors: all nouns, the object or else the subject, each group, the frame and the kind."""
    table = word_vectors().table[:, :144]
    groups = unit(table[nouns[:, :, 0]] + np.float32(0.4) * table[nouns[:, :, 1:]].sum(2, np.float32))
    first, second, third, other = groups.swapaxes(0, 1)  # each [entries, width]
    affected = np.where(nouns[:, 1, :1] > 0, second, first)
    blocks = (
        first / 2 + second + third + other,
        affected[:, :96],
        first[:, :16],
        second[:, :24],
        third[:, :64],
        other[:, :32],
    )
    bits = frame[:, None] >> np.arange(1, OTHER_SLOT + 1) & 1
    return [
        *map(unit, blocks),
        unit(np.column_stack([bits, ~bits.any(1)])),
        unit(kind[:, None] == np.arange(4)),
    ]


def _frame(entry: Entry) -> int:
    bits = {1 << min(slot.number, OTHER_SLOT) - 1 for slot in entry.slots}
    return sum(bits) + TOPIC * any(slot.number == 1 and slot.particles[0] == "は" for slot in entry.slots)


def _nouns(entry: Entry) -> list[str]:
    heads: list[list[str]] = [[] for _ in range(GROUPS)]
    modifiers: list[list[str]] = [[] for _ in range(GROUPS)]
    for slot in entry.slots:
        group = min(slot.number, GROUPS) - 1
        for filler in slot.fillers:
            category = common_categories().get(filler)
            words = [word.normalised for word in nouns_of((category and category.example) or filler)]
            heads[group] += words[:1]
            modifiers[group] += words[1:]
    return [
        noun for group in range(GROUPS) for noun in _padded(heads[group] + modifiers[group], _MOST_NOUNS, "")
    ]


def _describe_english(patterns: Sequence[list[str]]) -> Ints:
    keys, words = [], []
    for pattern in patterns:
        content = [word for word in pattern if word not in _SMALL_WORDS] or pattern or [""]
        complement = content[content[0] in _LINKING_VERBS :]
        if pattern and pattern[0] in _LINKING_VERBS and complement:  # be tall, become tired
            main = complement[0]
            choices = [f"a:{main}", *(f"v:{stem}" for stem in _stems(main))]
        else:
            main = content[0]
            choices = [f"v:{' '.join(pattern[:2])}", *(f"v:{stem}" for stem in _stems(main)), f"a:{main}"]
        keys += _padded(choices, 8, "")
        others = [word for word in pattern if word != main]
        words += [main, *_padded([word for word in others if word not in _SMALL_WORDS], _MOST_ENGLISH, "")]
        words += _padded([word for word in others if word in _SMALL_WORDS], _MOST_SMALL, "")
    senses = _vectors(SENSE_VECTORS).rows(keys).reshape(-1, 8)
    first_known = senses[np.arange(len(senses)), (senses > 0).argmax(1)]
    rows = _vectors(ENGLISH_VECTORS).rows(words).reshape(-1, 1 + _MOST_ENGLISH + _MOST_SMALL)
    return np.column_stack([first_known, rows])


def _stems(word: str) -> list[str]:
    """The word, then what it may be an inflected form of."""
    bare = re.sub("(?:ed|ing|s)$", "", word)
    return [word] if bare == word else [word, f"{bare}e", bare, bare[:-1], f"{bare[:-1]}y"]


def _padded(items: list[_Item], length: int, filler: _Item) -> list[_Item]:
    return items[:length] + [filler] * (length - len(items))
