"""Word types: what the dictionary says of a word, and the grammatical classes that we derive from it."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shinsokaku.arrays import Ints


class Word(NamedTuple):
    lemma: str
    """The dictionary form in the text's own spelling: つく."""
    normalised: str
    """Sudachi's normalised form, shared by variant spellings: 為る for する."""
    pos: tuple[str, ...]
    """Four UniDic levels of part of speech, then the conjugation type and form."""


BOUNDARY = Word("", "", ("境界", "*", "*", "*", "*", "*"))
"""Stands for what lies beyond either end of a sentence. Always row 0 of a lexicon."""


RARE_KANJI = re.compile("[\U00020000-\U0003ffff]")
"""Sudachi takes these for symbols, and cuts their words after them: the 𠮷 of 𠮷田."""


class Is:
    """Classes of words, as bits."""

    CONTENT = 1 << 0
    FUNCTION = 1 << 1  # particles and auxiliaries
    PUNCTUATION = 1 << 2
    PREFIX = 1 << 3
    SUFFIX = 1 << 4
    VERB = 1 << 5
    ADJECTIVE = 1 << 6
    ADJECTIVAL_NOUN = 1 << 7
    VERBAL_NOUN = 1 << 8  # takes する
    LIGHT_VERB = 1 << 9  # する and its potential and honorific forms
    DEPENDENT = 1 << 10  # a verb or adjective that can serve as an auxiliary
    AUXILIARY = 1 << 11
    COPULA = 1 << 12
    PASSIVE = 1 << 13
    CAUSATIVE = 1 << 14
    PARTICLE = 1 << 15
    CASE_PARTICLE = 1 << 16
    TOPIC = 1 << 17  # は and も
    CONJUNCTIVE = 1 << 18  # a particle that ends a clause
    TE = 1 << 19
    GENITIVE = 1 << 20
    NOMINALISER = 1 << 21
    COMMA = 1 << 22
    OPENING = 1 << 23
    CLOSING = 1 << 24
    CONTINUATIVE = 1 << 25  # 連用形
    HONORIFIC = 1 << 26  # お, ご, and verbs that only add politeness to another
    FOCUS = 1 << 27  # だけ, など, さえ, こそ
    SAYING = 1 << 28  # the いう of という
    FRAGMENT = 1 << 29  # ends in a rare kanji, so its word may go on
    FINAL = 1 << 30  # a sentence-final particle, or a form that can end a sentence
    ASKING = 1 << 31  # a question mark or か
    INFLECTING = VERB | ADJECTIVE


_BY_POS = {
    ("動詞",): Is.VERB,
    ("形容詞",): Is.ADJECTIVE,
    ("形状詞", "一般"): Is.ADJECTIVAL_NOUN,
    ("形状詞", "タリ"): Is.ADJECTIVAL_NOUN,
    ("形状詞", "助動詞語幹"): Is.FUNCTION | Is.AUXILIARY,
    ("名詞", "助動詞語幹"): Is.FUNCTION | Is.AUXILIARY,
    ("接頭辞",): Is.PREFIX,
    ("接尾辞",): Is.SUFFIX,
    ("接尾辞", "動詞的"): Is.VERB,
    ("接尾辞", "形容詞的"): Is.ADJECTIVE,
    ("接尾辞", "形状詞的"): Is.ADJECTIVAL_NOUN,
    ("助動詞",): Is.FUNCTION | Is.AUXILIARY,
    ("助詞",): Is.FUNCTION | Is.PARTICLE,
    ("助詞", "格助詞"): Is.CASE_PARTICLE,
    ("助詞", "接続助詞"): Is.CONJUNCTIVE,
    ("助詞", "準体助詞"): Is.NOMINALISER,
    ("助詞", "副助詞"): Is.FOCUS,
    ("助詞", "係助詞"): Is.FOCUS,
    ("助詞", "終助詞"): Is.FINAL,
    ("補助記号",): Is.PUNCTUATION,
    ("補助記号", "読点"): Is.COMMA,
    ("補助記号", "括弧開"): Is.OPENING,
    ("補助記号", "括弧閉"): Is.CLOSING,
    ("空白",): Is.PUNCTUATION,
    ("境界",): Is.PUNCTUATION,
}
_BY_WORD = {
    **dict.fromkeys([("動詞", "為る"), ("動詞", "出来る")], Is.LIGHT_VERB),
    **{
        ("動詞", verb): Is.LIGHT_VERB | Is.HONORIFIC
        for verb in ("致す", "為さる", "下さる", "頂く", "頂ける")
    },
    ("動詞", "申し上げる"): Is.HONORIFIC,
    ("接頭辞", "御"): Is.HONORIFIC,
    ("動詞", "言う"): Is.SAYING,
    **dict.fromkeys([("助動詞", "だ"), ("助動詞", "です")], Is.COPULA),
    **dict.fromkeys([("助動詞", "れる"), ("助動詞", "られる")], Is.PASSIVE),
    **dict.fromkeys([("助動詞", "せる"), ("助動詞", "させる"), ("助動詞", "しめる")], Is.CAUSATIVE),
    **dict.fromkeys([("助詞", "か"), ("補助記号", "?")], Is.ASKING),
    **dict.fromkeys([("助詞", "は"), ("助詞", "も")], Is.TOPIC),
}


