"""The features of Takeno et al. (2014), section 2.2."""

import functools
from typing import NamedTuple

from shinsokaku.syntax.markers import FORMS, NI, NITE, Markers
from shinsokaku.syntax.trees import ENTITIES, Parse
from shinsokaku.syntax.words import Is, Word
from shinsokaku.taxonomy import NUMBER, PERSON, PLACE, Taxonomy

_IREX = {"organisation": "ORGANIZATION", "artefact": "ARTIFACT"}
_TAGS = [name and _IREX.get(name, name.upper()) for name in ENTITIES]
"""Entity types as CaboCha spells them."""
_LEFT_OUT = ("補助記号", "記号", "空白", "接頭辞", "助詞", "助動詞")
_VERBS_IN_IPADIC = Is.PASSIVE | Is.CAUSATIVE
_REMEMBERED_WORDS = 100_000


class Evidence(NamedTuple):
    """What the method sees of one marker, before generalisation."""

    words: tuple[Word, ...]
    tags: tuple[str, ...]
    noun: Word
    predicate: str
    """The main word of the head bunsetsu; empty where there is none."""


def gather_evidence(parse: Parse, markers: Markers) -> list[Evidence]:
    tokens, chunks = parse.tokens, parse.chunks
    words = [tokens.lexicon.words[row] for row in tokens.word.tolist()]
    classes, entity = tokens.classes.tolist(), parse.entity.tolist()
    first, last, main = chunks.first.tolist(), chunks.last.tolist(), chunks.word.tolist()
    own_chunk = chunks.of_token[markers.token]
    evidence = []
    for own, head, form in zip(
        own_chunk.tolist(), parse.head[own_chunk].tolist(), markers.form.tolist(), strict=True
    ):
        phrase = range(first[own], last[own] + 1)
        governor = range(first[head], last[head] + 1) if head >= 0 else ()
        kept = [words[at] for at in phrase if _counts_in_phrase(words[at], classes[at])]
        kept += [words[at] for at in governor if _counts_in_head(words[at], classes[at])]
        tags = [tag for at in (*phrase, *governor) if (tag := _TAGS[entity[at]])]
        if form not in (NI, NITE):  # the paper has に alone; a user's data may have more
            tags.append(f"PARTICLE={FORMS[form]}")
        predicate = words[main[head]].lemma if head >= 0 else ""
        evidence.append(Evidence(tuple(kept), tuple(tags), words[main[own]], predicate))
    return evidence


def _counts_in_phrase(word: Word, classes: int) -> bool:
    left_out = word.pos[0] in _LEFT_OUT or word.pos[1] == "フィラー"
    return not left_out or bool(classes & (_VERBS_IN_IPADIC | Is.NOMINALISER))


def _counts_in_head(word: Word, classes: int) -> bool:
    return word.pos[0] == "副詞" or bool(classes & (Is.INFLECTING | Is.VERBAL_NOUN | _VERBS_IN_IPADIC))


class Features:
    """Turns evidence into features, with each noun replaced by its category at a depth. Depth 0 keeps nouns.

    With `pairs`, the noun and the predicate together are a feature too, as the paper's section 3.3 proposes.
    """

    def __init__(self, taxonomy: Taxonomy | None, depth: int, pairs: bool = False) -> None:
        self._taxonomy = taxonomy if depth else None
        self._depth = depth
        self._pairs = pairs
        self.of_word = functools.lru_cache(_REMEMBERED_WORDS)(self._of_word)

    def of(self, evidence: Evidence) -> list[str]:
        """The distinct features, in the order of the text."""
        found = [*map(self.of_word, evidence.words), *evidence.tags]
        if self._pairs and evidence.predicate:
            nouns = evidence.noun.lemma, self.of_word(evidence.noun)
            found += (f"{noun}×{evidence.predicate}" for noun in nouns)
        return list(dict.fromkeys(found))

    def _of_word(self, word: Word) -> str:
        taxonomy = self._taxonomy
        if taxonomy is None or not (word.pos[0] in ("名詞", "代名詞") or word.pos[1] == "名詞的"):
            return word.lemma
        for key in _keys(word):
            if senses := taxonomy.categories(key, "n"):
                category = taxonomy.generalise(senses[0], self._depth)
                name = taxonomy.name(category)
                return f"<{category}>" if category.endswith(name) else f"<{name} {category}>"
        return word.lemma


def _keys(word: Word) -> tuple[str, ...]:
    """What to look a noun up by, in order. Mr 森 is no forest, but 東京 has a category of its own."""
    spellings = word.normalised, word.lemma
    if word.pos[1] == "数詞":
        return NUMBER, *spellings
    if word.pos[2] == "人名":
        return PERSON, *spellings
    return (*spellings, PLACE) if word.pos[2] == "地名" else spellings
