"""Which arguments a query is about."""

import fnmatch
import math
import operator
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

import numpy as np

from shinsokaku.arrays import Ints
from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text, is_blank, plain_name
from shinsokaku.queries.coded import Test, Words
from shinsokaku.queries.parts import FIELDS, Columns, Field
from shinsokaku.queries.store import Store, in_parallel
from shinsokaku.roles import DEEP_CASES, ROLES, checked_marker
from shinsokaku.syntax.windows import plain_form

Values = str | Iterable[str] | None
_Test = Callable[[Any], Any]

_COMPARISON = re.compile(r"(.+?)\s*(!=|<=|>=|=|<|>)\s*(.*)", re.DOTALL)
_DAY = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?)(?:t?00:00:00)?")
_NARROW_SIGNS = str.maketrans("＝！＜＞", "=!<>")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_STORED_NAMES = {
    FIELDS["role"]: {
        plain_name(name): label.role
        for label in ROLES
        for name in (label.role, label.japanese, label.code)
        if name and label.role
    },
    FIELDS["deep_case"]: {
        name: japanese for japanese, english in DEEP_CASES.items() for name in (japanese, english)
    },
}


class Conditions(TypedDict, total=False):
    """An argument must meet all of these. Of several values for one of them, it must have any."""

    particle: Values
    role: Values
    """In English or Japanese, or as a code."""
    deep_case: Values
    predicate: Values
    """A dictionary form. Here and in `head`, * stands for any characters."""
    head: Values
    attribute: Values
    """A whole attribute, or consecutive levels of one."""
    min_confidence: float | None
    max_confidence: float | None
    where: Values | Mapping[str, Any]
    """Comparisons of any column, as "genre=news" or "year>=2000"; or a mapping from columns to values."""


class Filter:
    def __init__(self, store: Store, conditions: Conditions) -> None:
        if unknown := conditions.keys() - Conditions.__annotations__.keys():
            raise TypeError(f"there is no condition {min(unknown)!r}; for a column of your own, use `where`")
        self._store = store
        self._tests: list[tuple[Field, Test]] = []
        given: Mapping[str, Any] = conditions
        for name in ("predicate", "head", "attribute", "particle", "role", "deep_case"):
            if values := _listed(given.get(name)):
                self._tests.append((FIELDS[name], self._any_of(FIELDS[name], values)))
        for name, sign in (("min_confidence", ">="), ("max_confidence", "<=")):
            if (bound := given.get(name)) is not None:
                if not 0 <= bound <= 1:
                    raise InputError(f"a confidence must be from 0 to 1, not {bound}")
                self._tests.append((FIELDS["confidence"], _ordered(sign, str(bound))))
        equal: dict[Field, list[str]] = defaultdict(list)
        for name, sign, value in _comparisons(given.get("where")):
            _, field = store.field(name)
            if sign == "=":
                equal[field] += dict.fromkeys(
                    [value, value.removeprefix("=").strip() or value]
                )  # genre==news
            elif sign == "!=":
                self._tests.append((field, _negated(self._any_of(field, [value]))))
            else:
                self._tests.append((field, _ordered(sign, value)))
        self._tests += ((field, self._any_of(field, values)) for field, values in equal.items())

    def rows(self, columns: Columns) -> Ints:
        """The arguments of a part that pass. Once none is left, no further column is read."""
        if not self._tests:
            return np.arange(columns.bounds()[-1])
        passing: Any = True
        for field, test in self._tests:
            passing = passing & columns.coded(field).where(test)
            if not passing.any():
                break
        return np.flatnonzero(passing)

    def _any_of(self, field: Field, values: list[str]) -> Test:
        if field in _STORED_NAMES:
            names = {name for value in values for name in self._spellings(field, value)}
            return lambda cell: cell is not None and plain_name(cell) in names
        if field == FIELDS["particle"]:
            particles = {checked_marker(plain_form(value)) for value in values}
            return lambda cell: cell is not None and plain_form(cell) in particles
        if field == FIELDS["attribute"]:
            levels = [f"/{plain_name(value).strip('/')}/" for value in values]
            return lambda cell: cell is not None and any(part in f"/{plain_name(cell)}/" for part in levels)
        if field in (FIELDS["predicate"], FIELDS["head"]):
            words = [form for value in values for form in (value, unicodedata.normalize("NFKC", value))]
            return _matching(words) if "*" in "".join(words) else Words(words)
        texts, numbers = set(map(_comparable, values)), set(map(number_in, values)) - {None}
        matches = _matching(texts)

        def test(cell: Any) -> bool:
            if type(cell) in (int, float) and cell in numbers:
                return True
            return bool(matches(_comparable(cell)))

        return test

    def _spellings(self, field: Field, name: str) -> set[str]:
        """A label as typed and as stored. One that is not ours must be a class of the corpus's own model."""
        ours, plain = _STORED_NAMES[field], plain_name(name)
        if plain in ours:
            return {plain, ours[plain]}
        found = in_parallel(lambda part: part.open().coded(field).vocabulary.values, self._store.parts)
        present = {value for values in found for value in values if value}
        if plain not in map(plain_name, present):
            choices = ", ".join(dict.fromkeys([*sorted(present), *ours.values()]))
            raise InputError(f"{name!r} is no {field[-1].replace('_', ' ')}; use one of: {choices}")
        return {plain}


