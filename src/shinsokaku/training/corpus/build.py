"""Join the stand-off labels to the text of their sources."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from shinsokaku.errors import InputError
from shinsokaku.training.corpus import archives
from shinsokaku.training.corpus.labels import read_labels
from shinsokaku.training.corpus.records import (
    LABELLED,
    TREEBANK,
    UNLABELLED,
    Record,
    read_rows,
    sentence_id,
    write_rows,
)
from shinsokaku.training.corpus.sources import SOURCES, Files, Source
from shinsokaku.training.corpus.treebank import AnnotatedSentence, read_treebank

ADDED = "added.jsonl.gz"
_KYOTO = ("kwdlc", "wac")


def build(output: Path, archive_folder: Path, server: str | None, labels: Path) -> dict[str, int]:
    """Write the files of a corpus into a folder, and return the number of sentences in each."""
    original, added = read_labels(labels), read_labels(labels / "added")
    if not original:
        raise InputError("holds no label files (SOURCE.tsv)", labels)
    sentences: list[Record] = []
    treebank: list[AnnotatedSentence] = []
    for name in sorted({record.source for record in original + added}):
        if name not in SOURCES:
            raise InputError(
                f"is named after none of the sources {', '.join(SOURCES)}", labels / f"{name}.tsv"
            )
        source = SOURCES[name]
        archive = archives.obtain(archive_folder, name, source.repository, source.commit, server)
        files = _files(archive, source, {record.document for record in original if record.source == name})
        sentences += (
            Record(sentence=sentence_id(text), source=name, document=document, text=text, labels=[])
            for document, text in source.sentences(files)
        )
        if name in _KYOTO:
            treebank += read_treebank(files)

    texts = {record.sentence: record.text for record in sentences}
    contents: dict[str, list[Record] | list[AnnotatedSentence]] = {
        LABELLED: list(_joined(original, texts, archive_folder)),
        ADDED: list(_joined(added, texts, archive_folder)),
        UNLABELLED: _unlabelled(sentences, original + added, treebank),
        TREEBANK: treebank,
    }
    output.mkdir(parents=True, exist_ok=True)
    for name, rows in contents.items():
        write_rows(output / name, rows)
    return {name: len(rows) for name, rows in contents.items()}


def read_labelled(corpus: Path) -> list[Record]:
    """All labelled sentences of a built corpus, with added rows in the place of those that they replace."""
    records = read_rows(corpus / LABELLED, Record) + read_rows(corpus / ADDED, Record)
    return list({record.sentence: record for record in records}.values())


def _files(archive: Path, source: Source, documents: set[str]) -> Files:
    """Of the two very large sources, only the documents that the original labels were drawn from are read."""
    if source.name == "aozora":
        return archives.read_files(archive, source.paths, documents.__contains__)
    if source.name == "chat":
        return archives.read_files(archive, source.paths, lambda path: Path(path).stem <= max(documents))
    return archives.read_files(archive, source.paths)


def _joined(records: Iterable[Record], texts: dict[str, str], archive_folder: Path) -> Iterator[Record]:
    for record in records:
        text = texts.get(record.sentence)
        if text is None or not all(
            text.startswith(particle, offset) for offset, particle, _ in record.labels
        ):
            place = f"sentence {record.sentence} of {record.source} {record.document}"
            raise InputError(f"{place} is missing or differs from what was labelled", archive_folder)
        yield replace(record, text=text)


def _unlabelled(
    sentences: list[Record], labelled: list[Record], treebank: list[AnnotatedSentence]
) -> list[Record]:
    """Distinct sentences with no labels, none of them from a document of dev or test."""
    held_out = {(record.source, record.document) for record in labelled if record.split != "train"}
    held_out |= {(name, sentence.id) for sentence in treebank if sentence.split != "train" for name in _KYOTO}
    taken = {record.sentence for record in labelled}
    taken |= {record.sentence for record in sentences if (record.source, record.document) in held_out}
    distinct = {record.sentence: record for record in reversed(sentences) if record.sentence not in taken}
    return list(distinct.values())[::-1]
