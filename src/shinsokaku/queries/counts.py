"""How often each role occurs in each group of arguments, and whether the groups differ."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text, distinct, is_blank
from shinsokaku.formats.names import PathLike
from shinsokaku.formats.terminal import aligned
from shinsokaku.queries.coded import tally
from shinsokaku.queries.conditions import Filter, number_in
from shinsokaku.queries.parts import Part
from shinsokaku.queries.store import Store, in_parallel
from shinsokaku.queries.tabular import Rows, Tabular
from shinsokaku.roles import deep_case_name, role_name

Z = 1.959964
"""The normal deviate of a 95% interval."""
MOST_CELLS = 1_000_000


class Cell(Struct, frozen=True):
    """One value in one group. `low` and `high` bound its share of the group: Wilson's 95% interval."""

    group: Any
    value: Any
    count: int
    total: int
    share: float
    low: float
    high: float
    expected: float | None
    residual: float | None
    """Haberman's adjusted residual. Beyond ±1.96, the count is unusual at the 5% level."""


class ChiSquare(Struct, frozen=True):
    """Pearson's test of independence, with no continuity correction."""

    chi_square: float
    df: int
    p: float
    cramers_v: float
    sparse: bool
    """Whether the p-value is unreliable by Cochran's rule: an expected count under 1, or a fifth under 5."""


class Counts(Struct, Tabular, frozen=True):
    """The values of one column, `of`, in the groups of another, `by`. `cells` goes group by group."""

    of: str
    by: str | None
    groups: list[Any]
    values: list[Any]
    cells: list[Cell]
    test: ChiSquare | None
    unlabelled: int
    """Arguments left out for having no value."""
    other_groups: int
    """Groups left out for being smaller than the `top` largest."""

    def name(self, value: Any, language: str | None) -> Any:
        return _named(self.of, value, language)

    def group_name(self, group: Any, language: str | None) -> str:
        if self.by is None:
            return "全体" if language == "ja" else "all"
        name = cell_text(_named(self.by, group, language)).removesuffix("T00:00:00")  # a spreadsheet's date
        return name or ("（空欄）" if language == "ja" else "(blank)")

    def table(self, language: str | None = None) -> Rows:
        header = [self.of, "count", "total", "share", "low", "high"]
        rows: list[tuple[Any, ...]] = [
            (self.name(cell.value, language), cell.count, cell.total, cell.share, cell.low, cell.high)
            for cell in self.cells
        ]
        if self.by is None:
            return distinct(header), rows
        test = self.test
        whole = (test.chi_square, test.df, test.p, test.cramers_v) if test else (None,) * 4
        return distinct([self.by, *header, "expected", "residual", "chi_square", "df", "p", "cramers_v"]), (
            (_named(self.by, cell.group, language), *row, cell.expected, cell.residual, *whole)
            for cell, row in zip(self.cells, rows, strict=True)
        )

    def lines(self, language: str | None = None) -> Iterator[str]:
        rows = [
            (
                *(self.group_name(cell.group, language), self.name(cell.value, language), cell.count),
                *(f"{cell.share:6.1%}", f"{cell.low:6.1%} – {cell.high:6.1%}", _starred(cell.residual)),
            )
            for cell in self.cells
        ]
        header = (self.by, self.of, "count", " share", "  95% interval", "residual" if self.test else "")
        yield from aligned(row[self.by is None :] for row in [header, *rows])
        if self.test:
            yield ""
            yield self.summary()
            yield "* more (+) or fewer (-) than expected at the 5% level; ** at the 1% level"
            if self.test.sparse:
                yield "Some expected counts are small, so p is only approximate."
        if self.unlabelled:
            yield f"Left out for having no {self.of}: {self.unlabelled:,}"
        if self.other_groups:
            yield f"Smaller groups left out: {self.other_groups:,}"

    def summary(self) -> str:
        size = f"N = {sum(cell.count for cell in self.cells):,}"
        if not (test := self.test):
            return size
        p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
        return (
            f"chi-square({test.df}, {size}) = {test.chi_square:,.1f}, {p}, Cramér's V = {test.cramers_v:.2f}"
        )

    def chart(self, path: PathLike, kind: str = "bars", language: str | None = None, title: str = "") -> None:
        """Draw `bars` or a `heatmap` as PNG, SVG or PDF. Needs the extra `charts`."""
        from shinsokaku.queries.plots import draw

        draw(self, path, kind, language, title)