def number_in(cell: Any) -> float | None:
    """A cell's number, even where a CSV file has made it text."""
    try:
        number = float(cell)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _comparable(cell: Any) -> str:
    """A cell whatever its case, width and spaces, and a date however it is written.

    >>> _comparable("2020/1/2") == _comparable("2020-01-02T00:00:00")
    True
    """
    text = plain_name(cell_text(cell))
    return _padded(day[1]) if (day := _DAY.fullmatch(text)) else text


def _listed(values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [cell_text(value).strip() for value in (values if several else [values]) if not is_blank(value)]


def _comparisons(where: Values | Mapping[str, Any]) -> Iterable[tuple[str, str, str]]:
    if isinstance(where, Mapping):
        yield from ((name, "=", value) for name, values in where.items() for value in _listed(values) or [""])
        return
    for text in _listed(where):
        if not (parts := _COMPARISON.fullmatch(text.translate(_NARROW_SIGNS))):
            raise InputError(f"{text!r} is no comparison; write one such as genre=news or year>=2000")
        yield text[: parts.end(1)], parts[2], text[parts.start(3) :]


def _matching(patterns: Iterable[str]) -> _Test:
    """Whole words, in which * stands for any characters."""
    matches = re.compile(
        "|".join(fnmatch.translate(re.sub(r"[?[]", r"[\g<0>]", one)) for one in patterns)
    ).match
    return lambda cell: cell is not None and matches(cell) is not None


def _negated(test: Test) -> _Test:
    passes = test.index.__contains__ if isinstance(test, Words) else test
    return lambda cell: not passes(cell)


def _padded(date: str) -> str:
    """A date or its beginning as ISO writes it: 2020/4/1 gives 2020-04-01."""
    return re.sub(r"[-/](\d\d?)(?!\d)", lambda part: f"-{part[1]:0>2}", date)


def _ordered(sign: str, bound: str) -> _Test:
    """Numbers are compared as numbers, and all else as text, which puts ISO dates in order."""
    compare, limit, day = _ORDERS[sign], number_in(bound), _padded(bound)

    def test(cell: Any) -> Any:
        if is_blank(cell):
            return False
        if limit is not None and (number := number_in(cell)) is not None:
            return compare(number, limit)
        text = cell_text(cell)
        if re.match(r"\d{4}[-/]", text):  # a date is compared as finely as the bound is written
            return compare(_padded(text)[: len(day)], day)
        return limit is None and compare(text, bound)

    return test
