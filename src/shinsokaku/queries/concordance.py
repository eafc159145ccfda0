"""Arguments in their sentences."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Generic, Literal, TypeVar, get_args

import numpy as np
from msgspec import Struct

from shinsokaku.arrays import Ints
from shinsokaku.errors import InputError
from shinsokaku.formats.cells import distinct
from shinsokaku.formats.rows import repeated
from shinsokaku.formats.terminal import aligned, printable, width
from shinsokaku.queries.conditions import Filter
from shinsokaku.queries.parts import FIELDS, Part
from shinsokaku.queries.store import Store, in_parallel
from shinsokaku.queries.tabular import Rows, Tabular
from shinsokaku.roles import deep_case_name, role_name

Order = Literal["corpus", "surest", "least-sure", "random"]
ORDERS = get_args(Order)

_CONTEXT = 40
"""The characters on each side of the particle in a table."""
_COLUMNS = (
    *("source", "row", "left", "particle", "right", "role", "deep_case", "confidence"),
    *("argument", "head", "predicate", "attribute", "sentence", "start", "end", "particle_start"),
)


class Hit(Struct, frozen=True):
    """An argument that a search found. Offsets count characters in `sentence`."""

    sentence: str
    start: int
    end: int
    particle: str
    particle_start: int
    head: str
    role: str | None
    deep_case: str | None
    confidence: float
    predicate: str | None
    attribute: str | None
    source: str | None
    row: int | None
    columns: dict[str, Any]

    @property
    def argument(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def left(self) -> str:
        return self.sentence[max(self.particle_start - _CONTEXT, 0) : self.particle_start]

    @property
    def right(self) -> str:
        end = self.particle_start + len(self.particle)
        return self.sentence[end : end + _CONTEXT]


class Doubt(Hit, frozen=True):
    """A hit with what is needed to judge it."""

    runner_up: str | None
    predicate_start: int | None
    predicate_end: int | None


_Hit = TypeVar("_Hit", bound=Hit)


class Concordance(Tabular, Generic[_Hit]):
    """The hits of a search, which are read as they are iterated. `total` counts those past the limit too."""

    def __init__(
        self, store: Store, wanted: Filter, kind: type[_Hit], order: Order, limit: int | None, offset: int
    ) -> None:
        if order not in ORDERS:
            raise InputError(f"there is no order {order!r}; use one of: {', '.join(ORDERS)}")
        if offset < 0 or (limit or 0) < 0:
            raise InputError("a limit or an offset cannot be negative")

        def find(part: Part) -> tuple[Ints, Any]:
            rows = wanted.rows(columns := part.open())
            if order in ("corpus", "random") or not len(rows):
                return rows, np.zeros(0)
            coded = columns.coded(FIELDS["confidence"])
            return rows, np.array(coded.vocabulary.values, float)[coded.codes[rows]]

        found = [*in_parallel(find, store.parts), (np.zeros(0, int), np.zeros(0))]
        rows, confidence = map(np.concatenate, zip(*found, strict=True))  # [hits]
        self.total = len(rows)
        end = self.total if limit is None else min(offset + limit, self.total)
        if order == "corpus":
            chosen = np.arange(min(offset, end), end)
        else:
            random = order == "random"
            keys = np.random.default_rng(0).random(self.total) if random else confidence
            chosen = _smallest(-keys if order == "surest" else keys, end)[offset:]
        self._rows = rows[chosen]
        self._part = np.cumsum([len(own) for own, _ in found]).searchsorted(chosen, "right")
        self._store, self._kind, self._in_corpus_order = store, kind, order == "corpus"

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[_Hit]:
        hits = chain.from_iterable(in_parallel(self._read, np.flatnonzero(np.bincount(self._part)).tolist()))
        if self._in_corpus_order:
            return hits
        return map(list(hits).__getitem__, self._part.argsort(kind="stable").argsort().tolist())

    def _read(self, part: int) -> Iterable[_Hit]:
        columns, rows = self._store.parts[part].open(), self._rows[self._part == part]
        cells = {
            name: columns.cells(FIELDS[name], rows) for name in self._kind.__struct_fields__ if name in FIELDS
        }
        names = self._store.user_columns
        own = [columns.cells(("columns", name), rows) for name in names]
        cells["columns"] = [dict(zip(names, row, strict=True)) for _, *row in zip(rows, *own, strict=True)]
        return map(self._kind, *map(cells.__getitem__, self._kind.__struct_fields__))

    def table(self, language: str | None = None) -> Rows:
        rows = (
            (
                *map(repeated, hit.columns.values()),
                *(hit.source, hit.row, hit.left, hit.particle, hit.right),
                *(role_name(hit.role, language), deep_case_name(hit.deep_case, language), hit.confidence),
                *(hit.argument, hit.head, hit.predicate, hit.attribute, repeated(hit.sentence)),
                *(hit.start, hit.end, hit.particle_start),
            )
            for hit in self
        )
        return distinct([*self._store.user_columns, *_COLUMNS]), rows

    def lines(self, language: str | None = None) -> Iterator[str]:
        room = min(max((shutil.get_terminal_size((100, 0)).columns - 40) // 2, 12), 40)
        rows = (
            (
                _fitted(hit.left, room, at_end=True),
                *(hit.particle, _fitted(hit.right, room, at_end=False)),
                *(role_name(hit.role, language) or "?", f"{hit.confidence:.2f}", hit.predicate),
            )
            for hit in self
        )
        yield from aligned(rows)
        yield f"{len(self):,} of {self.total:,} hits" if len(self) < self.total else f"hits: {self.total:,}"


def _smallest(keys: Any, count: int) -> Ints:
    """The places of the smallest keys, in order. Equal keys keep theirs, so that pages do not overlap."""
    if not count:
        return np.zeros(0, int)
    near: Ints = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    return near[np.argsort(keys[near], kind="stable")[:count]]


def _fitted(context: str, room: int, at_end: bool) -> str:
    """The side of a context that is nearest to the particle. A left context stands to the right."""
    text = printable(context)
    while (excess := width(text) - room) > 0:
        cut = (excess + 1) // 2
        text = text[cut:] if at_end else text[:-cut]
    return " " * -excess + text if at_end else text