def _classes(word: Word) -> int:
    bits = _classes_of_pos(word.pos) | _BY_WORD.get((word.pos[0], word.normalised), 0)
    if RARE_KANJI.match(word.lemma[-1:]):
        return bits | Is.FRAGMENT
    if bits & Is.CONJUNCTIVE and word.normalised in ("て", "で"):
        return bits | Is.TE
    if bits & Is.CASE_PARTICLE and word.normalised == "の":
        return bits & ~Is.CASE_PARTICLE | Is.GENITIVE
    return bits


@functools.cache
def _classes_of_pos(pos: tuple[str, ...]) -> int:
    bits = _BY_POS.get(pos[:1], 0) | _BY_POS.get(pos[:2], 0)
    bits |= Is.DEPENDENT if pos[1] == "非自立可能" else 0
    bits |= Is.VERBAL_NOUN if pos[2].startswith("サ変") else 0
    bits |= Is.CONTINUATIVE if pos[5].startswith("連用形") else 0
    bits |= Is.FINAL if pos[5].startswith(("終止形", "命令形", "意志推量形")) else 0
    return bits if bits & (Is.FUNCTION | Is.PUNCTUATION | Is.PREFIX) else bits | Is.CONTENT


def classes_of(words: Sequence[Word]) -> Ints:
    return np.fromiter(map(_classes, words), np.int64, len(words))


class Lexicon:
    """The word types met so far. Whatever depends on the type alone is computed once, with `table`."""

    def __init__(self) -> None:
        self.words = [BOUNDARY]
        self._rows = {BOUNDARY: 0}
        self._tables: dict[object, tuple[NDArray[Any], int]] = {}

    def row(self, word: Word) -> int:
        row = self._rows.setdefault(word, len(self.words))
        if row == len(self.words):
            self.words.append(word)
        return row

    def table_bytes(self) -> int:
        return sum(table[:filled].nbytes for table, filled in self._tables.values())

    def table(self, describe: Callable[[Sequence[Word]], NDArray[Any]]) -> NDArray[Any]:
        """An array whose row i is what `describe` says of word i. It is called on new words only."""
        if describe not in self._tables:
            self._tables[describe] = describe(self.words), len(self.words)
        table, filled = self._tables[describe]
        size = len(self.words)
        if filled < size:
            if len(table) < size:
                grown = np.empty((2 * size, *table.shape[1:]), table.dtype)
                grown[:filled] = table[:filled]
                table = grown
            table[filled:size] = describe(self.words[filled:])
            self._tables[describe] = table, size
        return table[:size]
