"""Arguments in their sentences."""

import math
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache, cached_property, partial
from itertools import chain, repeat
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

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


class Hit(Struct, frozen=True, gc=False):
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


class _Found(NamedTuple):
    """The hits in one part."""

    rows: Ints
    keys: Any
    """What they are sorted by, in an order by confidence."""


class Concordance(Tabular, Generic[_Hit]):
    """The hits of a search, which are found and read as they are needed."""

    def __init__(
        self, store: Store, wanted: Filter, kind: type[_Hit], order: Order, limit: int | None, offset: int
    ) -> None:
        if order not in ORDERS:
            raise InputError(f"there is no order {order!r}; use one of: {', '.join(ORDERS)}")
        if offset < 0 or (limit or 0) < 0:
            raise InputError("a limit or an offset cannot be negative")
        self._store, self._wanted, self._kind, self._order = store, wanted, kind, order
        self._offset, self._end = offset, math.inf if limit is None else offset + limit
        self._scanned: list[_Found] = []

    @property
    def total(self) -> int:
        """The number of hits, with those before the offset and past the limit."""
        return sum(len(found.rows) for found in self._scan(math.inf))

    def __len__(self) -> int:
        return len(self._chosen[0])

    def __iter__(self) -> Iterator[_Hit]:
        parts = self._store.parts
        if (self._order, self._offset, self._end) == ("corpus", 0, math.inf):  # one pass is enough
            return chain.from_iterable(in_parallel(self._read, parts))
        part, rows = self._chosen
        needed = np.flatnonzero(np.bincount(part)).tolist()
        hits = chain.from_iterable(in_parallel(lambda one: self._read(parts[one], rows[part == one]), needed))
        if self._order == "corpus":
            return hits
        return map(list(hits).__getitem__, part.argsort(kind="stable").argsort().tolist())

    @cached_property
    def _chosen(self) -> tuple[Ints, Ints]:
        """The part of each hit to give, and its row there."""
        found = self._scan(self._end if self._order == "corpus" else math.inf)
        rows, keys = map(np.concatenate, zip(*found, _Found(np.zeros(0, int), np.zeros(0)), strict=True))
        end = int(min(self._end, len(rows)))
        if self._order == "random":
            keys = np.random.default_rng(0).random(len(rows))
        chosen = (np.arange(end) if self._order == "corpus" else _smallest(keys, end))[self._offset :]
        return np.cumsum([len(own.rows) for own in found]).searchsorted(chosen, "right"), rows[chosen]

    def _scan(self, enough: float) -> list[_Found]:
        """What the first parts hold: as many as have enough hits. None is looked through twice."""
        scanned = self._scanned.copy()
        hits = sum(len(found.rows) for found in scanned)
        with closing(in_parallel(self._find, self._store.parts[len(scanned) :])) as further:
            while hits < enough and (found := next(further, None)):
                scanned.append(found)
                hits += len(found.rows)
        self._scanned = scanned
        return scanned

    def _find(self, part: Part) -> _Found:
        rows = self._wanted.rows(columns := part.open())
        if self._order in ("corpus", "random") or not len(rows):
            return _Found(rows, np.zeros(0))
        coded = columns.coded(FIELDS["confidence"])
        confidence = np.array(coded.vocabulary.values, float)[coded.codes[rows]]
        return _Found(rows, -confidence if self._order == "surest" else confidence)

    def _read(self, part: Part, rows: Ints | None = None) -> Iterable[_Hit]:
        """Some hits of a part, or all of them."""
        columns = part.open()
        rows = self._wanted.rows(columns) if rows is None else rows
        if not len(rows):
            return ()
        names, own = self._kind.__struct_fields__, self._store.user_columns
        stored = {name: FIELDS[name] for name in names if name in FIELDS}
        columns.load(stored.values())
        cells: dict[str, Iterable[Any]] = {name: columns.cells(field, rows) for name, field in stored.items()}
        user_cells = zip(*(columns.cells(("columns", name), rows) for name in own), strict=True)
        cells["columns"] = map(dict, map(zip, repeat(own), user_cells if own else repeat(())))
        return map(self._kind, *map(cells.__getitem__, names))

    def table(self, language: str | None = None) -> Rows:
        role, deep_case = (cache(partial(name, language=language)) for name in (role_name, deep_case_name))
        rows = (
            (
                *map(repeated, hit.columns.values()),
                *(hit.source, hit.row, hit.left, hit.particle, hit.right),
                *(role(hit.role), deep_case(hit.deep_case), hit.confidence),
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
