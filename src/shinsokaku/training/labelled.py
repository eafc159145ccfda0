"""Labelled sentences from a built corpus, from our JSON Lines, or from a user's spreadsheet."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from shinsokaku.errors import InputError
from shinsokaku.formats import chunagon
from shinsokaku.formats.cells import cell_text, is_blank, plain_name
from shinsokaku.formats.tables import Table, read_table
from shinsokaku.roles import BY_CODE, DEEP_CASES, LABELS, NON, OTHER, PARTICLES
from shinsokaku.training.corpus.build import read_labelled
from shinsokaku.training.corpus.records import Mark, Record

_COLUMNS = {
    "sentence": ("sentence", "文", "例文", "本文", "用例", "text", "テキスト", "example"),
    "particle": ("particle", "助詞", "格助詞"),
    "offset": ("particle_start", "offset", "位置", "position"),
    "label": (
        "label",
        "labels",
        "ラベル",
        "role",
        "役割",
        "意味役割",
        "deep_case",
        "深層格",
        "class",
        "用法",
    ),
    "split": ("split",),
    "sample": ("sample",),
    "source": ("source", "corpus", "genre", "コーパス", "ジャンル"),
    "document": ("document",),
}
"""The names that each column may have. Of two that a table has, the earlier is read."""
_SPLITS = {"": "train", "training": "train", "val": "dev", "valid": "dev", "validation": "dev"}

_PARTICLE = "|".join(PARTICLES)
_MARKER = re.compile(
    f"(?P<particle>{_PARTICLE})(?:[はもの]|(?P<second>{_PARTICLE})[はも]?|(?P<compound>.{{1,7}}))?"
)
_MARKED = re.compile(
    rf"(?:[\[［【〔{{｛<＜]+|[*＊]+)((?:{_PARTICLE})[ぁ-ん一-鿿]{{0,6}})(?:[\]］】〕}}｝>＞]+|[*＊]+)"
)
_BRACKETED = re.compile(r"[\[［【].{0,30}?[\]］】]")
_ENDS_IN_PARTICLE = re.compile(f"(?:{_PARTICLE})(?=[はも]?$)")
_CODE_OF_NAME = {
    plain_name(name): label.code
    for label in LABELS
    for name in (label.code, label.role, label.japanese)
    if name
}


@dataclass(frozen=True)
class LabelledData:
    """Records with where they come from. Our roles' labels are codes, however the file spells them."""

    path: Path
    records: list[Record]
    lines: list[int | None]

    def fault(self, message: str, record: int | None = None) -> InputError:
        return InputError(message, self.path, None if record is None else self.lines[record])

    def where(self, wanted: Callable[[Record], bool]) -> "LabelledData":
        kept = [at for at, record in enumerate(self.records) if wanted(record)]
        return LabelledData(self.path, [self.records[at] for at in kept], [self.lines[at] for at in kept])

    def names(self) -> Counter[str]:
        return Counter(label for record in self.records for _, _, label in record.labels)

    def has_roles(self) -> bool:
        return all(name.removesuffix("+") in BY_CODE for name in self.names())

    def has_deep_cases(self) -> bool:
        """Whether the labels are the paper's eight classes. Seven of those are also names of roles."""
        marks = {(particle, label) for record in self.records for _, particle, label in record.labels}
        return all(
            label == NON or (label in DEEP_CASES and particle.startswith(("に", "まで")))
            for particle, label in marks
        )


def read_labelled_data(path: str | os.PathLike[str], *, encoding: str | None = None) -> list[Record]:
    """Every sentence with its labels, in the file's order. A bad row raises an error that names it."""
    return load_labelled(path, encoding=encoding).records


