"""Words under categories, and categories under their parents."""

import functools
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

PERSON, PLACE, NUMBER = "<person>", "<place>", "<number>"
"""Words that stand for any personal name, place name and number."""

_WORDS, _CATEGORIES = "taxonomy/words", "taxonomy/categories"


class Category(NamedTuple):
    name: str
    pos: str
    """n, v or a; empty where the taxonomy does not say."""
    parents: tuple[str, ...]
    """The main parent first."""


class Taxonomy:
    """An is-a hierarchy with no cycle. `arrays` is all of it, as a model file stores it."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = {name: arrays[name] for name in (_WORDS, _CATEGORIES)}
        self._words = _Rows(arrays[_WORDS])
        self._categories = _Rows(arrays[_CATEGORIES])
        self._category = functools.cache(self._read_category)
        self._ancestors = functools.cache(self._find_ancestors)

    def __reduce__(self) -> tuple[Any, ...]:
        return Taxonomy, (self.arrays,)

    def __contains__(self, category: str) -> bool:
        return bool(self._categories.cells(category))

    @classmethod
    def of(cls, senses: Mapping[str, Sequence[str]], categories: Mapping[str, Category]) -> "Taxonomy":
        """From each word's categories, best first. No string may hold a tab or a line break."""
        merged: dict[str, dict[str, None]] = {}
        for word, found in senses.items():
            merged.setdefault(_plain(word), {}).update(dict.fromkeys(found))
        words = ([word, *found] for word, found in merged.items())
        rows = ([key, name, pos, *parents] for key, (name, pos, parents) in categories.items())
        return cls({_WORDS: _Rows.pack(words), _CATEGORIES: _Rows.pack(rows)})

    def categories(self, word: str, pos: str | None = None) -> tuple[str, ...]:
        """A word's senses, best first; `pos` (n, v or a) keeps those of one part of speech."""
        senses = self._words.cells(_plain(word))
        return tuple(sense for sense in senses if pos is None or self._category(sense).pos in (pos, ""))

    def name(self, category: str) -> str:
        return self._category(category).name

    def parents(self, category: str) -> tuple[str, ...]:
        return self._category(category).parents

    def ancestors(self, category: str) -> frozenset[str]:
        """The category and all above it, through every parent."""
        return self._ancestors(category)

    def path(self, category: str) -> list[str]:
        """From the root down to the category, through the main parent of each."""
        path = [category]
        while parents := self.parents(path[-1]):
            path.append(parents[0])
        return path[::-1]

    def generalise(self, category: str, depth: int) -> str:
        """Its ancestor at a depth, where a root's is 1; itself if it lies no deeper."""
        return self.path(category)[:depth][-1]

    def _read_category(self, category: str) -> Category:
        if category not in self:
            raise KeyError(category)
        name, pos, *parents = self._categories.cells(category)
        return Category(name, pos, tuple(parents))

    def _find_ancestors(self, category: str) -> frozenset[str]:
        found, edge = {category}, {category}
        while edge := {parent for child in edge for parent in self.parents(child)} - found:
            found |= edge
        return frozenset(found)


class _Rows:
    """Sorted lines of tab-separated cells, looked up by the first: far quicker to load than a dict."""

    def __init__(self, packed: NDArray[np.uint8]) -> None:
        self._packed = packed

    @functools.cached_property
    def _lines(self) -> list[str]:
        return zlib.decompress(self._packed.tobytes()).decode().split("\n")

    @staticmethod
    def pack(rows: Iterable[Sequence[str]]) -> NDArray[np.uint8]:
        return np.frombuffer(zlib.compress("\n".join(sorted(map("\t".join, rows))).encode()), np.uint8)

    def cells(self, key: str) -> list[str]:
        """The other cells of the row with this key; none if there is no such row."""
        lines, start = self._lines, f"{key}\t"
        place = bisect_left(lines, start)
        return lines[place].split("\t")[1:] if place < len(lines) and lines[place].startswith(start) else []


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word)
