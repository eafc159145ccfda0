"""From a model's reading to predicates and their arguments, still as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shinsokaku.arrays import Bools, Floats, Ints, bounds_of
from shinsokaku.cases.model import Reading
from shinsokaku.roles import NON, Label
from shinsokaku.syntax.governors import govern
from shinsokaku.syntax.markers import MADE, NI, NITE, TO, Markers
from shinsokaku.syntax.phrases import head_spans, phrase_spans
from shinsokaku.syntax.predicates import Conjugation, Predicates
from shinsokaku.syntax.trees import Parse
from shinsokaku.syntax.words import Is


@dataclass(frozen=True)
class Arguments:
    """The arguments of a batch, in order. Arrays are [arguments]; spans are first and last tokens."""

    span: tuple[Ints, Ints]
    head: tuple[Ints, Ints]
    marker: tuple[Ints, Ints]
    form: Ints
    """Index in `markers.FORMS` of the marker's first particle."""
    compound: Bools
    is_ni: Bools
    """Whether the eight deep cases of に apply."""
    probabilities: Floats  # [arguments, labels]
    label: Ints
    predicate: Ints
    """Index in the batch's predicates, or -1."""


@dataclass(frozen=True)
class Frames:
    parse: Parse
    labels: Sequence[Label]
    predicates: Predicates
    arguments: Arguments


def build_frames(reading: Reading, labels: Sequence[Label]) -> Frames:
    parse, markers = reading.parse, reading.markers
    chunks, tokens = parse.chunks, parse.tokens
    is_case = np.array([label.code != NON for label in labels])
    label = reading.probabilities.argmax(1)
    reach = np.where(reading.compound & is_case[label], markers.compound_end, markers.token)
    inside_compound = markers.token <= np.maximum.accumulate(np.append(-1, reach))[:-1]  # the に of とともに
    in_case_use = is_case[label] & ~inside_compound

    # Case particles in a row are one marker: までに, へと. The last of them speaks for it.
    used = np.flatnonzero(in_case_use)
    joined = np.append(False, markers.token[used[1:]] == reach[used[:-1]] + 1)[: len(used)]
    opening, closing = used[~joined], used[~np.roll(joined, -1)]
    first, last, form = markers.token[opening], reach[closing], markers.form[opening]
    speaker = np.where(form == MADE, closing, opening)
    compound = (last > markers.token[closing]) | (form == NITE)
    is_ni = (form == NI) | (form == NITE) | ((form == MADE) & (markers.form[closing] == NI))

    conjugation = Conjugation(chunks, markers, in_case_use | inside_compound)
    governor, head = govern(parse, conjugation.conjugates, first, last, form)
    governs, governs_case = np.zeros((2, len(chunks) + 1), bool)  # the last place takes the -1 of no governor
    governs[governor] = True
    governs_case[governor[~tokens.are(Is.TOPIC, first)]] = True
    idle = conjugation.adverbial | _grammatical(parse, markers, in_case_use, first, last)
    chosen = governs[:-1] | (conjugation.conjugates & ~idle)
    arguments = Arguments(
        span=phrase_spans(replace(parse, head=head), first, last),
        head=head_spans(parse, first),
        marker=(first, last),
        form=form,
        compound=compound,
        is_ni=is_ni,
        probabilities=reading.probabilities[speaker],
        label=label[speaker],
        predicate=np.where(governor < 0, -1, chosen.cumsum()[governor] - 1),
    )
    return Frames(parse, labels, conjugation.predicates(chosen, governs_case[:-1]), arguments)


def _grammatical(parse: Parse, markers: Markers, in_case_use: Bools, first: Ints, last: Ints) -> Bools:
    """Bunsetsu whose verb is only a part of a particle: について, and という before a noun."""
    tokens = parse.tokens
    opened = np.bincount(first + 1, minlength=len(tokens) + 1) - np.bincount(
        last + 1, minlength=len(tokens) + 1
    )
    inside = bounds_of(opened)[1:] > 0  # [tokens + 1]
    after_quote = tokens.around[markers.token[~in_case_use & (markers.form == TO)], 3]
    inside[after_quote[tokens.are(Is.SAYING, after_quote)]] = True
    found: Bools = inside[parse.chunks.word]
    return found
