"""The pipeline: text, sentences, tokens, a model's reading, frames, results."""

import functools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from shinsokaku.assembly import assemble
from shinsokaku.cases.loading import load_model
from shinsokaku.cases.model import CaseModel
from shinsokaku.cases.parts import read_in_parts
from shinsokaku.cases.shipped import default_model, fast_model
from shinsokaku.errors import InputError
from shinsokaku.frames import Frames, build_frames
from shinsokaku.predicates.tagger import Tagger
from shinsokaku.results import Sentence, Sentences
from shinsokaku.roles import checked_marker
from shinsokaku.syntax.markers import find_markers
from shinsokaku.syntax.sentences import split
from shinsokaku.syntax.tokenizer import Tokenizer, dictionary_version
from shinsokaku.syntax.trees import Tree, align
from shinsokaku.syntax.windows import plain_form
from shinsokaku.workers import in_order

BATCH_CHARACTERS = 12_000
"""About as much text as keeps a batch's arrays in the processor's cache."""

_Item = TypeVar("_Item")
_Portion = tuple[list[tuple[int, str]], list[int]]
"""A batch of sentences with their starts, and the number of sentences in each text that it completes."""
_running = threading.Lock()
"""Batches run one at a time: tokenisers keep state, and the limit on BLAS threads is the whole process's."""


