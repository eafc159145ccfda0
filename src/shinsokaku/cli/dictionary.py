"""`shinsokaku dictionary`: suggest, check and learn the attributes of valency-dictionary entries."""

import argparse
import sys
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shinsokaku import taxonomy
from shinsokaku.atomic import refuse_overwriting
from shinsokaku.cli.dictionary_options import (
    labelled,
    reading,
    ruling,
    tabling,
    training,
    using,
    writing,
)
from shinsokaku.cli.options import positive, typed
from shinsokaku.errors import InputError, require_extra
from shinsokaku.formats.output import write_lines
from shinsokaku.formats.stored import read_analysed
from shinsokaku.formats.tables import write_table
from shinsokaku.model_file import ModelFile
from shinsokaku.predicates import reports, tree
from shinsokaku.predicates.assistant import Assistant
from shinsokaku.predicates.categories import Categories
from shinsokaku.predicates.conditions import SHIPPED, Conditions, read_conditions
from shinsokaku.predicates.files import Row, read_entries
from shinsokaku.predicates.induction import induce
from shinsokaku.predicates.notation import parse_entry

if TYPE_CHECKING:
    from shinsokaku.training.dictionary.fitting import Recipe

_INPUTS = ("entries", "model", "conditions", "taxonomy", "judgements", "analysed", "archive")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(function: Callable[[argparse.Namespace], None], *groups: Callable[[Any], None]) -> Any:
        added = actions.add_parser(function.__name__[1:], help=function.__doc__, description=function.__doc__)
        added.set_defaults(action=function)
        for group in groups:
            group(added)
        return added.add_argument

    add = action(_suggest, reading, using, ruling, tabling)
    add(
        "entries",
        type=Path,
        nargs="?",
        metavar="ENTRIES",
        help="one entry a line, or a table; - is standard input",
    )
    add(
        "-t",
        "--text",
        type=typed,
        action="append",
        default=[],
        metavar="ENTRY",
        help="an entry; may be repeated",
    )
    add("-k", "--top", type=positive, default=5, metavar="N", help="how many suggestions (default: 5)")

    action(_check, labelled, using, ruling, tabling)

    add = action(_train, labelled, training, ruling)
    add("-o", "--output", type=Path, required=True, metavar="MODEL")

    add = action(_evaluate, labelled, training, using, ruling, tabling)
    add(
        "--hold-out",
        choices=("entries", "predicates"),
        default="entries",
        help="a tenth of the entries (default), or of the predicates: the split named test, if any",
    )
    add("--only", choices=("closed", "blind"), help="run one of the two tests")
    add("--merge", action="store_true", help="take entries that share slots and predicate as one")
    add(
        "--judgements",
        type=Path,
        metavar="FILE",
        help="entries with the other attributes that are acceptable",
    )
    add("--errors", type=Path, metavar="FILE", help="write the wrong first answers here, to be judged")
    add("--sentences", action="store_true", help="also score `analyze --fast` on the entries as sentences")

    add = action(_induce, using, ruling, tabling)
    add(
        "analysed",
        type=Path,
        nargs="+",
        metavar="ANALYSED",
        help="what `analyze` wrote, as JSON Lines or Parquet",
    )
    add(
        "--min-count",
        type=positive,
        default=2,
        metavar="N",
        help="the fewest uses of a pattern (default: 2)",
    )

    add = action(_conditions, reading, writing)
    add("entries", type=Path, nargs="?", metavar="ENTRIES", help="propose conditions from these entries")
    add(
        "--tolerance",
        type=float,
        default=0.01,
        metavar="SHARE",
        help="of an attribute's entries that may break its rules (default: 0.01)",
    )
    add("--taxonomy", type=Path, metavar="TABLE", help="your taxonomy instead of WordNet")

    action(_rules, writing)("model", type=Path, metavar="MODEL")

    add = action(_export, labelled, training, ruling)
    add("-o", "--output", type=Path, required=True, metavar="STEM", help="write STEM.names and STEM.data")

    add = action(_vectors)
    add("archive", type=Path, metavar="WORDNET", help="an archive of the folders wnja and wordnet30")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")


