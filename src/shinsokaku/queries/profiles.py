"""What a word does in a corpus: as a predicate, its frames and slots; as a noun, the slots that it fills."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from shinsokaku.formats.terminal import aligned, printable
from shinsokaku.queries.tabular import Rows, Tabular
from shinsokaku.roles import role_name


class Frame(Struct, frozen=True):
    """The particles that one use of a predicate takes together."""

    particles: tuple[str, ...]
    voice: str
    count: int
    share: float
    example: str


class Collocate(Struct, frozen=True):
    word: str
    count: int
    log_dice: float


class Slot(Struct, frozen=True):
    """A particle in one role. `words` are a predicate's typical nouns there, or a noun's predicates."""

    particle: str
    role: str | None
    count: int
    share: float
    words: list[Collocate]
    example: str


class Profile(Struct, Tabular, frozen=True):
    """`uses` counts the word as a predicate with an argument, and `noun_uses` as an argument's head."""

    word: str
    uses: int
    frames: list[Frame]
    slots: list[Slot]
    noun_uses: int
    noun_slots: list[Slot]

    def table(self, language: str | None = None) -> Rows:
        header = [
            "kind",
            "particle",
            "role",
            "voice",
            "count",
            "share",
            "word",
            "word_count",
            "log_dice",
            "example",
        ]
        rows: list[tuple[Any, ...]] = [
            ("frame", " ".join(f.particles), None, f.voice, f.count, f.share, None, None, None, f.example)
            for f in self.frames
        ]
        for kind, slots in (("slot", self.slots), ("noun", self.noun_slots)):
            for slot in slots:
                first = (kind, slot.particle, role_name(slot.role, language), None, slot.count, slot.share)
                words: list[tuple[Any, ...]] = [(word.word, word.count, word.log_dice) for word in slot.words]
                rows += ((*first, *word, slot.example) for word in words or [(None,) * 3])
        return header, rows

    def lines(self, language: str | None = None) -> Iterator[str]:
        if self.uses:
            yield printable(f"{self.word} as a predicate: {self.uses:,} uses")
            yield ""
            frames = (
                (" ".join(f.particles), f.voice, f.count, f"{f.share:5.0%}", f.example) for f in self.frames
            )
            yield from aligned([("frame", "voice", "count", "share", "example"), *frames])
            yield from _slot_lines(self.slots, "nouns", language)
        if self.noun_uses:
            yield from [""] * bool(self.uses)
            yield printable(f"{self.word} as a noun: {self.noun_uses:,} uses")
            yield from _slot_lines(self.noun_slots, "predicates", language)


def _slot_lines(slots: list[Slot], others: str, language: str | None) -> Iterator[str]:
    rows: list[tuple[Any, ...]] = [
        ("slot", "role", "count", "share", f"typical {others} (logDice), and an example")
    ]
    for slot in slots:
        words = "  ".join(f"{word.word} {word.log_dice:.1f}" for word in slot.words[:5])
        rows.append(
            (slot.particle, role_name(slot.role, language) or "?", slot.count, f"{slot.share:5.0%}", words)
        )
        rows.append(("", "", "", "", f"  {slot.example}"))
    yield ""
    yield from aligned(rows)
