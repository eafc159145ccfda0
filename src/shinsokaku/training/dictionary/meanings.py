"""Build the two shipped tables of vectors that the attribute model adds to chiVe.

`english` holds a sentence encoder's vector for each of some English words. `senses` places Japanese
predicates and English verbs and adjectives in one space, by the WordNet synsets that they belong to.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from shinsokaku import vectors
from shinsokaku.arrays import Floats, string_keys
from shinsokaku.formats.tables import read_table
from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.predicates.description import ENGLISH_VECTORS, SENSE_VECTORS, unit
from shinsokaku.predicates.words import english_words, head_of
from shinsokaku.syntax.lookup import look_up
from shinsokaku.training.dictionary.thesaurus import ENGLISH
from shinsokaku.training.wordnet import Synset, read_synsets, read_wordnets

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENGLISH_WIDTH, _SENSE_WIDTH = 128, 128
_LENGTH = 28
"""The length of a stored vector. Its components are whole numbers, so a short one packs into few bits."""
_POS_OF_SENSE_TYPE = {"1": "n", "2": "v", "3": "a", "5": "a"}
_EMPTY_WORDS = {"為る", "こと", "事", "有る", "居る", "成る", "物"}


def write_vectors(archive: Path, folder: Path = DATA) -> None:
    """Write both tables, from an archive of the folders `wnja` and `wordnet30`."""
    files = read_wordnets(archive)
    synsets = read_synsets(files)
    members, glosses = _japanese(files["wnja/wn-data-jpn.tab"], synsets)
    senses, common = _english_senses(files["wordnet30/index.sense"])
    words = {
        word for _, row in read_table(ENGLISH, encoding="utf-8") for word in english_words(row["english"])
    }
    words |= common | {
        word.lower()
        for key, synset in synsets.items()
        if key.endswith("v") or (key.endswith("a") and key in members)
        for word in synset.english
    }
    english = dict(zip(sorted(words), _reduced(_encoded(sorted(words)), _ENGLISH_WIDTH), strict=True))

    weights = {key: found for key, found in senses.items() if key[2:] in english and key[0] != "n"}
    weights |= _japanese_senses(members)
    column = {key: place for place, key in enumerate(synsets)}
    cells = [
        (weight, row, column[key])
        for row, found in enumerate(weights.values())
        for key, weight in found.items()
    ]
    mixed = _matrix(cells, (len(weights), len(column))) @ _synset_vectors(synsets, members, glosses, english)
    tables = {
        ENGLISH_VECTORS: {word: vector for word, vector in english.items() if " " not in word},
        SENSE_VECTORS: dict(zip(weights, _reduced(mixed, _SENSE_WIDTH), strict=True)),
    }
    card = {"source": f"{ENCODER} (Apache-2.0), chiVe (Apache-2.0), Japanese WordNet and WordNet 3.0"}
    for path, table in tables.items():
        ModelFile(vectors.KIND, {}, _stored(table), card).save(folder / path.name)


def _japanese(
    content: bytes, synsets: Mapping[str, Synset]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Each synset's Japanese words, and the content words of the definition of each verb and adjective."""
    members: dict[str, list[str]] = defaultdict(list)
    glosses: dict[str, list[str]] = defaultdict(list)
    for key, field, *cells in (line.split("\t") for line in content.decode().splitlines() if "\t" in line):
        if key in synsets and field == "jpn:lemma":
            members[key].append(cells[0].partition("+")[0].strip())
        elif key in synsets and field == "jpn:def" and not key.endswith("n"):
            found = look_up(cells[-1])
            glosses[key] += (
                word.normalised for word in found if word.pos[0] in ("名詞", "動詞", "形容詞", "形状詞")
            )
    return members, {
        key: [word for word in found if word not in _EMPTY_WORDS] for key, found in glosses.items()
    }


def _english_senses(content: bytes) -> tuple[dict[str, dict[str, float]], set[str]]:
    """The weighted synsets of each `pos:word`, and the words that were met more than once in tagged text."""
    senses: dict[str, dict[str, float]] = defaultdict(dict)
    common = set()
    for key, offset, rank, count in map(str.split, content.decode().splitlines()):
        word, _, kind = key.partition("%")
        if int(count) > 1 and word.isalpha():
            common.add(word)
        if pos := _POS_OF_SENSE_TYPE.get(kind[0]):
            senses[f"{pos}:{word.replace('_', ' ')}"][f"{offset}-{pos}"] = (
                (int(count) + 1) / int(rank)
            ) ** 0.5
    return senses, common


