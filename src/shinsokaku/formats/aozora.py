"""Aozora Bunko texts, without their ruby, notes, legend and footer."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from shinsokaku.formats.passages import Passage
from shinsokaku.syntax.sentences import split

SIGNS = re.compile(r"［＃|記号について】|青空文庫作成ファイル")
"""Text with one of these is Aozora's."""

_RULE = re.compile(r"-{5,}\s*\Z")
_LEGEND = re.compile(r"【.*記号|《》|［＃］|｜：")
_FOOTER = re.compile(r"\s*(?:底本(?:・初出)?[：:]|［＃本文終わり］)")
_LAST_WORDS = "このファイルは、インターネットの図書館"
_LONGEST_TITLE = 15
"""The lines that may stand above the legend."""
_LONGEST_FOOTER = 300
_MARKUP = re.compile(r"(※?［＃|[［］《》｜])")
_JIS_CODE = re.compile(r"(?<![0-9-])([12])-([0-9]{1,2})-([0-9]{1,2})(?![0-9-])")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,5})")
_GETA = "〓"
"""The printer's mark for a character that is not at hand."""


def read(lines: Iterable[str], each_line: bool = False) -> Iterator[Passage]:
    offset = 0
    for line in map(without_markup, _body(lines)):
        for start, text in split(line.rstrip("\r\n"), each_line):
            yield Passage(offset + start, text)
        offset += len(line)


def without_markup(line: str) -> str:
    """A line less its ruby and notes, with each gaiji note turned into its character.

    >>> without_markup("｜停車場《ていしゃば》に※［＃「てへん＋劣」、第3水準1-84-77］［＃「挘」に傍点］る。")
    '停車場に挘る。'
    """
    kept: list[str] = []
    notes: list[int] = []  # where each open bracket of a note stands in `kept`
    ruby = None
    for part in _MARKUP.split(line):
        if part.endswith("［＃") or (notes and part == "［"):
            notes.append(len(kept))
        elif notes and part == "］":
            opener, *note = kept[(start := notes.pop()) :]
            kept[start:] = [_gaiji("".join(note))] if opener[0] == "※" else []
            continue
        elif not notes and part == "《":
            ruby = len(kept)
        elif not notes and part == "》" and ruby is not None:
            del kept[ruby:]
            ruby = None
            continue
        if part != "｜":
            kept.append(part)
    return "".join(kept)


def _gaiji(note: str) -> str:
    codes = note.rpartition("」")[2]  # the quoted description may name the codes of parts
    if unicode := _UNICODE.search(codes):
        character = chr(int(unicode[1], 16))
        return character if not "\ud800" <= character <= "\udfff" else _GETA
    if jis := _JIS_CODE.search(codes):
        plane, row, cell = map(int, jis.groups())
        try:
            return (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode("euc_jis_2004")
        except ValueError:
            pass
    return _GETA


def _body(lines: Iterable[str]) -> Iterator[str]:
    """The lines between legend and footer. Another work may follow a footer."""
    pairs = pairwise(chain(lines, [""]))
    head = list(islice(pairs, _LONGEST_TITLE))
    title = next((index for index, pair in enumerate(head) if _opens_legend(*pair)), 0)
    skipped: list[str] = []
    in_legend = False
    for line, following in chain(head[title:], pairs):
        if _RULE.match(line) if in_legend else skipped and line.startswith(_LAST_WORDS):
            skipped, in_legend = [], False
        elif not in_legend and _opens_legend(line, following):
            skipped, in_legend = [line], True
        elif len(skipped) > _LONGEST_FOOTER:  # it was text after all
            yield from (*skipped, line)
            skipped, in_legend = [], False
        elif skipped or _FOOTER.match(line):
            skipped.append(line)
        else:
            yield line


def _opens_legend(line: str, following: str) -> bool:
    return bool(_RULE.match(line) and _LEGEND.match(following))