def run(options: argparse.Namespace) -> int:
    """Malformed entries are reported and passed over, and make the exit status 1."""
    given = [
        value if isinstance(value := getattr(options, name, None), list) else [value] for name in _INPUTS
    ]
    options.inputs = list(filter(None, chain.from_iterable(given)))
    outputs = list(filter(None, (options.output, getattr(options, "errors", None))))
    for output in outputs:
        refuse_overwriting(output, options.inputs)
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError("is named by both -o and --errors; name two files", options.output)
    options.faults = 0
    options.action(options)
    return min(options.faults, 1)


def _suggest(options: argparse.Namespace) -> None:
    """rank the attributes of entries, with evidence"""
    if not options.entries and not options.text:
        raise InputError("name a file of entries, or give one with -t")
    rows = [Row(parse_entry(text), 0, {"entry": text}, text) for text in options.text]
    rows += _rows(options, options.entries) if options.entries else []
    assistant = _assistant(options)
    top = min(options.top, len(assistant.model.attributes))
    reports.write_advice(
        options.output, rows, assistant.pipe((row.entry for row in rows), top), top, options.to
    )


def _check(options: argparse.Namespace) -> None:
    """list entries whose stored attribute breaks a rule or looks wrong"""
    rows = _rows(options, options.entries)
    _require_attributes(rows, options.entries)
    entries, assistant = [row.entry for row in rows], _assistant(options, own_attributes=rows)
    known = [assistant.knows(attribute) for entry in entries for attribute in entry.attributes]
    findings: Iterable[Any] = assistant.check(entries)
    if assistant.learned(entries).mean() > 0.5 if options.model else 2 * sum(known) < len(known):
        print("checking each fifth of the entries with a model trained on the others", file=sys.stderr)
        _require_training()
        from shinsokaku.training.dictionary import evaluation, fitting

        findings = evaluation.cross_check(entries, fitting.Recipe(conditions=assistant.conditions))
    found = [
        (row.line, row.text, finding.attribute, finding.problem, finding.detail, finding.suggestion)
        for row, faults in zip(rows, findings, strict=True)
        for finding in faults
    ]
    write_table(
        options.output, ["line", "entry", "attribute", "problem", "detail", "suggestion"], found, options.to
    )
    print(f"{len(found):,} findings in {len(rows):,} entries", file=sys.stderr)


def _train(options: argparse.Namespace) -> None:
    """train a model on entries with attributes of any inventory"""
    recipe = _recipe(options)
    from shinsokaku.training.dictionary.fitting import train

    stored = train((row.entry for row in _labelled_rows(options)), recipe)
    stored.save(options.output)
    attributes = len(stored.settings["attributes"])
    print(f"{options.output}: {stored.card['examples']:,} examples of {attributes:,} attributes")


def _evaluate(options: argparse.Namespace) -> None:
    """the paper's Table 1 on your entries; with --model, that model's figures on all of them"""
    recipe = _recipe(options)
    from shinsokaku.training.dictionary import evaluation, examples, sentences, table

    rows = _labelled_rows(options)
    judged = None
    if options.judgements:
        judged = {
            str(entry): entry.attributes
            for entry in examples.merged(row.entry for row in _rows(options, options.judgements))
        }
    if options.model:
        assistant = _assistant(options)
        found = evaluation.answers(assistant, examples.merged(row.entry for row in rows), judged)
        runs = [table.Run(options.model.name, assistant.model.stored, found, evaluation.figures(found))]
    else:
        splits = [row.cell("split") for row in rows]
        rest, held_out = table.parts(
            [row.entry for row in rows], splits if options.hold_out == "predicates" else None, options.merge
        )
        repeats = [recipe.repeat] if options.several else [True, False]
        runs = list(
            table.runs(
                rest,
                held_out,
                recipe,
                judged,
                [options.only] if options.only else ["closed", "blind"],
                repeats,
            )
        )
    for done in runs:
        if options.sentences and done.model.kind != tree.KIND:
            done.figures.update(sentences.accuracies(done.model, [answer.entry for answer in done.answers]))
    write_table(options.output, *table.laid_out(runs, judged is not None), options.to)
    if options.errors:
        write_table(options.errors, ["entry", "attribute", "stored"], table.errors(runs))


