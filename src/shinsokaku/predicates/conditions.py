"""Necessary conditions on an attribute's entries (section 3 of the paper), and the file that holds them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from shinsokaku.errors import InputError
from shinsokaku.formats.decoding import read_lines
from shinsokaku.formats.names import PathLike
from shinsokaku.model_file import DATA
from shinsokaku.predicates.categories import Categories
from shinsokaku.predicates.notation import Entry, plain_attribute
from shinsokaku.predicates.words import ADJECTIVE, cached_head

SHIPPED = DATA / "conditions.txt"

_SLOTS = r"N\d+(?: or N\d+)*"
_FORMS = {
    "has": re.compile(rf"has (?P<slots>{_SLOTS})", re.I),
    "has no": re.compile(rf"has no (?P<slots>{_SLOTS})", re.I),
    "is not": re.compile(r"(?P<slots>N\d+) is not (?P<names>.+)", re.I),
    "is": re.compile(r"(?P<slots>N\d+) is (?P<names>.+)", re.I),
    "predicate is": re.compile(r"predicate is (?:an? )?(?P<names>verb|adjective)", re.I),
}


class Rule(NamedTuple):
    test: str
    """has, has no, is, is not or predicate is."""
    slots: tuple[int, ...] = ()
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        slots, names = " or ".join(f"N{number}" for number in self.slots), " or ".join(self.names)
        return f"{slots} {self.test} {names}" if slots and names else f"{self.test} {slots}{names}"

    def holds(self, entry: Entry, categories: Categories) -> bool:
        """Whether an unfolded entry meets the rule. An absent or unknown filler breaks none."""
        if self.test == "predicate is":
            return (cached_head(entry.predicate).kind >= ADJECTIVE) == (self.names[0] == "adjective")
        slots = [slot for slot in entry.slots if slot.number in self.slots]
        if not self.names:
            return bool(slots) == (self.test == "has")
        above = [categories.above(filler) for slot in slots for filler in slot.fillers]
        return not above or any(
            not found or found.isdisjoint(self.names) == (self.test == "is not") for found in above
        )


def parse_rule(text: str) -> Rule | None:
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    for test, form in _FORMS.items():
        if match := form.fullmatch(text):
            parts = match.groupdict()
            names = parts.get("names", "")
            listed = (
                re.split(" or ", names.lower() if test == "predicate is" else names, flags=re.I)
                if names
                else []
            )
            return Rule(test, tuple(map(int, re.findall(r"\d+", parts.get("slots", "")))), tuple(listed))
    return None


class Conditions:
    """The rules of each attribute. Those of `a/b` hold for `a/b/c` too."""

    def __init__(
        self, rules: Mapping[str, Sequence[Rule]] | None = None, categories: Categories | None = None
    ) -> None:
        self._rules = {plain_attribute(name): found for name, found in (rules or {}).items()}
        self.categories = categories or Categories()
        self._of_attribute: dict[str, list[Rule]] = {}

    def of(self, attribute: str) -> list[Rule]:
        if attribute not in self._of_attribute:
            found = (rule for name in _lineage(attribute) for rule in self._rules.get(name, ()))
            self._of_attribute[attribute] = list(dict.fromkeys(found))
        return self._of_attribute[attribute]

    def broken(self, entry: Entry, attribute: str) -> Rule | None:
        """The first of the attribute's rules that an unfolded entry breaks."""
        return next((rule for rule in self.of(attribute) if not rule.holds(entry, self.categories)), None)

    def unused(self, attributes: Iterable[str]) -> list[str]:
        """The headings that stand for none of these attributes."""
        used = {name for attribute in attributes for name in _lineage(attribute)}
        return [name for name in self._rules if name not in used]


def read_conditions(
    path: PathLike = SHIPPED, categories: Categories | None = None, strict: bool = False
) -> Conditions:
    """The rules of a file. Those that start with `usually` count only if `strict`."""
    categories = categories or Categories()
    rules: dict[str, list[Rule]] = {}
    section = None
    for number, written in enumerate(read_lines(path, "utf-8" if path == SHIPPED else None), 1):
        line = re.sub(r"(^|\s)[#＃].*", "", written).strip()
        if heading := re.fullmatch(r"[\[［](.+)[\]］]", line):
            section = rules.setdefault(plain_attribute(heading[1]), [])
        elif line:
            usually = re.match(r"usually\s", line, re.I)
            rule = parse_rule(line[usually.end() if usually else 0 :])
            if rule is None:
                examples = (
                    "[ATTRIBUTE], has N2 or N3, has no N2, N1 is 主体, N1 is not 主体, predicate is verb"
                )
                raise InputError(f"{line[:60]!r} is no rule; a line is like one of {examples}", path, number)
            if section is None:
                raise InputError("a rule needs an [ATTRIBUTE] line above it", path, number)
            if rule.slots and (unknown := [name for name in rule.names if name not in categories]):
                raise InputError(
                    f"{unknown[0]} is no category of the taxonomy, nor a common name such as 主体",
                    path,
                    number,
                )
            if strict or not usually:
                section.append(rule)
    return Conditions(rules, categories)


def _lineage(attribute: str) -> list[str]:
    steps = plain_attribute(attribute).split("/")
    return ["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)]
