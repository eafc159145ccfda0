"""The human annotation of KWDLC and WAC: bunsetsu, heads, named entities and time relations."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from msgspec import Struct

_PHRASE = re.compile(r"([*+]) (-?\d+)([DPIA])(?: |$)")
_ENTITY = re.compile(r"<NE:([A-Z]+):(.+?)>")
_TIME = re.compile(r'<rel type="時間"[^>]*? sid="([^"]+)" id="(\d+)"')
_ENTITY_NAMES = {
    "PERSON": "person",
    "LOCATION": "location",
    "ORGANIZATION": "organisation",
    "ARTIFACT": "artefact",
    "DATE": "date",
    "TIME": "time",
    "MONEY": "money",
    "PERCENT": "percent",
}


class Bunsetsu(Struct):
    start: int
    head: int
    relation: str
    """D for a plain dependency; P, I and A for coordination and apposition."""
    case_particle: int | None = None
    """The offset of the case particle that ends it, punctuation aside."""
    is_time: bool = False
    """Whether a predicate of the sentence has it as its 時間."""
    is_predicate: bool = False


class AnnotatedSentence(Struct):
    id: str
    split: str
    text: str
    bunsetsu: list[Bunsetsu]
    entities: list[tuple[int, int, str]]

    @property
    def source(self) -> str:
        return "wac" if self.id.startswith("wiki") else "kwdlc"


def read_treebank(files: Mapping[str, bytes]) -> Iterator[AnnotatedSentence]:
    """The sentences of a Kyoto corpus, each with its document's official split."""
    split_of = {
        document: PurePosixPath(path).stem
        for path, content in files.items()
        if path.endswith(".id")
        for document in content.decode().split()
    }
    for path, content in files.items():
        if path.endswith(".knp"):
            split = split_of.get(PurePosixPath(path).stem, "train")
            for block in content.decode().split("\nEOS\n")[:-1]:
                yield _sentence(block.split("\n"), split)


def _sentence(lines: list[str], split: str) -> AnnotatedSentence:
    sentence = AnnotatedSentence(lines[0].split()[1].removeprefix("S-ID:"), split, "", [], [])
    base_phrases: list[tuple[int, Bunsetsu, str]] = []  # start, its bunsetsu, its tags
    for line in lines[1:]:
        phrase = _PHRASE.match(line)
        if phrase and phrase[1] == "*":
            sentence.bunsetsu.append(Bunsetsu(len(sentence.text), int(phrase[2]), phrase[3]))
        elif phrase:
            base_phrases.append((len(sentence.text), sentence.bunsetsu[-1], line))
        else:
            surface, _, _, pos, _, subdivision, *_ = line.split(" ")
            current = sentence.bunsetsu[-1]
            if pos != "特殊":
                current.case_particle = len(sentence.text) if subdivision == "格助詞" else None
            current.is_predicate |= pos in ("動詞", "形容詞", "判定詞")
            sentence.text += surface

    ends = [start for start, _, _ in base_phrases[1:]] + [len(sentence.text)]
    for (_, _, tags), end in zip(base_phrases, ends, strict=False):
        for kind, name in _ENTITY.findall(tags):  # tagged on the base phrase where it ends
            start = sentence.text.rfind(name, 0, end)
            if start >= 0 and kind in _ENTITY_NAMES:
                sentence.entities.append((start, start + len(name), _ENTITY_NAMES[kind]))
        for sentence_id, target in _TIME.findall(tags):
            if sentence_id == sentence.id and int(target) < len(base_phrases):
                base_phrases[int(target)][1].is_time = True
    return sentence
