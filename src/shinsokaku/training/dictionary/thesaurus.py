"""Entries from the Predicate Thesaurus's spreadsheet and our English patterns."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.formats.cells import cell_text
from shinsokaku.formats.tables import read_table
from shinsokaku.model_file import DATA
from shinsokaku.predicates.notation import Entry, Slot, slot_number
from shinsokaku.training.corpus.archives import download

ENGLISH = DATA / "english.tsv"
"""For each row of the spreadsheet that makes an entry: its id, its split and its English pattern."""
ENTRIES = "entries.tsv"
SPREADSHEET = "pth20210305.xlsx"
_PATH = f"Takeuchi-Lab-LM/python_asa/raw/0949e4e9c7be0cdfe5b109e134f3b21fb2a2be89/asapy/data/{SPREADSHEET}"
_LEVELS = ("大分類１", "大分類２", "中分類")


def obtain(folder: Path, server: str | None) -> Path | None:
    """The spreadsheet in the folder, downloaded first if it is not there and `server` is given."""
    path = folder / SPREADSHEET
    if not path.exists() and server is not None:
        folder.mkdir(parents=True, exist_ok=True)
        download(f"{server.rstrip('/')}/{_PATH}", path)
    return path if path.exists() else None


def build(spreadsheet: Path, output: Path, english: Path = ENGLISH) -> int:
    """Write the table of entries, and return their number."""
    lines = ["\t".join(row) + "\n" for row in _rows(spreadsheet, english)]
    with replacing(output) as temporary:
        temporary.write_text("".join(["id\tentry\treading\tsplit\tattribute\n", *lines]), "utf-8", newline="")
    return len(lines)


def _rows(spreadsheet: Path, english: Path) -> Iterator[Sequence[str]]:
    ours = {row["id"]: row for _, row in read_table(english, encoding="utf-8")}
    for _, cells in read_table(
        spreadsheet, [["id"], ["見出し語"], ["yomi"], *([level] for level in _LEVELS)]
    ):
        row = {column: cell_text(cell).strip() for column, cell in cells.items()}
        if own := ours.pop(row["id"], None):
            entry = Entry(_slots(row), row["見出し語"], own["english"])
            attribute = "/".join(row[level].rstrip("_") for level in _LEVELS)
            yield row["id"], str(entry), row["yomi"], own["split"], attribute
    if ours:
        raise InputError(
            f"has no row with the id {next(iter(ours))}; the edition of 2021-03-05 is needed", spreadsheet
        )


def _slots(row: dict[str, str]) -> tuple[Slot, ...]:
    slots: dict[int, Slot] = {}
    for place in "１２３４５":
        particles = row.get(f"格{place}（表層格）", "").split("・")
        if re.match("[ぁ-ん]", particles[0]):  # a few cells hold a noun or a role instead
            example = row[f"格{place}（事例）"]
            particle = next((particle for particle in particles if example.endswith(particle)), particles[0])
            noun = re.sub(r"[（）\s]", "", example)
            noun = next(
                (noun.removesuffix(end) for end in (particle, *particles) if noun.endswith(end)), noun
            )
            number = slot_number(particle, slots)
            slots[number] = Slot(number, (noun,) if noun else (), (particle,))
    return tuple(slots.values())
