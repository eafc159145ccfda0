"""The actions that ask a model for advice: `suggest`, `check` and `induce`."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from shinsokaku.cli.dictionary import inputs
from shinsokaku.cli.dictionary.options import answering, labelled, reading
from shinsokaku.cli.options import positive, typed
from shinsokaku.errors import InputError
from shinsokaku.formats.stored import read_analysed
from shinsokaku.formats.tables import write_table
from shinsokaku.predicates import induction, reports
from shinsokaku.predicates.assistant import Finding
from shinsokaku.predicates.files import Row
from shinsokaku.predicates.notation import NotationError, parse_entry

_SLOT = re.compile(r"[NＮ]\d\s*[(（ぁ-ん]")


def suggest_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "entries", type=Path, nargs="?", metavar="ENTRIES", help="one a line, or a table; - is standard input"
    )
    add("-t", "--text", type=typed, action="append", metavar="ENTRY", help="an entry; may be repeated")
    add("-k", "--top", type=positive, default=5, metavar="N", help="how many suggestions (default: 5)")
    reading(parser)
    answering(parser)


def suggest(options: argparse.Namespace) -> None:
    """rank the attributes of entries, with evidence"""
    path = options.entries
    if not path and not options.text:
        raise InputError("name a file of entries, or give one with -t")
    if path and _SLOT.search(str(path)) and not path.exists():
        raise InputError("no such file; give an entry itself with -t", path)
    rows = [*_typed_rows(options), *(inputs.read_rows(options, path) if path else ())]
    if not rows:
        return
    assistant = inputs.chosen_assistant(options)
    top = min(options.top, len(assistant.model.attributes))
    advice = assistant.pipe((row.entry for row in rows), top)
    reports.write_advice(options.output, rows, advice, top, options.to)


def _typed_rows(options: argparse.Namespace) -> Iterator[Row]:
    for text in options.text or ():
        try:
            yield Row(parse_entry(text), 0, {"entry": text}, text)
        except NotationError as fault:
            inputs.pass_over(options, fault)


def check_options(parser: argparse.ArgumentParser) -> None:
    labelled(parser)
    answering(parser)


def check(options: argparse.Namespace) -> None:
    """list entries whose stored attribute breaks a rule or looks wrong"""
    rows = inputs.dictionary_rows(options)
    entries, assistant = [row.entry for row in rows], inputs.chosen_assistant(options, own_attributes=rows)
    known = [assistant.knows(attribute) for entry in entries for attribute in entry.attributes]
    findings: Iterable[list[Finding]] = assistant.check(entries)
    if assistant.learned(entries).mean() > 0.5 if options.model else 2 * sum(known) < len(known):
        print("checking each fifth of the entries with a model trained on the others", file=sys.stderr)
        inputs.require_training()
        from shinsokaku.training.dictionary import evaluation, fitting

        findings = evaluation.cross_check(entries, fitting.Recipe(conditions=assistant.conditions))
    found = [
        (row.line, row.text, finding.attribute, finding.problem, finding.detail, finding.suggestion)
        for row, faults in zip(rows, findings, strict=True)
        for finding in faults
    ]
    columns = ["line", "entry", "attribute", "problem", "detail", "suggestion"]
    write_table(options.output, columns, found, options.to)
    print(f"{len(found):,} findings in {len(rows):,} entries", file=sys.stderr)


def induce_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "analysed",
        type=Path,
        nargs="+",
        metavar="ANALYSED",
        help="what `analyze` wrote: JSON Lines or Parquet",
    )
    add(
        "--min-count", type=positive, default=2, metavar="N", help="the fewest uses of a pattern (default: 2)"
    )
    answering(parser)


def induce(options: argparse.Namespace) -> None:
    """draft entries from an analysed corpus"""
    assistant = inputs.chosen_assistant(options)
    drafts = induction.induce(chain.from_iterable(map(read_analysed, options.analysed)), options.min_count)
    advice = assistant.pipe((draft.entry for draft in drafts), 3)
    reports.write_drafts(options.output, drafts, advice, options.to)
    used = f"used at least {options.min_count} times (--min-count)"
    print(f"{len(drafts):,} patterns were {used}", file=sys.stderr)
