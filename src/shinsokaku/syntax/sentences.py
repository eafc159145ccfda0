"""Sentence splitting."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"[^\r\n]+")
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


def split(text: str, lines: bool = False) -> list[tuple[int, str]]:
    """The start and text of each sentence, without the white space around it.

    A sentence ends at a line break or, unless `lines`, at a stop outside quotes and brackets.

    >>> split("母に「着いた。帰る」と伝えた。３．５倍だ。")
    [(0, '母に「着いた。帰る」と伝えた。'), (15, '３．５倍だ。')]
    """
    sentences = []
    for line in _LINE.finditer(text):
        start = line.start()
        for end in (line.end(),) if lines else _ends(text, start, line.end()):
            piece = text[start:end].lstrip()
            if piece:
                sentences.append((end - len(piece), piece.rstrip()))
            start = end
    return sentences


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    stops: list[int] = []
    opened: dict[str, list[int]] = {}
    for mark in _MARK.finditer(text, start, end):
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
    yield from stops
    yield end
