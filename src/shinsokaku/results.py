"""What an analysis returns. JSON Lines output has the same names."""

from typing import Any

from msgspec import Struct

from shinsokaku.notebook import sentences_markup


class Predicate(Struct, frozen=True, gc=False):
    """A verb, an adjective or a noun used as a predicate. Offsets index the sentence's text."""

    text: str
    lemma: str
    start: int
    end: int
    voice: str
    """active, passive, causative or causative-passive, by form: potential られる counts as passive."""
    attribute: str | None = None


class Argument(Struct, frozen=True, gc=False):
    """A particle-marked phrase with its modifiers. Offsets index the sentence's text."""

    text: str
    start: int
    end: int
    head: str
    particle: str
    """The case marker alone: に for には, the whole of について or までに."""
    particle_start: int
    compound: bool
    role: str | None
    deep_case: str | None
    """One of the eight classes of に, for a marker that starts with に or is までに."""
    confidence: float
    predicate: Predicate | None
    runner_up: str | None = None
    """The second most probable role."""
    entity: str | None = None
    """The head's type: person, location, organisation, artefact, date, time, money or percent."""


class Sentence(Struct, frozen=True, omit_defaults=True):
    """One sentence, exactly as the user wrote it; `start` is its offset in its document."""

    text: str
    start: int
    arguments: tuple[Argument, ...]
    predicates: tuple[Predicate, ...]
    source: str | None = None
    row: int | None = None
    """Its row in a table: 1 for the first under the header. Empty rows are not counted."""
    columns: dict[str, Any] | None = None
    """That row's other cells."""
    versions: dict[str, str] | None = None
    """In an analysis of files: the stored format's version, and those of the models and the dictionary."""

    def _repr_html_(self) -> str:
        return Sentences([self])._repr_html_()


class Sentences(list[Sentence]):
    """A list of sentences that Jupyter shows as coloured text."""

    def _repr_html_(self) -> str:
        return sentences_markup(self)
