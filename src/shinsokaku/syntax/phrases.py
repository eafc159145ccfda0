"""The span of a marked phrase, and of its head."""

import numpy as np

from shinsokaku.arrays import Ints, last_true, next_true
from shinsokaku.syntax.trees import Parse
from shinsokaku.syntax.words import Is

_DEEPEST_BRACKETS = 3


def phrase_spans(parse: Parse, marker_first: Ints, marker_last: Ints) -> tuple[Ints, Ints]:
    """The first and last token of each phrase: from its earliest modifier through its particles."""
    chunks, tokens = parse.chunks, parse.tokens
    leftmost = np.arange(len(chunks))
    modifiers = np.flatnonzero(parse.head > leftmost)[::-1]
    leftmost[parse.head[modifiers]] = modifiers
    while not np.array_equal(further := leftmost[leftmost], leftmost):
        leftmost = further

    trailing = tokens.are(Is.TOPIC | Is.GENITIVE | Is.FOCUS)
    last = np.minimum(next_true(~trailing)[marker_last + 1] - 1, chunks.last[chunks.of_token[marker_last]])
    first = chunks.first[leftmost[chunks.of_token[marker_first]]]
    first = np.minimum(next_true(~tokens.are(Is.COMMA | Is.CLOSING))[first], marker_first - 1)
    for _ in range(_DEEPEST_BRACKETS):  # leave out a bracket that the phrase does not close
        unclosed = tokens.are(Is.OPENING, first) & (tokens.depth[last + 1] > tokens.depth[first])
        first = np.minimum(first + unclosed, marker_first - 1)
    return first, last


def head_spans(parse: Parse, marker_first: Ints) -> tuple[Ints, Ints]:
    """The first and last token of each phrase's head: its bunsetsu without brackets and particles."""
    chunks, tokens = parse.chunks, parse.tokens
    worded = ~tokens.are(Is.PUNCTUATION | Is.PARTICLE) | tokens.are(Is.NOMINALISER | Is.TE)
    last = last_true(worded)[marker_first - 1]
    last = np.where(last < tokens.bounds[tokens.window[marker_first]], marker_first - 1, last)
    first = chunks.opening_word[chunks.of_token[last]]
    # Start after a bracket whose partner lies outside: 新曲「春」の 春, not 新曲「春.
    bracket = last_true(tokens.are(Is.OPENING | Is.CLOSING))[last]
    first = np.where(tokens.depth[last + 1] == tokens.depth[first], first, np.maximum(bracket + 1, first))
    return np.minimum(first, last), last