class Analyzer:
    """Reads Japanese. Safe to share between threads, and to send to another process, which loads it once.

    Args:
        fast: use the fast model alone.
        model: the path of a model file to use instead of a shipped model.
        particles: report only arguments with these markers, such as に or について.
        min_confidence: below it an argument's `role` and `deep_case` are None.
        attribute_model: the path of a model from `dictionary train`, to give predicates their attributes.
    """

    def __init__(
        self,
        fast: bool = False,
        model: str | os.PathLike[str] | CaseModel | None = None,
        *,
        particles: str | Iterable[str] | None = None,
        min_confidence: float = 0.0,
        attribute_model: str | os.PathLike[str] | None = None,
    ) -> None:
        if isinstance(fast, str | os.PathLike):
            raise TypeError("give the path of a model as model=")
        if fast and model is not None:
            raise InputError("choose either the fast model or a model file")
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        self._particles = None if particles is None else _checked_particles(particles)
        self._min_confidence = min_confidence
        self._fast = fast
        self._source = os.path.abspath(model) if isinstance(model, str | os.PathLike) else model  # noqa: PTH100
        if isinstance(model, str | os.PathLike):
            model = load_model(model)
        self.model: CaseModel = model or (fast_model() if fast else default_model())
        self._tokenize = Tokenizer()
        # Once it has freed a block this large, glibc keeps a batch's memory instead of faulting it in anew.
        np.empty(30 << 20, np.uint8)
        self._attribute_source = attribute_model and os.path.abspath(attribute_model)  # noqa: PTH100
        self._attributes = Tagger(attribute_model)

    def __reduce__(self) -> tuple[Any, ...]:
        options = self.options
        options.update(fast=self._fast, model=self._source, attribute_model=self._attribute_source)
        return functools.partial(_restored, **options), tuple(self.versions.values())

    @property
    def options(self) -> dict[str, Any]:
        """What is reported of the models' results."""
        particles = None if self._particles is None else tuple(sorted(self._particles))
        return {"particles": particles, "min_confidence": self._min_confidence}

    @property
    def versions(self) -> dict[str, str]:
        """All that decides a result besides the text and the options."""
        return {
            "model": self.model.name,
            "attributes": self._attributes.name,
            "dictionary": dictionary_version(),
        }

    def analyze(self, text: str, lines: bool = False) -> list[Sentence]:
        """The sentences of a text. With `lines`, each line is one sentence."""
        return next(self.pipe([text], lines))

    __call__ = analyze

    def pipe(self, texts: Iterable[str], lines: bool = False, *, jobs: int = 1) -> Iterator[list[Sentence]]:
        """The sentences of each text in turn: lazy, in order, and much faster than one call a text.

        `jobs` is the number of processes, this one among them. -1 uses all cores once the work proves long.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call analyze")
        held: list[Sentence] = []
        with closing(in_order(_analyze_portion, self, _portions(texts, lines), jobs)) as results:
            for (_, sizes), found in results:
                held += found
                if sizes:
                    sentences, held = iter(held), []
                    yield from (Sentences(islice(sentences, size)) for size in sizes)

    def analyze_sentences(
        self,
        texts: Sequence[str],
        starts: Sequence[int] | None = None,
        trees: Sequence[Tree | None] | None = None,
    ) -> list[Sentence]:
        """One result for each text, which is taken as one sentence. A tree, where given, is respected."""
        if isinstance(texts, str):
            raise TypeError("analyze_sentences takes many texts; for one, call analyze")
        results: list[Sentence] = []
        for batch in batches(texts, len):
            part = slice(len(results), len(results) + len(batch))
            with _running, _blas().limit(limits=1):
                frames = self._frames(batch, trees and trees[part])
                if frames is None:
                    found: tuple[Sequence[Any], ...] = ([()] * len(batch),) * 2
                else:
                    attributes = self._attributes(frames)
                    found = assemble(frames, attributes, self._particles, self._min_confidence)
            results += map(Sentence, batch, starts[part] if starts else [0] * len(batch), *found)
        return results

    def _frames(self, texts: Sequence[str], trees: Sequence[Tree | None] | None) -> Frames | None:
        tokens = self._tokenize(texts)
        if not len(tokens):
            return None
        markers = find_markers(tokens)
        given = align(tokens, markers, trees) if trees and any(trees) else None
        return build_frames(read_in_parts(self.model, tokens, markers, given), self.model.labels)


def analyze(text: str, *, fast: bool = False, lines: bool = False) -> list[Sentence]:
    """The sentences of a text, with their arguments and predicates.

    >>> [(argument.text, argument.role) for argument in analyze("太郎が東京に行った。")[0].arguments]
    [('太郎が', 'agent'), ('東京に', 'goal')]
    """
    return _shared(fast).analyze(text, lines)


def batches(
    items: Iterable[_Item], length: Callable[[_Item], int], enough: int | None = None
) -> Iterator[list[_Item]]:
    """Consecutive items in lists of about BATCH_CHARACTERS, or of about `enough` characters."""
    batch: list[_Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += length(item) + 1
        if size >= (enough or BATCH_CHARACTERS):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _portions(texts: Iterable[str], lines: bool) -> Iterator[_Portion]:
    """A long text makes several, so that processes can share it."""
    for batch in batches(texts, _checked_length):
        documents = [split(text, lines) for text in batch]
        *earlier, last = list(batches(chain.from_iterable(documents), lambda piece: len(piece[1]))) or [[]]
        yield from ((pieces, []) for pieces in earlier)
        yield last, list(map(len, documents))


def _analyze_portion(analyzer: Analyzer, portion: _Portion) -> list[Sentence]:
    pieces, _ = portion
    return analyzer.analyze_sentences([text for _, text in pieces], [start for start, _ in pieces])


@functools.lru_cache(maxsize=4)
def _restored(*_versions: str, **options: Any) -> Analyzer:
    """The versions are part of the cache's key, since a model's file may have been replaced."""
    return Analyzer(**options)


@functools.cache
def _shared(fast: bool) -> Analyzer:
    return Analyzer(fast)


@functools.cache
def _blas() -> Any:
    """Our matrices are too small for BLAS threads to pay."""
    return ThreadpoolController().select(user_api="blas")


def _checked_length(text: str) -> int:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    return len(text)


def _checked_particles(particles: str | Iterable[str]) -> frozenset[str]:
    listed = [particles] if isinstance(particles, str) else particles
    return frozenset(checked_marker(plain_form(particle)) for particle in listed)
