"""Suggestions and drafts as files and tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from shinsokaku.formats.cells import distinct
from shinsokaku.formats.names import PathLike
from shinsokaku.formats.output import output_format
from shinsokaku.formats.tables import write_table
from shinsokaku.predicates.assistant import Advice
from shinsokaku.predicates.files import Row
from shinsokaku.predicates.induction import Draft


def write_advice(
    path: PathLike | None, rows: Sequence[Row], advice: Iterable[Advice], top: int, format: str | None = None
) -> None:
    """JSON Lines; a table with a line for each suggestion; or the user's rows with suggestions added."""
    format = format or output_format(path, "jsonl")
    advised = zip(rows, advice, strict=True)
    if format == "jsonl":
        objects = (
            (row.text, *msgspec.to_builtins([found.suggestions, found.rejected])) for row, found in advised
        )
        write_table(path, ["entry", "suggestions", "rejected"], objects, format)
    elif format in ("table", "html"):
        lines = (line for row, found in advised for line in _lines(row.text, found))
        write_table(path, ["entry", "attribute", "probability", "why"], lines, format)
    else:
        own = list(dict.fromkeys(column for row in rows for column in row.cells))
        added = [
            f"{name}_{rank}"
            for rank in range(1, top + 1)
            for name in ("suggestion", "probability", "evidence")
        ]
        cells = ([*map(row.cells.get, own), *_cells(found, top)] for row, found in advised)
        write_table(path, distinct([*own, *added, "rejected"]), cells, format)


def write_drafts(
    path: PathLike | None, drafts: Sequence[Draft], advice: Iterable[Advice], format: str | None = None
) -> None:
    """A table that can be read back as entries, with the first suggestion as each one's attribute."""
    format = format or output_format(path, "tsv")

    def listed(counts: dict[str, list[tuple[str, int]]]) -> Any:
        filled = {slot: dict(found) for slot, found in counts.items() if found}
        if format == "jsonl":
            return filled
        return "; ".join(
            f"{slot}: {', '.join(f'{name} {count}' for name, count in found.items())}"
            for slot, found in filled.items()
        )

    def cells(draft: Draft, found: Advice) -> list[Any]:
        first = [(best.attribute, best.probability) for best in found.suggestions[:1]]
        alternatives = " | ".join(
            f"{other.attribute} {other.probability:.2f}" for other in found.suggestions[1:]
        )
        return [
            found.entry,
            draft.count,
            *(first[0] if first else (None, None)),
            alternatives,
            listed(draft.roles),
            listed(draft.nouns),
            draft.example,
        ]

    columns = ["entry", "count", "attribute", "probability", "alternatives", "roles", "nouns", "example"]
    write_table(path, columns, map(cells, drafts, advice), format)


def _lines(entry: str, advice: Advice) -> Iterator[tuple[str, str, float, str]]:
    lines = [(found.attribute, found.probability, "; ".join(found.evidence)) for found in advice.suggestions]
    lines += [
        (found.attribute, found.probability, f"rejected by the rule: {found.rule}")
        for found in advice.rejected
    ]
    return (("" if place else entry, *line) for place, line in enumerate(lines))


def _cells(advice: Advice, top: int) -> list[Any]:
    cells = [
        cell
        for found in advice.suggestions
        for cell in (found.attribute, found.probability, "; ".join(found.evidence))
    ]
    rejected = " | ".join(f"{found.attribute} ({found.rule})" for found in advice.rejected)
    return [*cells, *[None] * (3 * top - len(cells)), rejected]
