"""The questions that an analysed corpus answers."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from shinsokaku.formats.names import PathLike
from shinsokaku.queries.concordance import Concordance, Doubt, Hit, Order
from shinsokaku.queries.conditions import Conditions, Filter
from shinsokaku.queries.counts import Counts, count
from shinsokaku.queries.profiles import Profile
from shinsokaku.queries.profiling import profile
from shinsokaku.queries.store import Store
from shinsokaku.results import Sentence


class Corpus:
    """Analysed sentences: a Parquet file or folder, a JSON Lines file, or the sentences themselves.

    Parquet is read anew for each query, and the others are held in memory. Safe to share between threads.
    """

    def __init__(self, source: PathLike | Iterable[Sentence]) -> None:
        self._store = Store(source)

    def __len__(self) -> int:
        return sum(part.sentences for part in self._store.parts)

    @property
    def columns(self) -> list[str]:
        """The user's own columns."""
        return self._store.user_columns

    @property
    def files(self) -> list[Path]:
        return self._store.files

    def search(
        self,
        *,
        order: Order = "corpus",
        limit: int | None = None,
        offset: int = 0,
        **conditions: Unpack[Conditions],
    ) -> Concordance[Hit]:
        """The arguments that meet the conditions. The random order is the same every time."""
        return Concordance(self._store, Filter(self._store, conditions), Hit, order, limit, offset)

    def doubts(self, limit: int, offset: int = 0, **conditions: Unpack[Conditions]) -> Concordance[Doubt]:
        """The least sure arguments, with their runners-up and the places of their predicates."""
        return Concordance(self._store, Filter(self._store, conditions), Doubt, "least-sure", limit, offset)

    def stats(
        self,
        by: str | None = None,
        *,
        of: str = "role",
        top: int | None = None,
        **conditions: Unpack[Conditions],
    ) -> Counts:
        """The counts of one column's values in each group of another, or in its `top` largest groups."""
        return count(self._store, Filter(self._store, conditions), of, by, top)

    def profile(self, word: str, *, top: int = 10, **conditions: Unpack[Conditions]) -> Profile:
        """A predicate's or a noun's `top` frames and slots, each slot with its `top` typical words."""
        return profile(self._store, Filter(self._store, conditions), word.strip(), top)
