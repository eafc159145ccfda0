"""Score `analyze` on entries whose Japanese side is written out as a sentence."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from shinsokaku.analyzer import Analyzer
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates.notation import Entry, Slot

_IRREALIS = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))


def active(entry: Entry) -> str:
    """`N1(猫)が N2(魚)を 食べる` gives 猫が魚を食べる。 A slot with no noun is left unsaid."""
    return f"{''.join(_phrase(slot, slot.particles[0]) for slot in entry.slots)}{entry.predicate}。"


def passive(entry: Entry) -> str | None:
    """魚が猫によって食べられた。 None unless the entry is a verb with an object."""
    objects = [slot for slot in entry.slots if slot.number == 2 and slot.fillers]
    verb = entry.predicate
    if not objects or verb[-1] not in _IRREALIS:
        return None
    # Verbs in -ru of every other conjugation take られる.
    stem = f"{verb[:-2]}さ" if verb.endswith("する") else verb[:-1] + _IRREALIS[verb[-1]]
    others = (
        _phrase(slot, "によって" if slot.number == 1 else slot.particles[0])
        for slot in entry.slots
        if slot.number != 2
    )
    return f"{_phrase(objects[0], 'が')}{''.join(others)}{stem}れた。"


def accuracies(stored: ModelFile, entries: Sequence[Entry]) -> dict[str, float | None]:
    """The share of active and of passive sentences whose last predicate gets the entry's attribute."""
    with tempfile.TemporaryDirectory() as folder:
        stored.save(path := Path(folder, "attributes.safetensors"))
        analyzer = Analyzer(fast=True, attribute_model=path)
    shares = {}
    for write in (active, passive):
        written = [(text, entry) for entry in entries if (text := write(entry))]
        sentences = analyzer.analyze_sentences([text for text, _ in written])
        right = sum(
            bool(sentence.predicates) and sentence.predicates[-1].attribute in entry.attributes
            for sentence, (_, entry) in zip(sentences, written, strict=True)
        )
        shares[f"match in {write.__name__} sentences"] = right / len(written) if written else None
    return shares


def _phrase(slot: Slot, particle: str) -> str:
    return slot.fillers[0] + particle if slot.fillers else ""
