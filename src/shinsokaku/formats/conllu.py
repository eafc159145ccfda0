"""CoNLL-U. A role is written in the MISC column of its particle."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise, zip_longest
from typing import BinaryIO, NamedTuple

from shinsokaku.errors import InputError
from shinsokaku.formats.blocks import blocks, checked_tree
from shinsokaku.formats.passages import Batch, Passage
from shinsokaku.results import Argument, Sentence
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.trees import Tree
from shinsokaku.syntax.words import Word

SIGNS = re.compile(r"\A(?:#.*\n)*1(?:-[0-9]+)?(?:\t[^\t\n]+){9}\r?\n")

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_ID = re.compile(r"[0-9]{1,9}([-.][0-9]+)?")
_TEXT = re.compile(r"#\s*text\s*= ?")
_BOUND = {"case", "mark", "aux", "cop", "fixed", "punct", "compound", "flat", "nummod", "clf", "goeswith"}
"""The relations that keep a word in its head's bunsetsu."""
_OURS = ("Role=", "DeepCase=", "RoleConfidence=", "RolePredicate=")
_UNFIT_FOR_MISC = re.compile(r"[\s|=]")
_UNFIT_FOR_LINE = re.compile(r"[^\S \u3000]")


class _Word(NamedTuple):
    line: int
    """Its place in the sentence's lines."""
    form: str
    head: int | None
    """An index among the words; -1 for the root."""
    relation: str
    misc: list[str]


def read(lines: Iterable[str]) -> Iterator[Passage]:
    """One passage for each block, even one with no word, so that the file can be given back whole."""
    for first, block in blocks(lines, lambda line, following: line.isspace() and not following.isspace()):
        words = _words(block, first)
        text, starts = _text(block, words)
        yield Passage(0, text, tree=_tree(words, starts, first), conllu="".join(block))


def write(stream: BinaryIO, batches: Iterable[Batch]) -> None:
    """Give CoNLL-U input back with roles. Other input is cut into words, which get no heads."""
    tokenize = Tokenizer()
    count, gap = 0, ""
    for batch in batches:
        given = [(sentence, passage and passage.conllu) for sentence, passage in zip_longest(*batch)]
        raw = [sentence for sentence, block in given if not block and sentence.text.strip()]
        made = _new_blocks(raw, tokenize)
        for sentence, block in given:
            if block:
                lines = _with_roles(_LINE.findall(block), sentence)
            elif sentence.text.strip():
                lines = [f"# sent_id = {(count := count + 1)}\n", *next(made)]
            else:
                continue
            stream.write((gap + "".join(lines)).encode())
            gap = "" if lines[-1].isspace() else "\n" if lines[-1][-1] in "\r\n" else "\n\n"  # between files


def _words(lines: Sequence[str], first: int) -> list[_Word]:
    words: list[_Word] = []
    for index, line in enumerate(lines):
        if line.isspace() or line[0] == "#":
            continue
        fields = line.rstrip("\r\n").split("\t")
        identifier = _ID.fullmatch(fields[0])
        if len(fields) != 10 or not identifier:
            raise InputError(
                "a CoNLL-U line has an ID and nine more columns, parted by tabs", None, first + index
            )
        if identifier[1]:  # a range of words, or an empty node
            continue
        if int(fields[0]) != len(words) + 1:
            raise InputError(f"the word's ID should be {len(words) + 1}", None, first + index)
        head = _ID.fullmatch(fields[6])
        if fields[6] != "_" and (not head or head[1]):
            raise InputError("HEAD must be a word's ID, 0 or _", None, first + index)
        relation = fields[7].partition(":")[0]
        words.append(
            _Word(index, fields[1], int(head[0]) - 1 if head else None, relation, fields[9].split("|"))
        )
    return words


def _text(lines: Sequence[str], words: Sequence[_Word]) -> tuple[str, list[int]]:
    """The sentence and each word's start: its `# text` if the words spell that, else the words joined."""
    text = next((line[found.end() :].rstrip("\r\n ") for line in lines if (found := _TEXT.match(line))), "")
    starts, end = [], 0
    for word in words:
        start = text.find(word.form, end)
        if start < 0 or text[end:start].strip():
            break
        starts.append(start)
        end = start + len(word.form)
    if len(starts) == len(words) and not text[end:].strip():
        return text, starts
    # Many Japanese files leave SpaceAfter=No out altogether.
    spaced = any("SpaceAfter=No" in word.misc for word in words)
    forms = [word.form + " " * (spaced and "SpaceAfter=No" not in word.misc) for word in words]
    return "".join(forms).rstrip(" "), list(accumulate(map(len, forms), initial=0))[:-1]


