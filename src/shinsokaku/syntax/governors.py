"""From a tree to the predicate of each marked phrase."""

import numpy as np

from shinsokaku.arrays import Bools, Ints, last_true
from shinsokaku.syntax.markers import TO
from shinsokaku.syntax.trees import Parse
from shinsokaku.syntax.words import Is

_LONGEST_CHAIN = 3


def govern(parse: Parse, conjugates: Bools, first: Ints, last: Ints, form: Ints) -> tuple[Ints, Ints]:
    """The bunsetsu that is each argument's predicate, or -1; and heads by which phrases hold only their own.

    `first`, `last` and `form` are [arguments], and describe their markers. `conjugates` is [chunks].
    """
    chunks, tokens = parse.chunks, parse.tokens
    chunk = chunks.of_token[last]
    is_worded = ~tokens.are(Is.PUNCTUATION, chunks.word)  # a dash or a row of dots governs nothing
    head = np.append(np.where(is_worded[parse.head], parse.head, -1), -1)  # so that -1 leads to -1
    # A head that is itself an argument passes the phrase on to its own predicate: 東京から大阪まで歩く.
    passes = np.zeros(len(head), bool)
    passes[chunks.of_token[first[form != TO]]] = True
    passes[:-1] &= ~conjugates & ~tokens.are(Is.VERBAL_NOUN, chunks.word)
    is_noun = passes.copy()
    passes[chunk[chunk != chunks.of_token[first]]] = True  # the verb of a compound particle
    governor = head[chunk]
    for _ in range(_LONGEST_CHAIN):
        governor = np.where(passes[governor], head[governor], governor)
    modifies_noun = tokens.are(Is.GENITIVE, tokens.around[last, 3]) | (  # 母への手紙, 地震による被害
        (first < last) & tokens.are(Is.VERB | Is.AUXILIARY, last) & ~tokens.are(Is.CONTINUATIVE, last)
    )
    stranded = (governor < 0) & ~modifies_noun
    governor[modifies_noun | (governor == chunk)] = -1
    head[chunk[governor >= 0]] = governor[governor >= 0]
    if stranded.any():
        finished = conjugates & _finished(parse)
        trailing = stranded & is_noun[chunks.of_token[first]]
        governor[trailing] = _before_afterthoughts(parse, finished, chunk[trailing])
        apart = finished | (chunks.count(Is.CONJUNCTIVE) > 0) & (chunks.count(Is.COMMA) > 0)
        apart[chunk[stranded]] = True
        _detach(head, apart, chunks.of_token[first[trailing]])
    return governor, head[:-1]


def _finished(parse: Parse) -> Bools:  # [chunks]
    """Bunsetsu that end as a sentence does, and so modify no noun: 行ったよ, or 行った before a comma."""
    chunks, tokens = parse.chunks, parse.tokens
    end = np.maximum(last_true(~tokens.are(Is.PUNCTUATION))[chunks.last], chunks.first)
    pauses = tokens.are(Is.PARTICLE, end) | tokens.are(Is.COMMA, tokens.around[end, 3])
    found: Bools = tokens.are(Is.FINAL, end) & pauses & (chunks.count(Is.CLOSING) == 0)
    return found


def _before_afterthoughts(parse: Parse, finished: Bools, chunk: Ints) -> Ints:
    """The predicate that phrases at a sentence's end were added to, or -1: 行ったよ、東京に。"""
    chunks, tokens = parse.chunks, parse.tokens
    before = last_true(finished)[chunk]
    closing = chunks.bounds[chunks.window[chunk] + 1] - 1
    asks = chunks.count(Is.ASKING) > 0
    # The parser, whose heads all lie to the right, hangs the predicate on what follows it.
    added = (before >= chunks.bounds[chunks.window[chunk]]) & (parse.head[before] >= chunk)
    added &= tokens.depth[chunks.last[before] + 1] == tokens.depth[chunks.word[chunk]]
    return np.where(added & (asks[before] | ~asks[closing]), before, -1)  # 私は好きです、あなたは？


def _detach(head: Ints, apart: Bools, nouns: Ints) -> None:
    """A noun with no predicate loses the dependants that are `apart`, and all before: 私は|雑誌を。"""
    dependants = np.flatnonzero(np.isin(head, nouns))
    latest = np.full(len(head), -1)
    own = dependants[apart[dependants]]
    latest[head[own]] = own
    head[dependants[dependants <= latest[head[dependants]]]] = -1
