"""Every interface that the benchmark times within one process, as a row of its table.

A row's `prepare(size)` is not timed, and gives the work that is. Each gets an Analyzer with empty caches.
"""

import http.client
import json
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple

import psutil
import pyarrow as pa
import samples

from shinsokaku import Analyzer
from shinsokaku.analyzer import batches
from shinsokaku.distributed import analyze_arrow
from shinsokaku.formats.passages import Batch
from shinsokaku.formats.reading import READABLE, Reader
from shinsokaku.formats.writing import WRITABLE, write_analysed
from shinsokaku.integrations.dataframes import analyze_frame
from shinsokaku.predicates.assistant import Assistant
from shinsokaku.queries import Corpus


class Row(NamedTuple):
    name: str
    smallest: int
    prepare: Callable[[int], Callable[[], object]]


def consume(items):
    deque(items, 0)


@contextmanager
def server(folder):
    """The process of `shinsokaku serve`, and a connection to it."""
    options = ["--fast", "--port", "0", "--no-browser", "--corrections", folder / "corrections.jsonl"]
    command = [sys.executable, "-m", "shinsokaku", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = process.stdout.readline().split("/")[2]
            yield psutil.Process(process.pid), http.client.HTTPConnection(address)
        finally:
            process.terminate()


class Interfaces:
    def __init__(self, sentences, folder, connection):
        self._sentences, self._folder, self._connection = sentences, folder, connection
        self._analysed = cache(lambda: Analyzer(fast=True).analyze_sentences(sentences[:10_000]))

    def rows(self):
        return [
            Row("`analyze`, one sentence a call", 10, partial(self._one_by_one, True)),
            Row("`analyze`, one sentence a call, default model", 10, partial(self._one_by_one, False)),
            Row("`pipe`", 100, partial(self._pipe, True)),
            Row("`pipe`, default model", 30, partial(self._pipe, False)),
            Row("`analyze_arrow`", 100, self._arrow),
            Row("`analyze_frame`, pandas", 100, self._frame),
            Row("spaCy component, after the tokeniser", 50, self._spacy),
            Row("Web API, one sentence a request", 5, partial(self._web, 1)),
            Row("Web API, 100 sentences a request", 100, partial(self._web, 100)),
            Row("Dictionary, `suggest` (entries)", 10, self._dictionary),
            *(Row(f"Reading {name}", 100, partial(self._read, name)) for name in READABLE),
            *(
                Row(f"Writing {name}", 30 if name == "xlsx" else 100, partial(self._write, name))
                for name in WRITABLE
            ),
            Row("`search`, first 100 hits", 10_000, partial(self._query, _search)),
            Row("`stats`", 10_000, partial(self._query, lambda corpus: corpus.stats("particle"))),
            Row("`profile`", 10_000, partial(self._query, lambda corpus: corpus.profile("行く"))),
        ]

    def _one_by_one(self, fast, size):
        return partial(consume, map(Analyzer(fast).analyze, self._sentences[:size]))

    def _pipe(self, fast, size):
        return partial(consume, Analyzer(fast).pipe(self._sentences[:size]))

    def _arrow(self, size):
        return partial(analyze_arrow, pa.table({"text": self._sentences[:size]}), Analyzer(fast=True))

    def _frame(self, size):
        frame = pa.table({"text": self._sentences[:size]}).to_pandas()
        return partial(analyze_frame, frame, "text", Analyzer(fast=True))

    def _spacy(self, size):
        import spacy
        from spacy.tokens import Doc

        import shinsokaku.integrations.spacy  # noqa: F401

        nlp = spacy.blank("xx")
        nlp.add_pipe("shinsokaku", config={"fast": True})
        tokenised = ([surface for surface, _ in samples.words(text)] for text in self._sentences[:size])
        docs = [Doc(nlp.vocab, words, [False] * len(words)) for words in tokenised]
        return partial(consume, nlp.pipe(docs))

    def _web(self, each, size):
        def post(start):
            body = json.dumps({"text": "\n".join(self._sentences[start : start + each]), "lines": True})
            self._connection.request(
                "POST", "/api/analyze", body.encode(), {"Content-Type": "application/json"}
            )
            answer = self._connection.getresponse()
            assert answer.read() and answer.status == 200

        self._connection.close()  # the server drops one that has been idle
        return partial(consume, map(post, range(0, size, each)))

    def _dictionary(self, size):
        entries = (
            f"N1({argument.head}){argument.particle} {argument.predicate.lemma}"
            for sentence in self._analysed()
            for argument in sentence.arguments
            if argument.particle == "が"
            and argument.predicate
            and f"{argument.head}{argument.predicate.lemma}".isalpha()
        )
        return partial(consume, Assistant().pipe(list(dict.fromkeys(entries))[:size]))

    def _read(self, format, size):
        path = samples.write(self._folder, format, self._sentences[:size])
        return partial(consume, Reader(format).read_file(path))

    def _write(self, format, size):
        return partial(write_analysed, self._folder / "written", self._batches(size), format)

    def _batches(self, size):
        return list(map(Batch, batches(self._analysed()[:size], lambda sentence: len(sentence.text))))

    def _query(self, query, size):
        """On a folder of copies of one part of 10,000 sentences."""
        part, parts = self._folder / "part.parquet", self._folder / f"parts-{size}"
        if not part.exists():
            write_analysed(part, self._batches(10_000))
        if not parts.exists():
            parts.mkdir()
            for number in range(size // 10_000):
                (parts / f"{number}.parquet").hardlink_to(part)
        return lambda: query(Corpus(parts))


def _search(corpus):
    found = corpus.search(particle="に", role="goal", limit=100)
    return found.total, list(found)
