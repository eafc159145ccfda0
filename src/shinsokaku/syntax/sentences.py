"""Sentence splitting."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TextIO

from shinsokaku.errors import InputError
from shinsokaku.syntax.wrapping import wraps

_OPENERS = "「『（(【〈《“［"
_CLOSERS = "」』）)】〉》”］"
_OPENER_OF = dict(zip(_CLOSERS, _OPENERS, strict=True)) | {"｣": "｢"}
_DIGIT_OR_LATIN = "0-9０-９A-Za-zＡ-Ｚａ-ｚ"
_MARK = re.compile(
    f"[{_OPENERS}{_CLOSERS}｢｣]"
    # ! and ? end no sentence before a particle (本当?と聞く), nor inside an address or after a Latin name.
    r"|(?P<stop>[。｡][。｡！？!?]*"
    f"|(?:[！？]|(?<![A-Za-z])[!?])[。｡！？!?]*+(?![とっをがにの=])"
    # A point between digits or Latin letters is no full stop, nor is one of a row of points.
    f"|(?<![．.{_DIGIT_OR_LATIN}])[．.](?![．.{_DIGIT_OR_LATIN}])|(?<=[ぁ-ゖ])[．.](?![．.]))"
)
_LONGEST_QUOTATION = 300
"""A quotation of more characters is split into its sentences, like one that is never closed."""
_PIECE = 1 << 13
"""A longer line is read in pieces."""


def split(text: str, lines: bool = False) -> list[tuple[int, str]]:
    """The start and text of each sentence, without the white space around it.

    A sentence ends at a stop outside quotes and brackets, and at a line break that is no hard wrap.
    With `lines` it ends at every line break, and nowhere else.

    >>> split("母に「着いた。帰る」と伝えた。３．５倍だ。")
    [(0, '母に「着いた。帰る」と伝えた。'), (15, '３．５倍だ。')]
    >>> split("お知らせ\\n会場を東京に\\n移した。")
    [(0, 'お知らせ'), (5, '会場を東京に\\n移した。')]
    """
    if "\n" in text or "\r" in text:
        return list(split_stream(io.StringIO(text, newline=""), lines))
    return _sentences(text, 0, (len(text),) if lines else _ends(text))


def split_stream(stream: TextIO, lines: bool = False, longest: float = math.inf) -> Iterator[tuple[int, str]]:
    """As `split`, in bounded memory. A sentence of more than `longest` characters is an error."""
    pieces = iter(partial(stream.readline, _PIECE), "")
    held, offset, number, enough = "", 0, 1, _PIECE
    for piece, runs_on in ((piece, piece[-1] not in "\r\n") for piece in pieces) if lines else wraps(pieces):
        held += piece
        if not runs_on or len(held) >= enough:
            ends = [len(held)] if lines else _ends(held)
            if len(held) > longest and ends[0] > longest:
                raise InputError(
                    f"a sentence is longer than the limit of {longest:,} characters", None, number
                )
            if runs_on:  # a quotation that closes later may yet take back the last stops
                ends = [0, *(end for end in ends if end < len(held) - 2 * _LONGEST_QUOTATION)]
            yield from _sentences(held, offset, ends)
            held, offset = held[ends[-1] :], offset + ends[-1]
            enough = 2 * len(held) + _PIECE
        number += piece[-1] in "\r\n"
    yield from _sentences(held, offset, (len(held),) if lines else _ends(held))


def _sentences(text: str, offset: int, ends: Iterable[int]) -> list[tuple[int, str]]:
    sentences, start = [], 0
    for end in ends:
        if piece := text[start:end].lstrip():
            sentences.append((offset + end - len(piece), piece.rstrip()))
        start = end
    return sentences


def _ends(text: str) -> list[int]:
    stops: list[int] = []
    opened: dict[str, list[int]] = {}
    for mark in _MARK.finditer(text):
        if mark.lastgroup:
            stops.append(mark.end())
        elif mark[0] not in _OPENER_OF:
            opened.setdefault(mark[0], []).append(mark.start())
        else:
            ends_sentence = bool(stops) and stops[-1] == mark.start()
            openings = opened.get(_OPENER_OF[mark[0]])
            if openings and mark.start() - (opening := openings.pop()) <= _LONGEST_QUOTATION:
                while stops and stops[-1] > opening:
                    stops.pop()
            elif ends_sentence:
                stops[-1] = mark.end()
    stops.append(len(text))
    return stops
