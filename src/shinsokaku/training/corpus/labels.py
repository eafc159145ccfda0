"""Stand-off label files: one per source, a row per sentence, no text."""

import re
from collections.abc import Iterable
from pathlib import Path

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.model_file import DATA
from shinsokaku.training.corpus.records import Mark, Record, sentence_id

ORIGINAL = DATA / "labels"
"""The first 32,400 sentences, which hold all of dev and test. Each folder `round-N` in it has further
train sentences, and rows that replace re-read ones."""

WRITTEN = "written"
_IN_PLACE = re.compile(r"\[([ぁ-ん]+):([A-Z]{3}\+?)\]")
_HEADER = "sentence\tdocument\tsplit\tsample\tlabels"


def read_labels(folder: Path) -> list[Record]:
    """The rows of every SOURCE.tsv in a folder, as records without text."""
    records = []
    for path in sorted(folder.glob("*.tsv")):
        for number, line in enumerate(path.read_text("utf-8").splitlines()[1:], 2):
            try:
                sentence, document, split, sample, labels = line.split("\t")
                marks = [_mark(label) for label in labels.split()]
            except ValueError:
                raise InputError(f"expected {_HEADER.split()}, labels as 3:に:GOL", path, number) from None
            place = {"sentence": sentence, "source": path.stem, "document": document}
            records.append(Record(**place, split=split, sample=sample, text="", labels=marks))
    return records


def rounds(folder: Path) -> dict[int, Path]:
    """The folders of added labels, in order."""
    named = {path.name.removeprefix("round-"): path for path in folder.glob("round-*")}
    return dict(sorted((int(number), path) for number, path in named.items() if number.isdecimal()))


def _mark(label: str) -> Mark:
    offset, particle, code = label.split(":")
    return int(offset), particle, code


def read_written(path: Path) -> list[Record]:
    """Sentences written for this project, one a line with its labels in place: `橋[を:PTH]渡る`."""
    records = []
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        text = _IN_PLACE.sub(r"\1", line)
        marks = [
            (len(_IN_PLACE.sub(r"\1", line[: mark.start()])), mark[1], mark[2])
            for mark in _IN_PLACE.finditer(line)
        ]
        records.append(
            Record(sentence=sentence_id(text), source=WRITTEN, sample=WRITTEN, text=text, labels=marks)
        )
    return records


def written_sentences() -> list[str]:
    """The only text that ships in the package."""
    return [
        row.text for folder in rounds(ORIGINAL).values() for row in read_written(folder / f"{WRITTEN}.txt")
    ]


def write_labels(folder: Path, records: Iterable[Record]) -> None:
    rows: dict[str, list[str]] = {}
    for record in sorted(records, key=lambda record: (record.document, record.sentence)):
        labels = " ".join(f"{offset}:{particle}:{code}" for offset, particle, code in record.labels)
        row = "\t".join([record.sentence, record.document, record.split, record.sample, labels])
        rows.setdefault(record.source, [_HEADER]).append(row)
    folder.mkdir(parents=True, exist_ok=True)
    for source, lines in rows.items():
        with replacing(folder / f"{source}.tsv") as temporary:
            temporary.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
