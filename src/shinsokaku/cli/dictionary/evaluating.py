"""The action `evaluate`: the paper's Table 1."""

import argparse
import sys
from pathlib import Path

from shinsokaku.cli.dictionary import inputs
from shinsokaku.cli.dictionary.options import answering, labelled, training
from shinsokaku.formats.tables import write_table
from shinsokaku.predicates import tree


def evaluate_options(parser: argparse.ArgumentParser) -> None:
    labelled(parser)
    training(parser)
    answering(parser)
    add = parser.add_argument
    add(
        "--hold-out",
        choices=("entries", "predicates"),
        default="entries",
        help="a tenth of the entries (default), or of the predicates: the split named test, if any",
    )
    add("--only", choices=("closed", "blind"), help="run one of the two tests")
    add("--merge", action="store_true", help="take entries that share slots and predicate as one")
    add("--judgements", type=Path, metavar="FILE", help="entries with other attributes that are acceptable")
    add("--errors", type=Path, metavar="FILE", help="write the wrong first answers here, to be judged")
    add("--sentences", action="store_true", help="also score a default model on the entries as sentences")


def evaluate(options: argparse.Namespace) -> None:
    """the paper's Table 1 on your entries; with --model, that model's figures on all of them"""
    recipe = inputs.chosen_recipe(options)
    from shinsokaku.training.dictionary import evaluation, examples, sentences, table

    rows = inputs.labelled_rows(options)
    entries = [row.entry for row in rows]
    judged = None
    if options.judgements:
        accepted = examples.merged(row.entry for row in inputs.read_rows(options, options.judgements))
        judged = {str(entry): entry.attributes for entry in accepted}
    if options.model:
        assistant, scored = inputs.chosen_assistant(options), examples.merged(entries)
        if learned := int(assistant.learned(scored).sum()):
            seen = f"was trained on {learned:,} of these {len(scored):,} entries"
            print(f"{options.model}: {seen}; for a blind test, leave out --model", file=sys.stderr)
        found = evaluation.answers(assistant, scored, judged)
        runs = [table.Run(options.model.name, assistant.model.stored, found, evaluation.figures(found))]
    else:
        splits = [row.cell("split") for row in rows] if options.hold_out == "predicates" else None
        tests = [options.only] if options.only else ["closed", "blind"]
        repeats = [recipe.repeat] if options.several else [True, False]
        runs = list(table.runs(*table.parts(entries, splits, options.merge), recipe, judged, tests, repeats))
    for done in runs:
        if options.sentences and done.model.kind != tree.KIND:
            done.figures.update(sentences.accuracies(done.model, [answer.entry for answer in done.answers]))
    write_table(options.output, *table.laid_out(runs, judged is not None), options.to)
    if options.errors:
        write_table(options.errors, ["entry", "attribute", "stored"], table.errors(runs))
