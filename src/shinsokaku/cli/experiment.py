"""`shinsokaku experiment`: the experiments of the に paper, as tables and figures."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from shinsokaku import charts, taxonomy
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.checks import require_corpus
from shinsokaku.cli.options import add_labelled_argument
from shinsokaku.cli.train import add_shared_options, naive_bayes_options, note
from shinsokaku.formats.terminal import aligned
from shinsokaku.training.corpus.records import LABELLED
from shinsokaku.training.labelled import load_labelled
from shinsokaku.training.ni_paper.grid import Grid
from shinsokaku.training.ni_paper.report import FILES, write_report

_OUTPUT = Path("build/experiment")


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled_argument(parser)
    parser.add_argument(
        "-o", "--output", type=Path, default=_OUTPUT, metavar="FOLDER", help=f"default: {_OUTPUT}"
    )
    add_shared_options(parser)


def run(options: argparse.Namespace) -> None:
    charts.require_charts()
    chosen = naive_bayes_options(options)
    require_corpus(options.corpus)
    # Of a built corpus, only the original labels: later ones were picked or changed with a model's help.
    corpus = options.corpus / LABELLED if options.corpus.is_dir() else options.corpus
    data = load_labelled(corpus, encoding=options.encoding)
    hierarchy = taxonomy.load(options.taxonomy) if options.taxonomy else taxonomy.wordnet()
    for name in FILES:
        refuse_overwriting(options.output / name, [corpus, *filter(None, [options.taxonomy])])
    options.output.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        tables = write_report(Grid(data, hierarchy, chosen.alpha, note), chosen.denominator, options.output)
    for name in ("summary", "table2", "table3"):
        if table := tables.get(name):
            print(table.title, *aligned([table.columns, *table.rows]), "", sep="\n")
    note(f"wrote the tables and figures to {options.output}; start with report.md")
