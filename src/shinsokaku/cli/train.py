"""`shinsokaku train`: a deep-case model from labelled sentences."""

import argparse
import sys
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from shinsokaku import InputError, taxonomy
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cases.bayes import DENOMINATORS
from shinsokaku.cases.naive_bayes import Options
from shinsokaku.cli.checks import require_corpus, require_writable
from shinsokaku.training.adaptation import train_fast
from shinsokaku.training.labelled import load_labelled
from shinsokaku.training.naive_bayes import train_naive_bayes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a spreadsheet, labelled JSON Lines, or a built corpus")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument("--method", choices=("fast", "naive-bayes"), default="fast", help="default: fast")
    parser.add_argument("--encoding", metavar="NAME", help="the corpus's encoding, if it is not found")
    fast = parser.add_argument_group("fast")
    fast.add_argument("--anew", action="store_true", help="know only the classes and particles of the corpus")
    bayes = parser.add_argument_group("naive-bayes")
    bayes.add_argument(
        "--depth",
        type=int,
        metavar="N",
        help=f"generalise nouns to this depth; 0 for not at all (default: {Options().depth})",
    )
    bayes.add_argument(
        "--tfidf", type=float, metavar="T", help="drop a class's features with a tf-idf up to T"
    )
    add_shared_options(bayes)
    bayes.add_argument("--pairs", action="store_true", default=None, help="add noun-verb pairs as features")


def add_shared_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--taxonomy", type=Path, metavar="TABLE", help="your own, instead of WordNet")
    parser.add_argument("--alpha", type=float, metavar="A", help="the smoothing (default: 1)")
    parser.add_argument("--denominator", choices=DENOMINATORS, help="of equation 3 (default: printed)")


def naive_bayes_options(options: argparse.Namespace) -> Options:
    return Options(**_given(options))


def _given(options: argparse.Namespace) -> dict[str, Any]:
    values = {name: getattr(options, name, None) for name in Options.__struct_fields__}
    return {name: value for name, value in values.items() if value is not None}


def note(message: str) -> None:
    print(message, file=sys.stderr)


def run(options: argparse.Namespace) -> None:
    given, chosen = _given(options), naive_bayes_options(options)
    if options.method == "fast" and (given or options.taxonomy):
        raise InputError(f"--{next(iter(given), 'taxonomy')} needs --method naive-bayes")
    if options.method != "fast" and options.anew:
        raise InputError("--anew is for the fast method")
    corpus = options.corpus.glob("*.jsonl.gz") if options.corpus.is_dir() else [options.corpus]
    refuse_overwriting(options.output, [*corpus, *filter(None, [options.taxonomy])])
    require_corpus(options.corpus)
    require_writable(options.output)
    with threadpool_limits(1):
        data = load_labelled(options.corpus, encoding=options.encoding)
        if options.method == "fast":
            model = train_fast(data, options.anew, note)
        else:
            own = taxonomy.load(options.taxonomy) if options.taxonomy else None
            model = train_naive_bayes(data, chosen, own, note)
    model.save(options.output)
    note(f"wrote {options.output}; use it with: shinsokaku analyze --model {options.output}")