def _induce(options: argparse.Namespace) -> None:
    """draft entries from an analysed corpus"""
    assistant = _assistant(options)
    drafts = induce(chain.from_iterable(map(read_analysed, options.analysed)), options.min_count)
    reports.write_drafts(
        options.output, drafts, assistant.pipe((draft.entry for draft in drafts), 3), options.to
    )
    print(
        f"{len(drafts):,} patterns were used at least {options.min_count} times (--min-count)",
        file=sys.stderr,
    )


def _conditions(options: argparse.Namespace) -> None:
    """propose conditions from your entries; with none, print the shipped conditions"""
    if options.entries is None:
        write_lines(options.output, SHIPPED.read_text("utf-8").splitlines())
        return
    from shinsokaku.training.dictionary.proposal import propose

    if not 0 <= options.tolerance < 1:
        raise InputError(f"the tolerance is a share from 0 to 1, such as 0.02, not {options.tolerance}")
    entries = [row.entry for row in _labelled_rows(options)]
    write_lines(options.output, propose(entries, _categories(options), options.tolerance))


def _rules(options: argparse.Namespace) -> None:
    """print a tree as rules, of which an entry takes the first that it meets"""
    write_lines(options.output, tree.TreeModel(ModelFile.load(options.model, tree.KIND)).rules())


def _export(options: argparse.Namespace) -> None:
    """write the paper's features as C5.0's .names and .data files"""
    options.method = "tree"
    recipe = _recipe(options)
    from shinsokaku.training.dictionary.fitting import export

    names, data = (Path(f"{options.output}.{extension}") for extension in ("names", "data"))
    for path in (names, data):
        refuse_overwriting(path, options.inputs)
    export((row.entry for row in _labelled_rows(options)), recipe, names, data)
    print(f"wrote {names} and {data}")


def _vectors(options: argparse.Namespace) -> None:
    """rebuild the default model's shipped vectors of senses and of English words"""
    require_extra("rebuild", "scipy", "torch", "transformers")
    from shinsokaku.training.dictionary.meanings import write_vectors

    write_vectors(options.archive, options.output)


def _rows(options: argparse.Namespace, path: Path) -> list[Row]:
    def report(fault: InputError) -> None:
        options.faults += 1
        print(fault, file=sys.stderr)

    rows = list(read_entries(path, report, options.encoding))
    if not rows:
        raise InputError("holds no well-formed entry", path)
    return rows


def _labelled_rows(options: argparse.Namespace) -> list[Row]:
    rows = _rows(options, options.entries)
    _require_attributes(rows, options.entries)
    if bare := [row for row in rows if not row.entry.attributes]:
        print(
            InputError(
                f"the first of {len(bare):,} entries left out for lack of an attribute",
                options.entries,
                bare[0].line,
            ),
            file=sys.stderr,
        )
    return [row for row in rows if row.entry.attributes]


def _require_attributes(rows: list[Row], path: Path) -> None:
    if not any(row.entry.attributes for row in rows):
        raise InputError(
            "gives no attributes; add a column named attribute, or end each entry with <ATTRIBUTE>", path
        )


def _categories(options: argparse.Namespace) -> Categories:
    return Categories(options.taxonomy and taxonomy.load(options.taxonomy))


def _chosen_conditions(options: argparse.Namespace) -> Conditions:
    if options.no_conditions:
        return Conditions(categories=_categories(options))
    return read_conditions(options.conditions or SHIPPED, _categories(options), options.strict)


def _assistant(options: argparse.Namespace, own_attributes: Iterable[Row] = ()) -> Assistant:
    assistant = Assistant(options.model, _chosen_conditions(options))
    attributes = [
        *assistant.model.attributes,
        *(name for row in own_attributes for name in row.entry.attributes),
    ]
    if options.conditions and (unused := assistant.conditions.unused(attributes)):
        print(f"{options.conditions}: no attribute is named {', '.join(unused[:5])}", file=sys.stderr)
    return assistant


def _require_training() -> None:
    require_extra("train", "scipy")


def _recipe(options: argparse.Namespace) -> "Recipe":
    _require_training()
    from shinsokaku.training.dictionary.fitting import Recipe

    if options.method != "tree" and (options.guided or options.min_cases > 1):
        raise InputError("--guided and --min-cases are for --method tree")
    return Recipe(
        options.method,
        options.several != "omit",
        _chosen_conditions(options),
        options.guided,
        options.min_cases,
    )
