"""The benchmark's text, in every input format."""

import gzip
import json
import random
from functools import cache
from itertools import pairwise

from sudachipy import Dictionary

from shinsokaku.formats.tables import write_table

TUNED_ON = 50_000
"""The sample of speed.py, with which the code was profiled."""
EXTENSIONS = {"text": "txt", "aozora": "txt", "chunagon": "tsv"}


def draw(corpus):
    """The corpus's unlabelled sentences, shuffled, each once, and without those that were tuned on."""
    with gzip.open(corpus / "unlabelled.jsonl.gz", "rt", encoding="utf-8") as rows:
        sentences = [json.loads(row)["text"] for row in rows]
    tuned = set(random.Random(0).sample(sentences, TUNED_ON))
    sentences = [sentence for sentence in dict.fromkeys(sentences) if sentence not in tuned]
    random.Random(1).shuffle(sentences)
    return sentences


@cache
def _tokenizer():
    dictionary = Dictionary()
    return (getattr(dictionary, "tokenizer", None) or dictionary.create)("A")


@cache
def words(sentence):
    """The short-unit words, each with its part of speech."""
    found = ((word.surface(), word.part_of_speech()[0]) for word in _tokenizer().tokenize(sentence))
    return [(surface, tag) for surface, tag in found if surface.strip()]


def words_in_a_sentence(sentences):
    """The mean, counted as BCCWJ does: without punctuation."""
    return sum(tag != "補助記号" for sentence in sentences for _, tag in words(sentence)) / len(sentences)


def write(folder, format, sentences):
    path = folder / f"{format}-{len(sentences)}.{EXTENSIONS.get(format, format)}"
    if path.exists():
        return path
    if format in _MARKED_UP:
        path.write_text(
            "".join(f"{line}\n" for text in sentences for line in _MARKED_UP[format](text)), "utf-8"
        )
    elif format == "chunagon":
        write_table(path, ["前文脈", "キー", "後文脈"], map(_around_a_key, sentences))
    else:
        write_table(path, ["text", "id"], ((text, number) for number, text in enumerate(sentences)))
    return path


def _around_a_key(sentence):
    surfaces = [surface for surface, _ in words(sentence)]
    middle = len(surfaces) // 2
    return "|".join(surfaces[:middle]), surfaces[middle], "|".join(surfaces[middle + 1 :])


def _lattice(sentence, word_line):
    """Bunsetsu that end at particles, each depending on the next. Only the reader is timed on them."""
    found = words(sentence)
    edges = sorted({0, len(found), *(place for place, (_, tag) in enumerate(found, 1) if tag == "助詞")})
    for number, (start, end) in enumerate(pairwise(edges)):
        yield f"* {number} {number + 1 if end < len(found) else -1}D"
        yield from (word_line.format(surface, tag) for surface, tag in found[start:end])
    yield "EOS"


def _conllu(sentence):
    found = words(sentence)
    for number, (surface, tag) in enumerate(found, 1):
        yield f"{number}\t{surface}\t_\t_\t{tag}\t_\t{(number + 1) % (len(found) + 1)}\tdep\t_\tSpaceAfter=No"
    yield ""


_MARKED_UP = {
    "text": lambda sentence: [sentence],
    "aozora": lambda sentence: [f"{sentence[:2]}《るび》{sentence[2:]}［＃「語」に傍点］"],
    "cabocha": lambda sentence: _lattice(sentence, "{0}\t{1},*,*,*,*,*,{0}"),
    "knp": lambda sentence: _lattice(sentence, "{0} {0} {0} {1} 0 * 0 * 0 * 0"),
    "conllu": _conllu,
}
