"""`shinsokaku evaluate`: score a model from raw text, and print the tables."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from shinsokaku import Analyzer, InputError
from shinsokaku.cli.checks import require_corpus
from shinsokaku.cli.options import add_labelled_argument, add_model_options
from shinsokaku.formats.terminal import printable, width
from shinsokaku.roles import ROLES
from shinsokaku.training.corpus.records import TREEBANK, read_rows
from shinsokaku.training.corpus.treebank import AnnotatedSentence
from shinsokaku.training.evaluation.kyoto import KyotoReport, score_kyoto
from shinsokaku.training.evaluation.metrics import ClassScore, Share
from shinsokaku.training.evaluation.roles import RoleReport, View, score_roles
from shinsokaku.training.evaluation.thesaurus import score_thesaurus
from shinsokaku.training.labelled import read_labelled_data

_SHORT_NAMES = {label.role: label.code for label in ROLES}


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled_argument(parser)
    add_model_options(parser)
    parser.add_argument(
        "--split",
        choices=("test", "dev", "train", "all"),
        help="default: test, else dev, else all",
    )
    parser.add_argument(
        "--thesaurus", type=Path, metavar="XLSX", help="also check the Predicate Thesaurus's roles"
    )
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(options: argparse.Namespace) -> None:
    require_corpus(options.corpus)
    analyzer = Analyzer(options.fast, options.model)
    records = read_labelled_data(options.corpus, encoding=options.encoding)
    splits = {record.split for record in records}
    split = options.split or ("test" if "test" in splits else "dev" if "dev" in splits else "all")
    records = [record for record in records if split in ("all", record.split)]
    if not records:
        raise InputError(f"has no sentences in the split {split}", options.corpus)
    thesaurus = score_thesaurus(analyzer, options.thesaurus) if options.thesaurus else {}
    roles = score_roles(analyzer, records)
    if not (roles.roles or roles.deep_cases):
        raise InputError("has no labels of the kind that this model gives", options.corpus)

    kyoto = {}
    if options.corpus.is_dir():
        treebank = read_rows(options.corpus / TREEBANK, AnnotatedSentence)
        for source in sorted({sentence.source for sentence in treebank}):
            chosen = [row for row in treebank if row.source == source and split in ("all", row.split)]
            kyoto[source] = score_kyoto(analyzer, chosen)

    if options.json:
        report = {"model": analyzer.model.name, "split": split, **msgspec.structs.asdict(roles)}
        print(
            msgspec.json.format(
                msgspec.json.encode({**report, "kyoto": kyoto, "thesaurus": thesaurus})
            ).decode()
        )
        return
    print(f"{analyzer.model.name}; {len(records):,} sentences ({split})")
    _print_roles(roles)
    for source, scores in kyoto.items():
        _print_kyoto(source, scores)
    _print_shares("Predicate Thesaurus", thesaurus)


def _print_roles(report: RoleReport) -> None:
    views = {
        name: view
        for name, view in (("Deep cases of に", report.deep_cases), ("Roles", report.roles))
        if view
    }
    _print_shares(
        "Summary", {**{name: view.overall for name, view in views.items()}, "NON left alone": report.non}
    )
    for name, view in views.items():
        _print_view(name, view)
    if report.calibration_error is not None:
        print(f"\nExpected calibration error: {report.calibration_error:.3f}")
        rows = (
            (row.min_confidence, _percent(row.answered), _percent(row.accuracy)) for row in report.abstention
        )
        _print_table(("Least confidence", "answered", "accuracy"), rows)


def _print_view(name: str, view: View) -> None:
    _print_classes(name, view.classes)
    print(f"Macro F: {_percent(view.macro_f)}")
    if len(view.by_particle) > 1:
        _print_shares(f"{name}, by particle", view.by_particle)
    _print_shares(f"{name}, by source", view.by_source)
    chosen = list(
        dict.fromkeys([*view.confusion, *(label for row in view.confusion.values() for label in row)])
    )
    _print_table(
        ("right \\ chosen", *(_SHORT_NAMES.get(label, label) for label in chosen)),
        ((gold, *(row.get(label, ".") for label in chosen)) for gold, row in view.confusion.items()),
        gap=1,
    )


def _print_kyoto(source: str, report: KyotoReport) -> None:
    heads = {
        "plain case phrases": report.case_heads,
        "the same, by the nearest predicate": report.nearest_predicate,
        "all bunsetsu": report.all_heads,
    }
    _print_shares(f"Heads in {source}", heads)
    found = {"bunsetsu boundaries": report.boundaries, "entity tokens": report.entities, "time": report.time}
    _print_classes(f"Annotation of {source}", found)


def _print_shares(title: str, shares: Mapping[str, Share]) -> None:
    rows = [
        (name, _percent(share.accuracy), share.right, share.total)
        for name, share in shares.items()
        if share.total
    ]
    if rows:
        _print_table((title, "accuracy", "right", "of"), rows)


def _print_classes(title: str, scores: Mapping[str, ClassScore]) -> None:
    rows = (
        (name, *map(_percent, (row.precision, row.recall, row.f)), row.support)
        for name, row in scores.items()
    )
    _print_table((title, "precision", "recall", "F", "count"), rows)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]], gap: int = 2) -> None:
    """Names to the left, numbers to the right. Never wrapped, though a confusion matrix is wide."""
    cells = [list(map(printable, row)) for row in (header, *rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    print()
    for row in cells:
        pads = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        numbers = (pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True))
        print(row[0] + pads[0], *numbers, sep=" " * gap)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
