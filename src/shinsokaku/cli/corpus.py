"""`shinsokaku corpus`: build the labelled corpus, pick sentences to label, and merge the answers."""

import argparse
import random
import sys
from pathlib import Path

from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cases.loading import load_model
from shinsokaku.cases.shipped import default_model
from shinsokaku.cli.checks import require_writable, share
from shinsokaku.cli.options import CORPUS, add_corpus_option, positive
from shinsokaku.errors import InputError, require_extra
from shinsokaku.formats.output import write_lines
from shinsokaku.training.corpus import archives, build, labels, selection, sheets
from shinsokaku.training.corpus.records import UNLABELLED, Record, read_rows
from shinsokaku.training.dictionary import thesaurus


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    building = actions.add_parser("build", help="join the labels to the text of their six sources")
    building.add_argument(
        "-o", "--output", type=Path, default=CORPUS, metavar="FOLDER", help=f"default: {CORPUS}"
    )
    building.add_argument(
        "--archives", type=Path, metavar="FOLDER", help="read SOURCE.tar.* from here, and download nothing"
    )
    building.add_argument(
        "--server", default=archives.GITHUB, metavar="URL", help="a mirror to download from"
    )
    building.add_argument(
        "--labels", type=Path, default=labels.ORIGINAL, metavar="FOLDER", help="other label files"
    )
    building.add_argument(
        "--thesaurus",
        type=Path,
        metavar="XLSX",
        help=f"the Predicate Thesaurus (default: {thesaurus.SPREADSHEET} among the archives)",
    )
    building.set_defaults(action=_build)

    picking = actions.add_parser("pick", help="write a sheet of sentences that the models are unsure of")
    add_corpus_option(picking)
    picking.add_argument("-o", "--output", type=Path, required=True, metavar="SHEET")
    picking.add_argument(
        "-n", "--count", type=positive, default=1000, help="how many sentences (default: 1000)"
    )
    picking.add_argument(
        "--model",
        type=Path,
        action="append",
        metavar="PATH",
        help="repeat it to find what models disagree on",
    )
    picking.add_argument(
        "--contradicted",
        type=share,
        metavar="CONFIDENCE",
        help="pick train labels instead that a cross-validated model contradicts with this confidence",
    )
    picking.set_defaults(action=_pick)

    merging = actions.add_parser("merge", help="check the answers to a sheet, and add them to the labels")
    add_corpus_option(merging)
    merging.add_argument("sheet", type=Path, help="what `corpus pick` wrote")
    merging.add_argument("answers", type=Path, nargs="+", help="lines such as: 3f2a91c07b5e 1でINS 2をTHM")
    merging.add_argument(
        "--labels", type=Path, metavar="FOLDER", help="add a round to these label files; else only check"
    )
    merging.set_defaults(action=_merge)


def run(options: argparse.Namespace) -> int | None:
    status: int | None = options.action(options)
    return status


def _build(options: argparse.Namespace) -> None:
    server = None if options.archives else options.server
    folder = options.archives or options.output / "archives"
    for name, count in build.build(options.output, folder, server, options.labels).items():
        print(f"{options.output / name}: {count:,} rows")
    entries = options.output / thesaurus.ENTRIES
    if options.labels != labels.ORIGINAL:  # for other labels, only their own sources are downloaded
        server = None
    if spreadsheet := options.thesaurus or thesaurus.obtain(folder, server):
        print(f"{entries}: {thesaurus.build(spreadsheet, entries):,} rows")
    else:
        print(
            f"{entries}: skipped, since {folder} holds no {thesaurus.SPREADSHEET}; name it with --thesaurus"
        )


def _pick(options: argparse.Namespace) -> None:
    refuse_overwriting(options.output, [*options.corpus.glob("*.jsonl.gz"), *(options.model or ())])
    require_writable(options.output)
    if options.contradicted is None:
        models = [load_model(path) for path in options.model] if options.model else [default_model()]
        picked = selection.most_doubtful(
            read_rows(options.corpus / UNLABELLED, Record), models, options.count
        )
    else:
        require_extra("rebuild", "torch")
        from shinsokaku.training.networks.recipes import cross_validated

        folds = cross_validated(options.corpus, print)
        picked = [found for fold in folds for found in selection.contradicted(*fold, options.contradicted)]
    random.Random(0).shuffle(picked)
    write_lines(options.output, map(sheets.sheet_line, picked[: options.count]))
    print(f"{options.output}: {len(picked[: options.count]):,} sentences")


def _merge(options: argparse.Namespace) -> int:
    if options.labels and not any(options.labels.glob("*.tsv")):
        raise InputError(f"holds no label files to add to; name a copy of {labels.ORIGINAL}", options.labels)
    sentences = {record.sentence: record for record in read_rows(options.corpus / UNLABELLED, Record)}
    for record in sentences.values():
        record.sample = "hard"
    sentences |= {
        record.sentence: record for record in build.read_labelled(options.corpus) if record.split == "train"
    }
    asked = sheets.read_sheet(options.sheet, sentences)
    answered, faults = sheets.read_answers(options.answers, asked)
    for fault in faults:
        print(fault, file=sys.stderr)
    print(f"{len(answered):,} of {len(asked):,} sentences answered, {len(faults):,} faults")
    labelled = [record for record in answered if record.labels]
    if options.labels and labelled and not faults:
        added = options.labels / f"round-{max(labels.rounds(options.labels), default=0) + 1}"
        labels.write_labels(added, labelled)
        print(f"saved in {added}; now run: shinsokaku corpus build --labels {options.labels}")
    return 1 if faults else 0
