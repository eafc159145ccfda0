"""Reading a batch in parts, so that a sentence of any length takes bounded memory in the model."""

import numpy as np

from shinsokaku.cases.model import CaseModel, Reading
from shinsokaku.syntax.chunks import Chunks
from shinsokaku.syntax.markers import Markers, find_markers
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.trees import Given, Parse

_MOST_LOAD = 20_000
"""In tokens. An ordinary batch is one part."""
_PAIRS_PER_TOKEN = 40
"""So many pairs of tokens in a window take the memory of one token, by the arcs between them."""


def read_in_parts(model: CaseModel, tokens: Tokens, markers: Markers, given: Given | None) -> Reading:
    lengths = np.diff(tokens.bounds)
    part_of_window = (lengths + lengths**2 // _PAIRS_PER_TOKEN).cumsum() // _MOST_LOAD
    if not part_of_window[-1]:
        return model.read(tokens, markers, given)
    parts = []
    for windows in np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(part_of_window)) + 1):
        part, place = tokens.select(windows)
        reading = model.read(part, find_markers(part), given and given.select(place))
        parse, found = reading.parse, reading.markers
        of_tokens = parse.chunks.starts, np.append(place, -1)[parse.head_tokens()], parse.entity
        of_markers = place[found.token], found.form, place[found.compound_end]
        parts.append((*of_tokens, *of_markers, reading.probabilities, reading.compound))
    starts, head, entity, token, form, end, probabilities, compound = map(
        np.concatenate, zip(*parts, strict=True)
    )
    chunks = Chunks(tokens, starts)
    whole = Parse(chunks, chunks.holding(head[chunks.first]), entity)
    return Reading(whole, Markers(token, form, end), probabilities, compound)