def _tree(words: Sequence[_Word], starts: Sequence[int], line: int) -> Tree | None:
    heads = [word.head for word in words if word.head is not None]
    if len(heads) < len(words) or not checked_tree(starts, heads, line):
        return None
    if any("BunsetuBILabel=B" in word.misc for word in words):
        group = list(accumulate(word.misc.count("BunsetuBILabel=B") for word in words))
    else:
        group = [
            head if head >= 0 and word.relation in _BOUND else index
            for index, (word, head) in enumerate(zip(words, heads, strict=True))
        ]
        for _ in range(len(words).bit_length()):  # follow each chain of bound words to its end
            group = [group[index] for index in group]
    members = [list(run) for _, run in groupby(range(len(words)), group.__getitem__)]
    bunsetsu_of = [number for number, run in enumerate(members) for _ in run] + [-1]
    outward = [
        [head for index in run if (head := bunsetsu_of[heads[index]]) != number]
        for number, run in enumerate(members)
    ]
    return Tree(
        [starts[run[0]] for run in members],
        [-1 if -1 in heads else max(heads, default=-1) for heads in outward],
    )


def _with_roles(lines: list[str], sentence: Sentence) -> list[str]:
    words = _words(lines, 1)
    _, starts = _text(lines, words)
    marked = _marked(starts, sentence)
    for index, word in enumerate(words):
        others = [item for item in word.misc if not item.startswith(_OURS)]
        if index in marked or others != word.misc:
            misc = [item for item in others if item not in ("_", "")]
            misc += _misc(marked[index]) if index in marked else []
            line = lines[word.line]
            line_end = line[len(line.rstrip("\r\n")) :]
            lines[word.line] = line[: line.rindex("\t") + 1] + ("|".join(misc) or "_") + line_end
    return lines


def _marked(starts: Sequence[int], sentence: Sentence) -> dict[int, Argument]:
    """The arguments, by the word in which their particle starts."""
    return {bisect_right(starts, argument.particle_start) - 1: argument for argument in sentence.arguments}


def _misc(argument: Argument) -> list[str]:
    lemma = argument.predicate and argument.predicate.lemma
    values = (argument.role, argument.deep_case, argument.confidence, lemma)
    return [
        key + _UNFIT_FOR_MISC.sub("_", str(value))
        for key, value in zip(_OURS, values, strict=True)
        if value is not None
    ]


def _new_blocks(sentences: Sequence[Sentence], tokenize: Tokenizer) -> Iterator[list[str]]:
    """The lines of each sentence, but for its number."""
    tokens = tokenize([_UNFIT_FOR_LINE.sub(" ", sentence.text) for sentence in sentences])
    starts, ends, rows = tokens.start.tolist(), tokens.end.tolist(), tokens.word.tolist()
    described = {row: _lemma_and_tag(tokens.lexicon.words[row]) for row in set(rows)}
    known = dict(zip(zip(starts, ends, strict=True), map(described.get, rows), strict=True))
    bounds = tokens.sentence_bounds.tolist()
    spans = pairwise(sorted({*bounds, *starts, *ends}))  # with what the tokeniser passed over
    for sentence, (first, last) in zip(sentences, pairwise(bounds), strict=True):
        lines: list[str] = []
        places = []
        for start, end in spans:
            if form := tokens.text[start:end].strip():
                edge = tokens.text[end - 1 : min(end + 1, last)]
                misc = "SpaceAfter=No" if edge == edge.strip() else "_"
                word = known.get((start, end), "_\t_\t_")
                lines.append(f"{len(lines) + 1}\t{form}\t{word}\t_\t_\t_\t_\t{misc}\n")
                places.append(start - first)
            if end == last:
                break
        for index, argument in _marked(places, sentence).items():
            stem = lines[index][:-2] if lines[index].endswith("_\n") else f"{lines[index][:-1]}|"
            lines[index] = f"{stem}{'|'.join(_misc(argument))}\n"
        yield [f"# text = {tokens.text[first:last]}\n", *lines, "\n"]


def _lemma_and_tag(word: Word) -> str:
    """The columns LEMMA, UPOS and XPOS."""
    return f"{word.lemma.strip() or '_'}\t_\t{'-'.join(part for part in word.pos if part != '*')}"
