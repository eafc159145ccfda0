"""Draft dictionary entries from an analysed corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from msgspec import Struct

from shinsokaku.predicates.notation import OTHER_SLOT, Entry, NotationError, Slot, parse_entry
from shinsokaku.predicates.slots import NO_SLOT, number_slots, role_group
from shinsokaku.predicates.words import cached_head
from shinsokaku.results import Argument, Predicate, Sentence
from shinsokaku.syntax.chunks import VOICES
from shinsokaku.syntax.markers import FORMS
from shinsokaku.syntax.windows import plain_form

_BATCH = 2000
_PARTICLE_OF_SLOT = dict(enumerate(("が", "を", "に", "から", "へ", "と", "で"), 1))
_Frame = tuple[tuple[int, str], ...]
"""Slots by number and particle."""


class Draft(Struct, frozen=True):
    """One predicate with one set of slots. Roles and nouns are by slot, the commonest first."""

    entry: Entry
    count: int
    roles: dict[str, list[tuple[str, int]]]
    nouns: dict[str, list[tuple[str, int]]]
    example: str


@dataclass
class _Uses:
    example: str
    spellings: Counter[str] = field(default_factory=Counter)
    roles: Counter[tuple[int, str]] = field(default_factory=Counter)
    nouns: Counter[tuple[int, str]] = field(default_factory=Counter)


def induce(sentences: Iterable[Sentence], least_count: int = 2, nouns: int = 3) -> list[Draft]:
    """Drafts for the patterns met at least so often, the commonest first. All are put in the active voice."""
    uses: dict[tuple[str, int, _Frame], _Uses] = {}
    remaining = iter(sentences)
    while batch := list(islice(remaining, _BATCH)):
        for text, predicate, filled in _filled_slots(batch):
            head = cached_head(predicate.lemma[-40:])
            if filled and not head.is_noun:
                frame = tuple(sorted({(1, "が"), *filled}))  # an omitted subject makes no other pattern
                found = uses.setdefault((head.stem, head.kind, frame), _Uses(text))
                found.example = min(found.example, text, key=len)
                found.spellings[predicate.lemma] += 1
                for slot, argument in filled.items():
                    found.roles[frame.index(slot), argument.role or "?"] += 1
                    found.nouns[frame.index(slot), argument.head] += 1
    common = (
        (frame, found) for (_, _, frame), found in uses.items() if found.spellings.total() >= least_count
    )
    drafts = (_draft(frame, found, nouns) for frame, found in common)
    return sorted((draft for draft in drafts if _is_legal(draft.entry)), key=lambda draft: -draft.count)


def _filled_slots(
    sentences: Sequence[Sentence],
) -> Iterator[tuple[str, Predicate, dict[tuple[int, str], Argument]]]:
    """Each predicate that has arguments, with its sentence and the argument in each of its slots."""
    grouped: dict[tuple[int, Predicate], list[Argument]] = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for argument in sentence.arguments:
            if (
                argument.predicate
                and argument.predicate.voice in VOICES
                and plain_form(argument.particle).startswith(FORMS)
            ):
                grouped[index, argument.predicate].append(argument)
    described = [
        (owner, _form(argument.particle), argument.compound, role_group(argument.role))
        for owner, arguments in enumerate(grouped.values())
        for argument in arguments
    ]
    owner, form, compound, group = np.array(described, np.int64).reshape(-1, 4).T
    voice = np.array([VOICES.index(predicate.voice) for _, predicate in grouped], np.int64)
    numbers = iter(number_slots(voice, owner, form, compound > 0, group).tolist())
    for (index, predicate), arguments in grouped.items():
        filled = {
            (number, _PARTICLE_OF_SLOT.get(number, plain_form(argument.particle))): argument
            for argument, number in zip(arguments, numbers, strict=False)
            if number != NO_SLOT
        }
        yield sentences[index].text, predicate, filled


def _form(particle: str) -> int:
    return next(index for index, form in enumerate(FORMS) if plain_form(particle).startswith(form))


def _draft(frame: _Frame, uses: _Uses, most_nouns: int) -> Draft:
    slots, roles, nouns = [], {}, {}
    for place, (number, particle) in enumerate(frame):
        number += sum(other == OTHER_SLOT for other, _ in frame[:place])
        label = f"N{number}"
        roles[label] = [(role, count) for (at, role), count in uses.roles.most_common() if at == place]
        nouns[label] = [(noun, count) for (at, noun), count in uses.nouns.most_common() if at == place][
            :most_nouns
        ]
        slots.append(Slot(number, tuple(noun for noun, _ in nouns[label] if noun.isalnum()), (particle,)))
    entry = Entry(tuple(slots), uses.spellings.most_common()[0][0])
    return Draft(entry, uses.spellings.total(), roles, nouns, uses.example)


def _is_legal(entry: Entry) -> bool:
    """Whether it can be read back. Symbols that were taken for a predicate cannot."""
    try:
        return parse_entry(str(entry)) == entry
    except NotationError:
        return False
