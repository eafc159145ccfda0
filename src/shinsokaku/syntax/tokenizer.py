"""SudachiPy, turned into arrays."""

import functools
import json
from collections.abc import Sequence
from importlib import metadata
from typing import Any

import numpy as np
from sudachipy import Dictionary, Morpheme

from shinsokaku.arrays import Ints, bounds_of, owners
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.windows import is_plain, windows
from shinsokaku.syntax.words import RARE_KANJI, Lexicon, Word

_FIELDS = {"surface", "pos", "normalized_form", "dictionary_form", "split_b"}
_CONFIG = {"inputTextPlugin": [{"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"}]}
_FIRST_SHARED_ID = 0x0FFFFFFF
"""Word ids from here up stand for many words: unknown ones, numerals and joined katakana."""
_NOUN = ("名詞", "普通名詞", "一般", "*", "*", "*")
_MOST_WORDS, _MOST_TABLE_BYTES = 100_000, 24 << 20
"""A lexicon is started anew at either size, so that memory does not grow with the input."""


@functools.cache
def _dictionary() -> Any:
    return Dictionary(config=json.dumps(_CONFIG))


def create_sudachi(mode: str, fields: set[str] | None = None) -> Any:
    dictionary = _dictionary()
    create = getattr(dictionary, "tokenizer", None) or dictionary.create  # renamed in SudachiPy 0.7
    return create(mode, fields=fields)


def dictionary_version() -> str:
    return f"SudachiDict-core {metadata.version('sudachidict-core')}"


class Tokenizer:
    """Cuts batches of sentences into tokens. One instance serves one thread at a time."""

    def __init__(self) -> None:
        self._tokenize = create_sudachi("B", _FIELDS).tokenize
        self._buffer = self._tokenize("")
        self._start_lexicon()

    def _start_lexicon(self) -> None:
        self._lexicon = Lexicon()
        self._row_of_id: dict[int, int] = {}

    def __call__(self, sentences: Sequence[str]) -> Tokens:
        if len(self._lexicon.words) > _MOST_WORDS or self._lexicon.table_bytes() > _MOST_TABLE_BYTES:
            self._start_lexicon()
        text = "".join(sentences)
        sentence_bounds = bounds_of(list(map(len, sentences)))
        shown, sentence, origin = _windows(sentences, sentence_bounds)
        word, end, counts = self._cut(shown)

        # Sudachi gives an empty token for each further character that one expands to: … is three full stops.
        window = owners(bounds_of(counts))
        end += bounds_of(list(map(len, shown)))[window]
        start = np.append(0, end)[:-1]
        real = start < end
        lengths = np.bincount(window[real], minlength=len(shown))
        return Tokens(
            text=text,
            sentence_bounds=sentence_bounds,
            lexicon=self._lexicon,
            word=word[real],
            start=origin[start[real]],
            end=origin[end[real] - 1] + 1,
            bounds=bounds_of(lengths[lengths > 0]),
            sentence=sentence[lengths > 0],
        )

    def _cut(self, texts: list[str]) -> tuple[Ints, Ints, list[int]]:
        """The lexicon row and the end offset of every token, and the number of tokens in each text."""
        rows: list[int] = []
        ends: list[int] = []
        counts: list[int] = []
        tokenize, buffer, known_row = self._tokenize, self._buffer, self._row_of_id.get
        for text in texts:
            morphemes = list(tokenize(text, out=buffer))
            rows += [known_row(morpheme.word_id()) or self._row(morpheme) for morpheme in morphemes]
            ends += map(Morpheme.end, morphemes)
            counts.append(len(morphemes))
        return np.fromiter(rows, np.int64, len(rows)), np.fromiter(ends, np.int64, len(ends)), counts

    def _row(self, morpheme: Any) -> int:
        word = Word(morpheme.dictionary_form(), morpheme.normalized_form(), morpheme.part_of_speech())
        if word.pos[0] == "補助記号" and RARE_KANJI.search(word.lemma):
            word = word._replace(pos=_NOUN)
        row = self._lexicon.row(word)
        if (word_id := morpheme.word_id()) < _FIRST_SHARED_ID:
            self._row_of_id[word_id] = row
        return row


def _windows(sentences: Sequence[str], bounds: Ints) -> tuple[list[str], Ints, Ints]:
    """All windows, the sentence of each, and where in the joined sentences their characters come from."""
    shown: list[str] = []
    counts = np.ones(len(sentences), np.int64)
    kept = np.ones(bounds[-1], bool)
    for index, sentence in enumerate(sentences):
        if is_plain(sentence):
            shown.append(sentence)
        else:
            parts, offsets = windows(sentence)
            shown += parts
            counts[index] = len(parts)
            kept[bounds[index] : bounds[index + 1]] = False
            kept[bounds[index] + offsets] = True
    return shown, owners(bounds_of(counts)), np.flatnonzero(kept)
