"""Stand-off label files: one per source, a row per sentence, no text."""

from collections.abc import Iterable
from pathlib import Path

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.model_file import DATA
from shinsokaku.training.corpus.records import Mark, Record

ORIGINAL = DATA / "labels"
"""The first 32,400 sentences, which hold all of dev and test. Its folder `added` has further train
sentences, and the rows that replace re-read ones."""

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


def _mark(label: str) -> Mark:
    offset, particle, code = label.split(":")
    return int(offset), particle, code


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
