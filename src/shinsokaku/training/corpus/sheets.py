"""Labelling sheets: sentences with numbered particles go out, and answers come back to be checked and merged.

A sheet has a line per sentence: its id, a tab, and its text with each particle marked as `[1に]`.
An answer has a line per sentence: the id, then a label for each mark, as in `3f2a91c07b5e 1がAGT 2にGOL`.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from shinsokaku.errors import InputError
from shinsokaku.formats.decoding import read_lines
from shinsokaku.roles import BY_CODE, NON
from shinsokaku.training.corpus.records import Record

UNKNOWN = "?"
"""The answer for a particle that is left without a label."""

_MARK = re.compile(r"\[(\d+)([ぁ-ん]{1,2})\]")
_ANSWER = re.compile(r"(\d+)([ぁ-ん]+):?([A-Z]{3}\+?|\?)")
_COMPOUNDING = ("に", "と", "を", "へ")


def sheet_line(record: Record) -> str:
    text = record.text
    for number, (offset, particle, _) in reversed(list(enumerate(record.labels, 1))):
        text = f"{text[:offset]}[{number}{particle}]{text[offset + len(particle) :]}"
    return f"{record.sentence}\t{text}"


def read_sheet(path: Path, sentences: Mapping[str, Record]) -> dict[str, Record]:
    """The sheet's sentences, each with its marks as unknown labels."""
    asked = {}
    for number, line in _lines(path):
        sentence, _, marked = line.partition("\t")
        if sentence not in sentences or _MARK.sub(r"\2", marked) != sentences[sentence].text:
            raise InputError("is no train sentence of the corpus as `corpus pick` writes it", path, number)
        marks = [
            (len(_MARK.sub(r"\2", marked[: mark.start()])), mark[2], UNKNOWN)
            for mark in _MARK.finditer(marked)
        ]
        asked[sentence] = replace(sentences[sentence], labels=marks)
    return asked


def read_answers(paths: Sequence[Path], asked: Mapping[str, Record]) -> tuple[list[Record], list[InputError]]:
    """The sentences answered without fault, and every fault. A later answer replaces an earlier one."""
    answered: dict[str, Record | InputError] = {}
    for path in paths:
        for number, line in _lines(path):
            sentence, *answers = unicodedata.normalize("NFKC", line).lower().split()
            try:
                answered[sentence] = _answered(asked, sentence, answers)
            except ValueError as error:
                answered[sentence] = InputError(f"{sentence}: {error}", path, number)
    return (
        [record for record in answered.values() if isinstance(record, Record)],
        [fault for fault in answered.values() if isinstance(fault, InputError)],
    )


def _answered(asked: Mapping[str, Record], sentence: str, answers: list[str]) -> Record:
    if sentence not in asked:
        raise ValueError("not on the sheet")
    marks = asked[sentence].labels
    if len(answers) != len(marks):
        raise ValueError(f"{len(answers)} labels for {len(marks)} marks")
    labels = []
    for number, (answer, (offset, particle, _)) in enumerate(zip(answers, marks, strict=True), 1):
        parts = _ANSWER.fullmatch(answer.upper())
        if parts is None or (parts[1], parts[2]) != (str(number), particle):
            raise ValueError(f"expected {number}{particle} and a role's code, not {answer.upper()}")
        code = parts[3]
        if code != UNKNOWN:
            if code.rstrip("+") not in BY_CODE:
                raise ValueError(f"{code} is no role's code")
            if code.endswith("+") and (code == f"{NON}+" or particle not in _COMPOUNDING):
                raise ValueError(f"{particle} cannot be {code}")
            labels.append((offset, particle, code))
    return replace(asked[sentence], labels=labels)


def _lines(path: Path) -> Iterable[tuple[int, str]]:
    return ((number, line.rstrip("\r\n")) for number, line in enumerate(read_lines(path), 1) if line.strip())