def load_labelled(path: str | os.PathLike[str], *, encoding: str | None = None) -> LabelledData:
    if Path(path).is_dir():
        records = read_labelled(Path(path))
        return LabelledData(Path(path), records, [None] * len(records))
    if Path(path).is_file() and not Path(path).stat().st_size:  # as when every correction was undone
        raise InputError("holds no labelled particle", path)
    table = read_table(
        path, [(*_COLUMNS["sentence"], chunagon.COLUMNS[0]), _COLUMNS["label"]], encoding=encoding
    )
    if table.find(chunagon.COLUMNS[0]):
        table = _with_sentences(table)
    columns = {field: column for field, names in _COLUMNS.items() if (column := table.find(*names))}
    columns |= _our_columns(table, columns["label"])
    data = LabelledData(Path(path), [], [])
    for number, row in table:
        if all(
            field in columns and is_blank(row[columns[field]]) for field in ("offset", "particle", "label")
        ):
            continue  # how `analyze` writes a sentence with no argument
        try:
            data.records.append(_record(row, columns))
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        data.lines.append(number)
    if not data.names():
        raise data.fault("holds no labelled particle")
    _settle_names(data)
    return data


def _our_columns(table: Table, label: str) -> dict[str, str]:
    """`analyze` and `search` put our columns after the input's, and number a name that is in use."""
    if not {"particle_start", "deep_case", "confidence", "source"} <= {*table.columns}:
        return {}
    found = (re.fullmatch(r"(source|sentence|particle|role)(_\d+)?", column) for column in table.columns)
    ours = {match[1]: match[0] for match in found if match}
    if "role" in ours and plain_name(label) == "role":
        ours["label"] = ours["role"]
    elif "role" in ours and table.columns.index(label) < table.columns.index(ours["source"]):
        raise InputError(
            f"has both {label}, among your own columns, and {ours['role']}; "
            f"to learn {label}, move it to the end, and to learn {ours['role']}, rename {label}",
            table.source,
        )
    return {field: ours[field] for field in ("sentence", "particle", "label") if field in ours}


def _with_sentences(concordance: Table) -> Table:
    """A concordance with columns for the sentence around each key, and for the key's place in it."""
    rows = list(concordance)
    passages = chunagon.read(Table(concordance.source, concordance.columns, iter(rows)))
    for (_, cells), passage in zip(rows, passages, strict=True):
        start, end = passage.key or (0, 0)
        cells.update(sentence=passage.text, particle=passage.text[start:end], particle_start=start)
    return Table(
        concordance.source, ["sentence", "particle", "particle_start", *concordance.columns], iter(rows)
    )


def _record(row: Mapping[str, Any], columns: Mapping[str, str]) -> Record:
    listed = isinstance(row.get("labels"), list)
    cells = {
        field: cell_text(row[column])
        for field, column in columns.items()
        if not (listed and field == "label")
    }
    split = plain_name(cells.get("split", ""))
    split = _SPLITS.get(split, split)
    if split not in ("train", "dev", "test"):
        raise ValueError(f"the split must be train, dev or test, not {split!r}")
    if listed:
        text, marks = _listed_marks(row)
    else:
        text, offset, marker = _position(cells)
        marks = [(offset, marker, cells["label"])]
    for offset, marker, label in marks:
        if not label.strip():
            raise ValueError(f"the label of {marker} is empty")
        if offset < 0 or not text.startswith(marker, offset) or not _MARKER.fullmatch(marker):
            found = text[offset : offset + max(len(marker), 1)] if offset >= 0 else ""
            wanted = f", not on {marker}" if found != marker else f", which is none of {' '.join(PARTICLES)}"
            raise ValueError(
                f"the label {label} sits on no particle: offset {offset} is on {found or 'nothing'}{wanted}"
            )
    return Record(
        sentence=cells["sentence"] if listed and columns["sentence"] != "text" else "",
        source=cells.get("source", "").strip(),
        document=cells.get("document", ""),
        split=split,
        sample=plain_name(cells.get("sample", "")) or "random",
        text=text,
        labels=marks,
    )


def _listed_marks(row: Mapping[str, Any]) -> tuple[str, list[Mark]]:
    try:
        text, marks = msgspec.convert(
            (row.get("text"), row["labels"]), tuple[str, list[tuple[int, str, str | int]]]
        )
    except msgspec.ValidationError:
        raise ValueError('expected {"text": "駅に行く", "labels": [[1, "に", "GOL"]]}') from None
    return text, [(offset, particle, str(label)) for offset, particle, label in marks]


