"""A user's taxonomy, from a table in one of three layouts.

- `word`, `category`, `parent` and perhaps `name`: a row puts a word in a category, a category under a
  parent, or both.
- `word` and `category`, where a category is its path from the root: 固有名詞/地名/都道府県.
- `word` and a column for each level: `level1`, `level2`, …, or those of 分類語彙表 (類, 部門, …).

A word's first row is its first sense, and a category's first parent is its main one.
"""

import graphlib
import os
import re
from collections.abc import Iterator
from itertools import count, pairwise, takewhile

from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.tables import Table, read_table
from shinsokaku.taxonomy.hierarchy import Category, Taxonomy

_WORD = ("word", "lemma", "語", "単語", "見出し本体", "見出し")
_CATEGORY = ("category", "path", "カテゴリ", "意味カテゴリ", "意味属性")
_PARENT = ("parent", "親", "上位カテゴリ")
_BUNRUI_LEVELS = ("類", "部門", "中項目", "分類項目")
_STEP = re.compile("[/／>＞]")

_Statement = tuple[int, str, str, str, str]
"""A row's number, a word, its category, and that category's parent and name. Only the category is needed."""


def read_taxonomy(path: str | os.PathLike[str], encoding: str | None) -> Taxonomy:
    table = read_table(path, [_WORD, (*_CATEGORY, "level1", _BUNRUI_LEVELS[0])], encoding=encoding)
    senses: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    parents: dict[str, dict[str, int]] = {}  # category -> parent -> the row that says so
    for number, word, category, parent, name in _statements(table):
        if not category:
            raise InputError("the category is empty", path, number)
        parents.setdefault(category, {})
        if word:
            senses.setdefault(word, []).append(category)
        if name:
            names.setdefault(category, name)
        if parent:
            parents.setdefault(parent, {})
            parents[category].setdefault(parent, number)
    if not senses:
        raise InputError("puts no word in a category", path)
    try:
        graphlib.TopologicalSorter(parents).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        closing = max(parents[child][parent] for child, parent in pairwise(cycle))
        raise InputError(f"the categories form a cycle: {' → '.join(cycle)}", path, closing) from None
    categories = {key: Category(names.get(key, key), "", tuple(above)) for key, above in parents.items()}
    return Taxonomy.of(senses, categories)


def _statements(table: Table) -> Iterator[_Statement]:
    word, category, parent = table.require(*_WORD), table.find(*_CATEGORY), table.find(*_PARENT)
    name = table.find("name", "名称", "カテゴリ名")
    numbered = takewhile(bool, (table.find(f"level{depth}") for depth in count(1)))
    levels = [*numbered, *map(table.find, _BUNRUI_LEVELS)]
    for number, row in table:
        cells: dict[str | None, str] = {
            column: " ".join(cell_text(cell).split()) for column, cell in row.items()
        }
        cells[None] = ""
        if category and parent:
            yield number, cells[word], cells[category], cells[parent], cells[name]
            continue
        written = _STEP.split(cells[category]) if category else [cells[level] for level in levels]
        here = ""
        for step in filter(None, map(str.strip, written)):
            above, here = here, f"{here}/{step}" if here else step
            yield number, "", here, above, step
        yield number, cells[word], here, "", ""