def _japanese_senses(members: Mapping[str, list[str]]) -> dict[str, dict[str, float]]:
    """The synsets of each predicate's stem: its verbs and adjectives, or else those of its verbal noun."""
    predicates: dict[str, dict[str, float]] = defaultdict(dict)
    nouns: dict[str, dict[str, float]] = defaultdict(dict)
    for key, words in members.items():
        for word in filter(None, words):
            if not key.endswith("n"):
                bare = word.removesuffix("な").removesuffix("の") if key.endswith("a") else word
                predicates[head_of(bare or word).stem][key] = 1
            elif len(found := look_up(word)) == 1 and found[0].pos[2].startswith(("サ変", "形状詞")):
                nouns[found[0].normalised][key] = 1
    return nouns | predicates


def _synset_vectors(
    synsets: Mapping[str, Synset],
    members: Mapping[str, list[str]],
    glosses: Mapping[str, list[str]],
    english: Mapping[str, Floats],
) -> Floats:  # [synsets, width]
    """A synset by its English words, its Japanese words and its definition, drawn towards its neighbours."""
    place = {key: row for row, key in enumerate(synsets)}
    links = [(1.0, place[key], place[parent]) for key in synsets for parent in synsets[key].parents]
    upward = _matrix(links, (len(place), len(place)))

    def summed(bags: Iterable[Sequence[str]], table: Mapping[str, Floats]) -> Floats:
        rows = {word: row for row, word in enumerate(table)}
        cells = [(1.0, at, rows[word]) for at, bag in enumerate(bags) for word in bag if word in rows]
        own = unit(_matrix(cells, (len(place), len(rows))) @ np.array(list(table.values())))
        return unit(own + 0.6 * unit(upward @ own + upward.T @ own))

    stems = {key: [word.removesuffix("する") for word in words] for key, words in members.items()}
    japanese = sorted({word for bags in (stems, glosses) for bag in bags.values() for word in bag})
    chive = dict(zip(japanese, unit(vectors.word_vectors().of(japanese)), strict=True))
    return np.hstack(
        [
            summed(([word.lower() for word in synset.english] for synset in synsets.values()), english),
            summed((stems.get(key, ()) for key in synsets), chive),
            summed((glosses.get(key, ()) for key in synsets), chive) * np.float32(0.8),
        ]
    )


def _encoded(words: Sequence[str]) -> Floats:
    """The encoder's mean output for each word. Words of one length go together, so none is padded."""
    import torch
    import transformers

    pieces = transformers.AutoTokenizer.from_pretrained(ENCODER)(list(words))["input_ids"]
    encoder = transformers.AutoModel.from_pretrained(ENCODER).to(torch.bfloat16).eval()
    encoded = np.zeros((len(words), encoder.config.hidden_size), np.float32)
    lengths = np.array(list(map(len, pieces)))
    with torch.inference_mode():
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, len(rows) // 256 + 1):
                states = encoder(torch.tensor([pieces[row] for row in batch])).last_hidden_state
                encoded[batch] = states.float().mean(1).numpy()
    return encoded


def _matrix(cells: Sequence[tuple[float, int, int]], shape: tuple[int, int]) -> Any:
    values, rows, columns = zip(*cells, strict=True)
    return sparse.csr_array((values, (rows, columns)), shape, np.float32)


def _reduced(table: Floats, width: int) -> Floats:
    """Half-whitened principal components, the most telling first, in rows of length 1."""
    centred = unit(table) - unit(table).mean(0)
    strengths, components = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ (components[:, : -width - 1 : -1] * strengths[: -width - 1 : -1] ** -0.25))


def _stored(table: Mapping[str, Floats]) -> dict[str, Any]:
    """The arrays that `vectors.WordVectors` reads. Words with one vector share a row."""
    keys, first = np.unique(string_keys(table), return_index=True)
    whole = np.rint(np.array(list(table.values()))[first] * _LENGTH).astype(np.int8)
    distinct, rows = np.unique(whole, axis=0, return_inverse=True)
    return {
        "keys": keys,
        "rows": np.append(0, rows + 1).astype(np.uint16),
        "table": np.pad(distinct, ((1, 0), (0, 0))),
    }