def count(store: Store, wanted: Filter, of: str, by: str | None, top: int | None) -> Counts:
    if top is not None and top < 1:
        raise InputError(f"the number of groups must be 1 or more, not {top}")
    # The roles are ours, even in a table that came with a column of that name.
    of, value_field = store.field(of) if of not in ("role", "deep_case") else (of, ("arguments", of))
    by, group_field = (None, None) if by is None else store.field(by)

    def count_part(part: Part) -> Counter[tuple[Any, ...]]:
        rows = wanted.rows(columns := part.open())
        fields = filter(None, [value_field, group_field])
        return tally(list(map(columns.coded, fields)), rows) if len(rows) else Counter()

    pairs: Counter[tuple[Any, ...]] = Counter()
    for found in in_parallel(count_part, store.parts):
        pairs.update(found)
    table: dict[Any, Counter[Any]] = {}
    unlabelled = 0
    for (value, *group), number in pairs.items():
        if is_blank(value):
            unlabelled += number
        else:
            table.setdefault(_group(group[0]) if group else None, Counter())[value] += number
    groups = sorted(table, key=lambda group: (-table[group].total(), cell_text(group)))[:top]
    if all(group is None or number_in(cell_text(group)[:4]) is not None for group in groups):  # years, dates
        groups.sort(key=lambda group: (group is None, number_in(group) or 0, cell_text(group)))
    totals: Counter[Any] = Counter()
    for group in groups:
        totals.update(table[group])
    values = sorted(totals, key=lambda value: (-totals[value], cell_text(value)))
    if len(groups) * len(values) > MOST_CELLS:
        size = f"{len(groups):,} groups by {len(values):,} values"
        raise InputError(
            f"{size} is past the limit of {MOST_CELLS:,} cells; keep the largest groups with --top"
        )
    observed = np.array([[table[group][value] for value in values] for group in groups])
    cells, test = _measure(observed, groups, values) if groups else ([], None)
    return Counts(of, by, groups, values, cells, test, unlabelled, len(table) - len(groups))


def chi_square_tail(statistic: float, df: int) -> float:
    """P(χ² ≥ statistic): the finite series 26.4.4 (odd df) and 26.4.5 (even) of Abramowitz and Stegun."""
    if statistic <= 0:
        return 1.0
    half = statistic / 2
    powers = (df % 2 / 2 + step for step in range(df // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(math.fsum(terms) + df % 2 * math.erfc(math.sqrt(half)), 1.0)


def _measure(observed: Any, groups: list[Any], values: list[Any]) -> tuple[list[Cell], ChiSquare | None]:
    # Arrays are [groups, values].
    n, column, whole = observed.sum(1, keepdims=True), observed.sum(0, keepdims=True), observed.sum()
    share = observed / n
    centre, spread = share + Z**2 / (2 * n), Z * np.sqrt((share * (1 - share) + Z**2 / (4 * n)) / n)
    low, high = (np.clip((centre + sign * spread) / (1 + Z**2 / n), 0, 1) for sign in (-1, 1))
    measures = [observed, np.broadcast_to(n, observed.shape), share.round(6), low.round(6), high.round(6)]
    test = None
    if min(observed.shape) > 1:
        expected = n * (column / whole)
        residual = (observed - expected) / np.sqrt(expected * (1 - n / whole) * (1 - column / whole))
        statistic, df = (
            float(((observed - expected) ** 2 / expected).sum()),
            (len(groups) - 1) * (len(values) - 1),
        )
        v = math.sqrt(statistic / whole / (min(observed.shape) - 1))
        sparse = bool(expected.min() < 1 or (expected < 5).mean() > 0.2)
        test = ChiSquare(round(statistic, 4), df, chi_square_tail(statistic, df), round(v, 4), sparse)
        measures += [expected.round(4), residual.round(4)]
    else:
        measures += [np.full(observed.shape, None)] * 2
    labels = [group for group in groups for _ in values], values * len(groups)
    return list(map(Cell, *labels, *(measure.ravel().tolist() for measure in measures))), test


def _group(cell: Any) -> Any:
    """Stray spaces around a cell make no group of their own."""
    return cell.strip() or None if isinstance(cell, str) else cell


def _named(column: str, value: Any, language: str | None) -> Any:
    if column in ("role", "runner_up"):
        return role_name(value, language)
    return deep_case_name(value, language) if column == "deep_case" else value


def _starred(residual: float | None) -> str:
    return (
        ""
        if residual is None
        else f"{residual:+6.1f} {'*' * ((abs(residual) > Z) + (abs(residual) > 2.575829))}"
    )
