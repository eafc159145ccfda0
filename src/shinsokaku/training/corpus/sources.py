"""The six text sources: where they are published, and how each is cut into sentences."""

import gzip
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TypeAlias

from shinsokaku.training.corpus.treebank import read_treebank

Files: TypeAlias = Mapping[str, bytes]
"""A source's files, by their paths in its repository."""
Sentences: TypeAlias = Iterator[tuple[str, str]]
"""Pairs of a place in the source and the text there."""


@dataclass(frozen=True)
class Source:
    name: str
    repository: str
    commit: str
    paths: str
    """A regular expression for the files that we read."""
    sentences: Callable[[Files], Sentences]


def _cut(text: str, stops: str) -> Iterator[str]:
    for line in text.splitlines():
        yield from filter(None, map(str.strip, re.split(stops, line)))


_AFTER_FULL_STOP = "(?<=。)"
_AFTER_RUN_OF_STOPS = "(?<=[。！？])(?![。！？])"


def _kyoto(files: Files) -> Sentences:
    for sentence in read_treebank(files):
        yield sentence.id, sentence.text


def _wikinews(files: Files) -> Sentences:
    for row in gzip.decompress(files["raw/cleaned-data.tsv.gz"]).decode().split("\n")[1:]:
        if row:
            row_id, article, *_ = row.split("\t")
            yield from ((row_id, text) for text in _cut(article.replace(" ", ""), _AFTER_FULL_STOP))


def _aozora(files: Files) -> Sentences:
    for path, content in files.items():
        body = re.split(r"(?m)^-{20,}\s*$", content.decode("cp932"))[-1].split("底本：")[0]
        yield from ((path, text) for text in _cut(re.sub("《.*?》|｜|［＃.*?］", "", body), _AFTER_FULL_STOP))


def _chat(files: Files) -> Sentences:
    for path, content in files.items():
        dialogue = PurePosixPath(path).stem
        for utterance in json.loads(content)["utterances"]:
            yield from ((dialogue, text) for text in _cut(utterance["text"], _AFTER_RUN_OF_STOPS))


def _tanaka(files: Files) -> Sentences:
    for number, line in enumerate(files["train.ja"].decode().splitlines(), 1):
        yield str(number), line.replace(" ", "")


SOURCES = {
    source.name: source
    for source in (
        Source(
            "aozora",
            "aozorahack/aozorabunko_text",
            "0984f7dc18a2270bdfd2ff99bf14fd1b3ebb4f65",
            r"cards/.*\.txt",
            _aozora,
        ),
        Source(
            "chat",
            "nu-dialogue/real-persona-chat",
            "28d0b6b3865b29cabc26c230a2db37cdf315e937",
            r"real_persona_chat/dialogues/\d+\.json",
            _chat,
        ),
        Source(
            "kwdlc",
            "ku-nlp/KWDLC",
            "c6ae49d29eca4e1134c6676d682adf5ed6a25f5a",
            r"knp/.*\.knp|id/split_for_pas/(dev|test)\.id",
            _kyoto,
        ),
        Source(
            "tanaka",
            "odashi/small_parallel_enja",
            "312408a11c5fbcbc09443bebb18121f7efdcd61e",
            r"train\.ja",
            _tanaka,
        ),
        Source(
            "wac",
            "ku-nlp/WikipediaAnnotatedCorpus",
            "7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570",
            r"knp/.*\.knp|id/(dev|test)\.id",
            _kyoto,
        ),
        Source(
            "wikinews",
            "tm4roon/jawikinews-headline-dataset",
            "cfdf15830a6bd3f734cd4bdac3b7692e23825988",
            r"raw/cleaned-data\.tsv\.gz",
            _wikinews,
        ),
    )
}
