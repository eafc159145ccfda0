"""Join the stand-off labels to the text of their sources."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import asdict, replace

from shinsokaku.errors import InputError
from shinsokaku.training.corpus import archives
from shinsokaku.training.corpus.labels import WRITTEN, read_labels, read_written, rounds
from shinsokaku.training.corpus.records import (
    ADDED,
    LABELLED,
    TREEBANK,
    UNLABELLED,
    AddedRecord,
    Record,
    read_rows,
    sentence_id,
    write_rows,
)
from shinsokaku.training.corpus.sources import SOURCES, Files, Source
from shinsokaku.training.corpus.treebank import AnnotatedSentence, read_treebank

_KYOTO = ("kwdlc", "wac")


def build(output: Path, archive_folder: Path, server: str | None, labels: Path) -> dict[str, int]:
    """Write the files of a corpus into a folder, and return the number of sentences in each."""
    original = read_labels(labels)
    added: list[Record] = [
        AddedRecord(**asdict(record), round=number)
        for number, folder in rounds(labels).items()
        for record in read_labels(folder) + read_written(folder / f"{WRITTEN}.txt")
    ]
    if not original:
        raise InputError("holds no label files (SOURCE.tsv)", labels)
    sentences: list[Record] = []
    treebank: list[AnnotatedSentence] = []
    for name in sorted({record.source for record in original + added} - {WRITTEN}):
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


def read_labelled(corpus: Path, last_round: int | None = None) -> list[Record]:
    """The labelled sentences of a built corpus, with added rows in the place of those that they replace."""
    records = {record.sentence: record for record in read_rows(corpus / LABELLED, Record)}
    for added in read_rows(corpus / ADDED, AddedRecord):
        wanted = last_round is None or added.round <= last_round
        if wanted and records.get(added.sentence, added).split == "train":
            records[added.sentence] = added
    return list(records.values())


def _files(archive: Path, source: Source, documents: set[str]) -> Files:
    """Of the two very large sources, only the documents that the original labels were drawn from are read."""
    if source.name == "aozora":
        return archives.read_files(archive, source.paths, documents.__contains__)
    if source.name == "chat":
        return archives.read_files(archive, source.paths, lambda path: Path(path).stem <= max(documents))
    return archives.read_files(archive, source.paths)


def _joined(records: Iterable[Record], texts: dict[str, str], archive_folder: Path) -> Iterator[Record]:
    for record in records:
        text = record.text or texts.get(record.sentence)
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
    taken = {record.sentence for record in labelled if record.source != WRITTEN}
    taken |= {record.sentence for record in sentences if (record.source, record.document) in held_out}
    distinct = {record.sentence: record for record in reversed(sentences) if record.sentence not in taken}
    return list(distinct.values())[::-1]