def _position(cells: Mapping[str, str]) -> tuple[str, int, str]:
    """A spreadsheet row's sentence without its mark, and the offset and text of the labelled particle."""
    named = cells.get("particle", "").strip()
    text = cells["sentence"]
    if not text.strip():
        raise ValueError("the sentence is empty")
    if written := cells.get("offset", "").strip():
        if not re.fullmatch(r"\d{1,9}(\.0)?", written):
            raise ValueError(f"the offset must be a whole number, counted from 0, not {written!r}")
        offset = int(written.partition(".")[0])
        found = _MARKER.match(text, offset)
        return text, offset, named or (found["particle"] if found else text[offset : offset + 1])
    marked = list(_MARKED.finditer(text))
    marked = [mark for mark in marked if mark[1] in PARTICLES] or marked  # not a bracketed word: 【はがき】
    if len(marked) > 1:
        raise ValueError("more than one particle is marked; give each a row of its own")
    if marked:
        [mark] = marked
        return text[: mark.start()] + mark[1] + text[mark.end() :], mark.start(), mark[1]
    if not named and (bracketed := _BRACKETED.search(text)):
        raise ValueError(f"the mark {bracketed[0]} sits on no particle; mark one alone, as in 東京[に]行く")
    named = named or "に"
    if text.count(named) != 1:
        count = f"{named} {text.count(named)} times" if named in text else f"no {named}"
        raise ValueError(f"the sentence has {count} and no marked particle; mark one, as in 東京[に]行く")
    ending = (
        None if named.startswith(PARTICLES) else _ENDS_IN_PARTICLE.search(named)
    )  # a whole phrase: 東京に
    return (
        (text, text.index(named) + ending.start(), ending[0]) if ending else (text, text.index(named), named)
    )


def _settle_names(data: LabelledData) -> None:
    """Give each class one spelling, and each mark one particle."""
    names = data.names()
    spelling: dict[str, str] = {plain_name(NON): NON}
    for name, _ in names.most_common():
        spelling.setdefault(plain_name(name), name.strip())
    _rename(data, {name: spelling[plain_name(name)] for name in names})
    if data.has_deep_cases():
        compounds = False
    else:
        codes = {name: _code(name) for name in data.names()}
        compounds = all(codes.values())
        if compounds:
            _rename(data, codes)
        else:
            _refuse_slip(data, {name for name, code in codes.items() if not code})
    for record in data.records:
        record.labels = [single for mark in record.labels for single in _single_particles(mark, compounds)]


def _code(name: str) -> str:
    """The code of a role, given by its code or its English or Japanese name; empty for any other label."""
    plain = plain_name(name)
    code = _CODE_OF_NAME.get(plain.removesuffix("+"), "")
    return f"{code}+" if code not in ("", NON) and plain.endswith("+") else code


def _rename(data: LabelledData, new: Mapping[str, str]) -> None:
    if any(old != name for old, name in new.items()):
        for record in data.records:
            record.labels = [(offset, particle, new[label]) for offset, particle, label in record.labels]


def _refuse_slip(data: LabelledData, foreign: set[str]) -> None:
    """A slip of the pen must not turn a file of our labels into a new set of classes."""
    names = data.names()
    if names.keys() - foreign <= {*DEEP_CASES, NON}:
        foreign = foreign - {OTHER}
    if foreign and all(names[name] == 1 for name in foreign) and 10 * len(foreign) < names.total():
        for index, record in enumerate(data.records):
            for name in foreign.intersection(label for _, _, label in record.labels):
                advice = "correct it, or give a new class two rows or more"
                raise data.fault(
                    f"{name!r} is not a role or deep case, as the other labels are; {advice}", index
                )


def _single_particles(mark: Mark, compounds: bool) -> Iterable[Mark]:
    """As in our corpus: には and について are labelled on their に, and までに on both particles."""
    offset, marker, label = mark
    if marker in PARTICLES:
        return [mark]
    parts = _MARKER.fullmatch(marker)
    assert parts
    if parts["second"]:
        return [(offset, parts["particle"], label), (offset + parts.start("second"), parts["second"], label)]
    is_compound = compounds and parts["compound"] and label != NON
    return [(offset, parts["particle"], f"{label.removesuffix('+')}+" if is_compound else label)]
