"""CaboCha's lattice (also J.DepP's) and KNP's table: bunsetsu lines and word lines, up to EOS."""

import re
from collections.abc import Callable, Iterable, Iterator

from shinsokaku.errors import InputError
from shinsokaku.formats.blocks import blocks, checked_tree
from shinsokaku.formats.passages import Passage

CABOCHA_SIGNS = re.compile(r"\A(?:#.*\n|EOS\s+)*\* 0 -?[0-9]+[A-Z].*\n[^\t\n]+\t")
KNP_SIGNS = re.compile(r"\A(?:#.*\n)*\* (?:0 )?-?[0-9]+[DPIA]\b")

_BUNSETSU = re.compile(r"\* (?:[0-9]+ )?(-?[0-9]{1,9})[A-Z]+(?: |\Z)")
_KNP_EXTRA = re.compile(r"\+ (?:[0-9]+ )?-?[0-9]+[A-Z](?: |\Z)|@ (?!@ )|;;")
"""A base phrase, another reading of the last word, or a message."""
_KNP_WORD = re.compile(r"(\\[ ␣]| |[^ ]+) [^ ]* [^ ]* ")


def read_cabocha(lines: Iterable[str]) -> Iterator[Passage]:
    return _read(lines, _cabocha_surface, "CaboCha lattice (cabocha -f1)")


def read_knp(lines: Iterable[str]) -> Iterator[Passage]:
    return _read(lines, _knp_surface, "KNP table (knp -tab)")


def _cabocha_surface(line: str) -> str | None:
    surface, tab, _ = line.partition("\t")
    if line.startswith("#! ") or (line[0] == "#" and not tab):
        return ""
    return surface if tab else None


def _knp_surface(line: str) -> str | None:
    if _KNP_EXTRA.match(line) or (line[0] == "#" and not line.startswith("# # ")):
        return ""
    word = _KNP_WORD.match(line)
    return word and (" " if word[1] in ("\\ ", "\\␣") else word[1])


def _read(lines: Iterable[str], surface_of: Callable[[str], str | None], name: str) -> Iterator[Passage]:
    for first, block in blocks(lines, lambda line, _: line.rstrip() == "EOS"):
        words: list[str] = []
        starts, heads, length = [], [], 0
        for number, line in enumerate(block, first):
            line = line.rstrip("\r\n")
            if bunsetsu := _BUNSETSU.match(line):
                starts.append(length)
                heads.append(int(bunsetsu[1]))
            elif line.strip() not in ("", "EOS") or "\t" in line:
                surface = surface_of(line)
                if surface is None:
                    raise InputError(f"this is no line of a {name}", None, number)
                words.append(surface)
                length += len(surface)
        if length:
            if block[-1].rstrip() != "EOS":
                raise InputError("the file ends before this sentence's EOS", None, first)
            yield Passage(0, "".join(words), tree=checked_tree(starts, heads, first))
