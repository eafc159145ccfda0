"""Dictionary entries in the notation of Nakaiwa and Seki's Figure 1, read and written."""

import os
import re
import unicodedata
from collections.abc import Collection
from itertools import count

from msgspec import Struct

from shinsokaku.errors import InputError

SLOT_OF_PARTICLE = {
    "が": 1,
    "は": 1,
    "を": 2,
    "に": 3,
    "から": 4,
    "より": 4,
    "へ": 5,
    "まで": 5,
    "と": 6,
    "で": 7,
}
OTHER_SLOT = 8
"""Slots of any other particle, and second slots of one particle, are numbered from here."""
LONGEST_ENTRY = 1000

# One character for one, so that an offset in the narrowed text is an offset in the user's.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: " ", 0x3008: "<", 0x3009: ">"}
_SIMPLE = "|".join([*SLOT_OF_PARTICLE, "も", "の"])
_COMPOUND = "について|によって|にとって|において|に対して|に関して|として|にて"
_KNOWN = f"(?:{_COMPOUND}|{_SIMPLE})(?:[はものとに])?"
_ENDS = r"(?=\s+\S|[Nn]\d)"
_PARTICLES = re.compile(rf"(?:{_KNOWN}\s*[/・|]\s*)*(?:{_KNOWN}{_ENDS}|{_SIMPLE})")
_ANY_PARTICLES = re.compile(
    rf"(?:{_KNOWN}\s*[/・|]\s*)*(?:(?:{_KNOWN}|[ぁ-ん]+){_ENDS}|{_COMPOUND}|{_SIMPLE})"
)
_LABEL = re.compile(r"(?<![A-Za-z])[Nn](\d+) *")
_BRACKET = re.compile(r"\(([^()]*)\) *")
_ARROW = re.compile("=+>|->|⇒|→")
_ATTRIBUTES = re.compile(r"(?:<[^<>]*>\s*)+$")
_STRAY = re.compile(r"[()<>=|\x00-\x08\ud800-\udfff]")
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿ｦ-ﾟ]")


class Slot(Struct, frozen=True):
    """`N2(文化 人間活動)を`. The fillers are categories or example nouns; the particles are alternatives."""

    number: int
    fillers: tuple[str, ...]
    particles: tuple[str, ...]

    def __str__(self) -> str:
        bracket = f"({' '.join(self.fillers)})" if self.fillers else ""
        return f"N{self.number}{bracket}{'/'.join(self.particles)}"


class Entry(Struct, frozen=True):
    """A Japanese pattern, perhaps with an English one and attributes. `str` gives the patterns alone."""

    slots: tuple[Slot, ...]
    predicate: str
    """With the fixed words of an idiom: 背が高い."""
    english: str = ""
    attributes: tuple[str, ...] = ()

    def __str__(self) -> str:
        japanese = " ".join([*map(str, self.slots), self.predicate])
        return f"{japanese} => {self.english}" if self.english else japanese

    def line(self) -> str:
        """The patterns, then each attribute in angle brackets."""
        return " ".join([str(self), *(f"<{attribute}>" for attribute in self.attributes)])


class NotationError(InputError):
    """A malformed entry. It prints as the message, the entry, and a caret under the fault."""

    def __init__(
        self,
        message: str,
        source: str | os.PathLike[str] | None = None,
        line: int | None = None,
        text: str = "",
        offset: int = 0,
    ) -> None:
        super().__init__(message, source, line)
        self.text, self.offset = text, offset

    def __str__(self) -> str:
        shown = "".join(
            character if character.isprintable() else "  "[: _width(character)] for character in self.text
        )
        return f"{super().__str__()}\n  {shown}\n  {' ' * sum(map(_width, shown[: self.offset]))}^"


def slot_number(particle: str, taken: Collection[int]) -> int:
    """The number of a new slot beside those already taken."""
    number = SLOT_OF_PARTICLE.get(particle)
    if number is None or number in taken:
        return next(free for free in count(OTHER_SLOT) if free not in taken)
    return number


