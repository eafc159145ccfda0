"""`shinsokaku explain`: why a naive Bayes model chose each class, or which features mark its classes."""

import argparse
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import msgspec

from shinsokaku.analyzer import batches
from shinsokaku.cases import naive_bayes
from shinsokaku.cases.explanation import Explanation, explain
from shinsokaku.cli.options import positive, typed
from shinsokaku.formats.reading import Reader
from shinsokaku.formats.tables import write_table
from shinsokaku.formats.terminal import aligned, printable
from shinsokaku.model_file import ModelFile


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no text, lists each class's features with the highest tf-idf."
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files as for analyze; - for standard input")
    parser.add_argument("-t", "--text", type=typed, action="append", default=[], help="explain this string")
    parser.add_argument(
        "--model", type=Path, required=True, metavar="PATH", help="made by train --method naive-bayes"
    )
    parser.add_argument(
        "--to", type=str.lower, choices=("table", "jsonl"), default="table", help="default: table"
    )
    parser.add_argument(
        "--top", type=positive, default=5, metavar="N", help="features to list a class (default: 5)"
    )
    parser.add_argument(
        "--column", type=typed, metavar="NAME", help="the column of a table that holds the text"
    )
    parser.add_argument("--encoding", metavar="NAME", help="the files' encoding, if it is not found")


def run(options: argparse.Namespace) -> None:
    model = naive_bayes.NaiveBayesModel(ModelFile.load(options.model, naive_bayes.KIND))
    if not (options.paths or options.text):
        tops = model.counts.top_features(options.top)
        rows = (
            (label.code, model.settings.features[row], round(tfidf, 2), int(model.counts.n_fc[row, column]))
            for column, label in enumerate(model.settings.classes)
            for row, tfidf in tops[column]
        )
        write_table(None, ("class", "feature", "tfidf", "examples"), rows, options.to)
        return
    reader = Reader(encoding=options.encoding, column=options.column)
    passages = chain(
        *map(reader.read_string, options.text), *map(reader.read_file, reader.files(options.paths))
    )
    found = None
    for batch in batches((passage.text for passage in passages), len):
        for found in explain(model, batch):
            print(msgspec.json.encode(found).decode() if options.to == "jsonl" else "\n".join(_lines(found)))
    if found is None:
        print(f"the text has no {' or '.join(model.settings.particles)} to explain", file=sys.stderr)


def _lines(found: Explanation) -> Iterator[str]:
    start, end = found.particle_start, found.particle_start + len(found.particle)
    yield printable(
        f"{found.text[max(start - 40, 0) : start]}[{found.text[start:end]}]{found.text[end : end + 40]}"
    )
    if found.runner_up is None:
        yield "  no case use, says the fast model\n"
        return
    yield printable(f"  {found.label} ({found.confidence:.1%}) rather than {found.runner_up}")
    rows = (
        (round(reason.weight, 2), *(reason.counts or ("", "")), " ".join([reason.feature, *reason.words]))
        for reason in found.reasons
    )
    yield from (f"  {line}" for line in aligned([("weight", found.label, found.runner_up, "feature"), *rows]))
    yield ""
