"""Concordances exported from Chunagon: a key word between its two contexts."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from shinsokaku.formats.cells import SAMPLE_ROWS, cell_text
from shinsokaku.formats.passages import Passage
from shinsokaku.formats.tables import Table
from shinsokaku.results import Argument, Sentence
from shinsokaku.roles import PARTICLES
from shinsokaku.syntax.sentences import split

COLUMNS = ("前文脈", "キー", "後文脈")
SIGNS = re.compile(r'\A(?:.*\n){0,10}?(?:.*\t)?"?前文脈"?\t')

_WORD_SEPARATORS = "|/,"
_SENTENCE_SEPARATOR = "#"
_LONGEST_MEAN_WORD = 6
"""A character that parts words comes at least this often. A rarer one is part of the text."""


def read(table: Table) -> Iterator[Passage]:
    """For each row, the sentence around its key."""
    columns = [table.require(name) for name in COLUMNS]
    rows = ((cells, [cell_text(cells[column]) for column in columns]) for _, cells in table)
    head = list(islice(rows, SAMPLE_ROWS))
    contexts = "".join(before + after for _, (before, _, after) in head)
    separator = max(_WORD_SEPARATORS, key=contexts.count)
    if separator != "|" and contexts.count(separator) * _LONGEST_MEAN_WORD < len(contexts):
        separator = ""
    for row, (cells, parts) in enumerate(chain(head, rows), 1):
        before, key, after = (part.replace(separator, "") for part in parts)
        earlier, _, before = before.rpartition(_SENTENCE_SEPARATOR)
        key = key.strip(_SENTENCE_SEPARATOR) or key
        sentences = split(before + key + after.partition(_SENTENCE_SEPARATOR)[0]) or [(0, "")]
        start, text = next((pair for pair in reversed(sentences) if pair[0] <= len(before)), sentences[0])
        key_start = len(before) - start
        start += len(earlier.replace(_SENTENCE_SEPARATOR, ""))
        yield Passage(start, text, row=row, cells=cells, key=(key_start, key_start + len(key)))


def arguments_at(sentence: Sentence, start: int, end: int) -> tuple[Argument, ...]:
    """The arguments that a key stands for: the one that it marks or heads, or all of its predicate's."""
    is_particle = sentence.text[start:end] in PARTICLES

    def is_meant(argument: Argument) -> bool:
        first = argument.particle_start
        if not is_particle:
            first = max(sentence.text.rfind(argument.head, argument.start, first), argument.start)
            if argument.predicate and argument.predicate.start < end and start < argument.predicate.end:
                return True
        return first < end and start < argument.end

    return tuple(filter(is_meant, sentence.arguments))
