"""Cut Japanese WordNet and Princeton WordNet 3.0 down to the taxonomy that we ship."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shinsokaku import taxonomy
from shinsokaku.atomic import replacing
from shinsokaku.errors import InputError
from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.taxonomy import NUMBER, PERSON, PLACE, Category, Taxonomy
from shinsokaku.training.corpus.archives import read_files
from shinsokaku.vectors import word_vectors

_SYNSETS = {"n": "wordnet30/data.noun", "v": "wordnet30/data.verb", "a": "wordnet30/data.adj"}
_SENSES, _GROUPS, _JAPANESE = "wordnet30/index.sense", "wordnet30/lexnames", "wnja/wn-data-jpn.tab"
_LICENCES = ("wnja/LICENSE", "wordnet30/LICENSE")
_FILES = (*_SYNSETS.values(), _SENSES, _GROUPS, _JAPANESE, *_LICENCES)
_POS_OF_SENSE_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}

_ADDED = {
    "00007846-n": f"{PERSON} 私 わたし わたくし あたし 僕 ぼく 俺 おれ 我 われ 儂 わし 自分 己 貴方 あなた "
    "あんた 君 きみ 御前 お前 おまえ 貴様 彼 かれ 彼女 此奴 こいつ 其奴 そいつ 彼奴 あいつ 奴 誰 だれ "
    "何方 どなた さん 様 氏 くん ちゃん 殿",
    "07942152-n": "我々 われわれ 彼等 彼ら 皆 みな みんな 皆さん 皆様 達 たち 等 ら",
    "00027167-n": f"{PLACE} 此処 ここ 其処 そこ 彼処 あそこ 何処 どこ 此方 こちら こっち 其方 そちら そっち "
    "彼方 あちら あっち",
    "00001740-n": "此れ これ 其れ それ 彼れ あれ 何れ どれ 何 なに",
    "15180528-n": "何時 いつ",
    "13582013-n": NUMBER,
}
"""Model-written first senses (person, people, location, entity, point in time, number) for pronouns,
personal suffixes, names and numbers, which WordNet lacks or has only in a rare sense."""
_WEIGHT_OF_SIMILARITY = 12


@dataclass(frozen=True)
class Synset:
    english: list[str]
    group: str
    """Its lexicographer file, such as verb.motion."""
    parents: tuple[str, ...]


def read_synsets(files: dict[str, bytes]) -> dict[str, Synset]:
    """Princeton's synsets by id. Parents are hypernyms and classes; a satellite adjective's is its head."""
    groups = {cells[0]: cells[1] for cells in _lines(files[_GROUPS])}
    synsets = {}
    for pos, name in _SYNSETS.items():
        for offset, group, kind, count, *rest in _lines(files[name]):
            words = 2 * int(count, 16)
            pointers = rest[words + 1 : words + 1 + 4 * int(rest[words])]  # symbol, offset, pos, source
            upward = ("&",) if kind == "s" else ("@", "@i")
            parents = (f"{pointers[at + 1]}-{pos}" for at, symbol in enumerate(pointers) if symbol in upward)
            english = [word.partition("(")[0].replace("_", " ") for word in rest[:words:2]]
            synsets[f"{offset}-{pos}"] = Synset(english, groups[group], tuple(parents))
    return synsets


def read_wordnets(archive: Path) -> dict[str, bytes]:
    """The files that we use of an archive of the folders `wnja` and `wordnet30`."""
    files = read_files(archive, "|".join(_FILES))
    if missing := sorted(set(_FILES) - set(files)):
        raise InputError(f"lacks {missing[0]}", archive)
    return files


def write_extract(archive: Path, folder: Path = DATA) -> None:
    """Write the taxonomy and its licences."""
    files = read_wordnets(archive)
    card = {name: files[name].decode() for name in _LICENCES}
    ModelFile(taxonomy.KIND, {}, _taxonomy(files).arrays, card).save(folder / taxonomy.WORDNET.name)
    with replacing(folder / taxonomy.LICENCES.name) as temporary:
        temporary.write_bytes("\n\n".join(card.values()).encode())


def _taxonomy(files: dict[str, bytes]) -> Taxonomy:
    synsets = read_synsets(files)
    tagged: Counter[str] = Counter()
    english_verbs = defaultdict(list)
    for key, offset, _, count in sorted(_lines(files[_SENSES]), key=lambda cells: int(cells[2])):
        lemma, _, kind = key.partition("%")
        synset = f"{offset}-{_POS_OF_SENSE_TYPE[kind[0]]}"
        tagged[synset] += int(count)
        if synset.endswith("v"):
            english_verbs[lemma.replace("_", " ")].append(synset)
    members = defaultdict(list)
    for synset, field, *cells in _lines(files[_JAPANESE], "\t"):
        if field == "jpn:lemma" and synset in synsets:
            members[synset].append(cells[0].replace("+", "").strip())

    senses: dict[str, list[str]] = defaultdict(list)
    added = [(word, key) for key, words in _ADDED.items() for word in words.split()]
    for word, synset in added + _ranked(members, synsets, tagged):
        senses[word].append(synset)
    for verb, found in english_verbs.items():
        senses[verb] += found
    used = {synset for found in senses.values() for synset in found}
    return Taxonomy.of(senses, _categories(used, synsets))


def _lines(content: bytes, separator: str | None = None) -> Iterator[list[str]]:
    """The cells of each line but those of the licence, which are indented."""
    return (line.split(separator) for line in content.decode().splitlines() if line and line[0] != " ")


def _ranked(
    members: dict[str, list[str]], synsets: dict[str, Synset], tagged: Counter[str]
) -> list[tuple[str, str]]:
    """Every (word, synset), best first.

    Japanese WordNet does not rank senses. One ranks high if it is often tagged in English text, has few
    Japanese words to share that count, and the word's vector is near those of its own and its parents' words.
    """
    words = sorted({word for found in members.values() for word in found})
    tokens = Tokenizer()([word.removesuffix("する") or word for word in words])
    single = np.flatnonzero(np.diff(tokens.bounds) == 1)
    forms = {
        words[sentence]: word.normalised
        for sentence, word in zip(tokens.sentence[single], tokens.words(tokens.bounds[single]), strict=True)
    }
    table = word_vectors().of(forms.get(word, word) for word in words)  # [words, width]
    table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-6)
    row = {word: place for place, word in enumerate(words)}

    scored = []
    for synset, own in members.items():
        near = own + [word for parent in synsets[synset].parents for word in members.get(parent, ())]
        cosines = table[[row[word] for word in own]] @ table[[row[word] for word in near]].T  # [own, near]
        others = (cosines != 0) & (
            cosines < 0.999
        )  # leaves out unknown words and spellings of the word itself
        similarity = (cosines * others).sum(1) / (others.sum(1) + 1)
        scores = np.log((tagged[synset] + 1) / np.sqrt(len(own))) + _WEIGHT_OF_SIMILARITY * similarity
        scored += [(-round(score, 3), word, synset) for word, score in zip(own, scores.tolist(), strict=True)]
    return [(word, synset) for _, word, synset in sorted(scored)]


def _categories(used: set[str], synsets: dict[str, Synset]) -> dict[str, Category]:
    """The used synsets and all above them. The many tops of verbs and adjectives go under their groups."""
    categories: dict[str, Category] = {}
    while used:
        key = used.pop()
        synset, pos = synsets[key], key[-1]
        # WordNet 3.0 has one cycle, restrain and inhibit: the lower id becomes the top.
        parents = tuple(up for up in synset.parents if not (key in synsets[up].parents and key < up))
        used.update(parent for parent in parents if parent not in categories)
        if not parents and pos != "n":
            parents = (synset.group,)
            categories[synset.group] = Category(synset.group, pos, ())
        categories[key] = Category(synset.english[0], pos, parents)
    return categories
