"""What the tokeniser's dictionary says of a word or a short phrase out of context."""

import functools
import threading
from typing import Any, NamedTuple

from shinsokaku.syntax.tokenizer import create_sudachi

_busy = threading.Lock()


class Morpheme(NamedTuple):
    surface: str
    normalised: str
    reading: str
    pos: tuple[str, ...]
    synonym_groups: list[int]
    parts: list[str]
    """The normalised forms of its shortest units: 叱る and 付ける for 叱り付ける."""


@functools.cache
def _tokenizer() -> Any:
    return create_sudachi("C")


def look_up(phrase: str) -> list[Morpheme]:
    """The phrase's longest units, without white space."""
    with _busy:
        return [
            Morpheme(
                found.surface(),
                found.normalized_form(),
                found.reading_form(),
                found.part_of_speech(),
                found.synonym_group_ids(),
                [part.normalized_form() for part in found.split("A", add_single=True)],
            )
            for found in _tokenizer().tokenize(phrase)
            if found.surface().strip()
        ]