def plain_attribute(attribute: str) -> str:
    """An attribute's name without regard to width or spaces."""
    return "".join(unicodedata.normalize("NFKC", attribute).split())


def parse_entry(text: str) -> Entry:
    """Read one entry, or raise `NotationError`.

    >>> str(parse_entry("Ｎ１（主体）がＮ２（文化、人間活動）を暗記する。＝＞ N1 learn N2 by heart"))
    'N1(主体)が N2(文化 人間活動)を 暗記する => N1 learn N2 by heart'
    """
    if len(text) > LONGEST_ENTRY:
        raise _fault(f"an entry may have at most {LONGEST_ENTRY:,} characters", text[:60], 60)
    narrow = text.translate(_NARROW)
    tail = _ATTRIBUTES.search(narrow)
    end = tail.start() if tail else len(text)
    names = (text[end:][slice(*name.span(1))].strip() for name in re.finditer("<([^<>]*)>", narrow[end:]))
    arrow = _ARROW.search(narrow, 0, end)
    slots, predicate = _japanese(text, narrow[: arrow.start() if arrow else end].rstrip().rstrip("。."))
    english = narrow[arrow.end() : end] if arrow else ""
    if arrow and (second := _ARROW.search(narrow, arrow.end(), end)):
        raise _fault("a second arrow; write one entry a line", text, second.start())
    if arrow and (unclosed := re.search("[<>]", english)):
        raise _fault("attributes go last, each between < and >", text, arrow.end() + unclosed.start())
    return Entry(slots, predicate, " ".join(english.split()), tuple(dict.fromkeys(filter(None, names))))


def _japanese(text: str, narrow: str) -> tuple[tuple[Slot, ...], str]:
    """The slots, and the words between and after them, which are the predicate."""
    slots: dict[int, Slot] = {}
    words: list[str] = []
    at = len(narrow) - len(narrow.lstrip(" \t・•"))
    while True:
        label = _LABEL.search(narrow, at)
        end = label.start() if label else len(narrow)
        if stray := _STRAY.search(narrow, at, end):
            hint = "a bracket follows a label such as N1" if stray[0] in "()" else "English follows =>"
            raise _fault(f"unexpected {stray[0]!r}; {hint}", text, stray.start())
        last = text[at:end].replace("、", " ").split()
        words += last
        if label is None:
            break
        number = int(label[1])
        if number in slots or not 0 < number < 100:
            problem = "is used twice (is => missing?)" if number in slots else "is not one of N1 to N99"
            raise _fault(f"N{number} {problem}", text, label.start())
        slots[number], at = _slot(text, narrow, number, label.end())
    if not last:
        raise _fault("the predicate is missing", text, len(narrow))
    if not _JAPANESE.search(last[-1]):
        raise _fault("the predicate must be Japanese; English follows =>", text, text.rfind(last[-1], 0, end))
    return tuple(slots.values()), " ".join(words)


def _slot(text: str, narrow: str, number: int, at: int) -> tuple[Slot, int]:
    """The slot whose label ends at `at`, and where the slot ends."""
    fillers: list[str] = []
    if bracket := _BRACKET.match(narrow, at):
        if stray := _STRAY.search(narrow.replace("|", " "), *bracket.span(1)):
            raise _fault(f"unexpected {stray[0]!r} in a bracket", text, stray.start())
        fillers = re.split(r"[\s、,，|]+", text[slice(*bracket.span(1))])
        at = bracket.end()
    elif narrow.startswith("(", at):
        raise _fault("this bracket is not closed", text, at)
    particles = (_ANY_PARTICLES if number >= OTHER_SLOT else _PARTICLES).match(narrow, at)
    if particles is None:
        raise _fault(f"N{number} needs a particle, as in N{number}(人)に", text, at)
    kept = tuple(filler for filler in fillers if filler not in ("", "*", "＊"))
    return Slot(number, kept, tuple(re.split(r"\s*[/・|]\s*", particles[0]))), particles.end()


def _fault(message: str, text: str, offset: int) -> NotationError:
    return NotationError(message, text=text, offset=offset)


def _width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
