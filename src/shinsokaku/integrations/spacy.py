"""A spaCy component: `nlp.add_pipe("shinsokaku")`.

It reads `doc.text`, so it works after any tokeniser. All that it stores is plain data, which survives
`DocBin` and the trip between processes.
"""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

import msgspec

from shinsokaku.analyzer import Analyzer
from shinsokaku.errors import require_extra
from shinsokaku.results import Argument, Sentence, Sentences

require_extra("spacy", "spacy")

from spacy.language import Language  # noqa: E402
from spacy.tokens import Doc, Span, Token  # noqa: E402


class Component:
    def __init__(self, analyzer: Analyzer, lines: bool) -> None:
        self._analyzer, self._lines = analyzer, lines
        _register_extensions()

    def __call__(self, doc: Any) -> Any:
        return _annotated(doc, self._analyzer.analyze(doc.text, self._lines))

    def pipe(self, docs: Iterable[Any], batch_size: int | None = None) -> Iterator[Any]:
        """The analyser makes its own batches."""
        ahead, behind = tee(docs)
        return map(_annotated, behind, self._analyzer.pipe((doc.text for doc in ahead), self._lines))


def make_component(
    nlp: Any, name: str, fast: bool, model: str | None, min_confidence: float, lines: bool
) -> Component:
    return Component(Analyzer(fast, model, min_confidence=min_confidence), lines)


def _annotated(doc: Any, sentences: list[Sentence]) -> Any:
    def span(sentence: Sentence, start: int, end: int, label: str) -> Any:
        return doc.char_span(sentence.start + start, sentence.start + end, label, alignment_mode="expand")

    doc._.shinsokaku_json = msgspec.json.encode(sentences).decode()
    arguments, predicates = [], []
    for sentence in sentences:
        predicates += [span(sentence, found.start, found.end, "predicate") for found in sentence.predicates]
        for argument in sentence.arguments:
            arguments.append(span(sentence, argument.start, argument.end, argument.role or "?"))
            arguments[-1]._.shinsokaku_argument = msgspec.json.encode((sentence.start, argument)).decode()
            marker = span(
                sentence, argument.particle_start, argument.particle_start + len(argument.particle), ""
            )
            for token in marker:
                token._.role, token._.deep_case = argument.role, argument.deep_case
    doc.spans["arguments"], doc.spans["predicates"] = arguments, predicates
    return doc


def _sentences(doc: Any) -> Sentences | None:
    stored = doc._.shinsokaku_json
    return None if stored is None else Sentences(msgspec.json.decode(stored, type=list[Sentence]))


def _stored(span: Any) -> tuple[int, Argument | None]:
    """A span's argument, after the start of its sentence."""
    stored = span._.shinsokaku_argument
    return (0, None) if stored is None else msgspec.json.decode(stored, type=tuple[int, Argument])


def _predicate(span: Any) -> Any:
    origin, argument = _stored(span)
    if argument is None or (found := argument.predicate) is None:
        return None
    return span.doc.char_span(origin + found.start, origin + found.end, "predicate", alignment_mode="expand")


def _register_extensions() -> None:
    for owner, name in (
        (Doc, "shinsokaku_json"),
        (Span, "shinsokaku_argument"),
        (Token, "role"),
        (Token, "deep_case"),
    ):
        owner.set_extension(name, default=None, force=True)
    Doc.set_extension("shinsokaku", getter=_sentences, force=True)
    Span.set_extension("argument", getter=lambda span: _stored(span)[1], force=True)
    Span.set_extension("predicate", getter=_predicate, force=True)


Language.factory(
    "shinsokaku",
    default_config={"fast": False, "model": None, "min_confidence": 0.0, "lines": False},
    assigns=["doc.spans", "token._.role", "token._.deep_case"],
    func=make_component,
)
