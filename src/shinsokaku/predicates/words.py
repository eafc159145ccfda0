"""The words of an entry, as the tokeniser's dictionary sees them."""

import functools
import re
from typing import NamedTuple

from msgspec.structs import replace

from shinsokaku.predicates.notation import Entry, Slot, slot_number
from shinsokaku.syntax.lookup import Morpheme, look_up

VERB, SURU_VERB, ADJECTIVE, NA_ADJECTIVE = range(4)
_CACHED = 1 << 15
_ENDINGS = {"する": SURU_VERB, "だ": NA_ADJECTIVE, "です": NA_ADJECTIVE, "である": NA_ADJECTIVE}
_MAY_BE_IDIOM = re.compile(r"(?:[ァ-ヿ㐀-鿿][ぁ-ん]?[がをにでとへ]|から|[がをに] )\s*\S.")
_ENGLISH_WORD = re.compile(r"[^\W\d_][\w'-]*")
_SLOT_LABEL = re.compile(r"n\d+(?:'s)?")


class Head(NamedTuple):
    """A predicate without its する or だ."""

    kind: int
    stem: str
    """The normalised form, which variant spellings share."""
    reading: str
    parts: tuple[str, ...]
    """The normalised forms of the units of a compound; else the stem alone."""
    synonym_groups: tuple[int, ...]
    is_noun: bool
    """Whether it is a plain noun with the copula: 学生だ, but not 元気だ."""


def head_of(predicate: str) -> Head:
    ending = next((ending for ending in _ENDINGS if predicate.endswith(ending) and predicate != ending), "")
    kind = _ENDINGS.get(ending, ADJECTIVE if predicate.endswith("い") else VERB)
    # The ending tells the tokeniser what the stem is: 愛する is one word, and もの in ものにする a noun.
    morphemes = look_up(predicate)
    while len(morphemes) > 1 and morphemes[-1].surface in ending:
        ending = ending.removesuffix(morphemes.pop().surface)
    if not morphemes:
        return Head(kind, predicate, predicate, (predicate,), (), False)
    last = morphemes[-1]
    return Head(
        kind=NA_ADJECTIVE if predicate in ("だ", "です", "である") else kind,
        stem="".join([morpheme.normalised for morpheme in morphemes]),
        reading="".join([morpheme.reading or morpheme.surface for morpheme in morphemes]),
        parts=tuple([part for morpheme in morphemes for part in morpheme.parts]),
        synonym_groups=tuple(last.synonym_groups) if len(morphemes) == 1 else (),
        is_noun=kind == NA_ADJECTIVE and not describes(last.pos),
    )


cached_head = functools.lru_cache(_CACHED)(head_of)


@functools.lru_cache(_CACHED)
def nouns_of(filler: str) -> tuple[Morpheme, ...]:
    """The content words of a slot's filler, its head first."""
    return tuple(word for word in look_up(filler)[::-1] if word.pos[0] not in ("助詞", "助動詞", "補助記号"))


def unfolded(entry: Entry) -> Entry:
    """An idiom with its fixed phrases as slots: `N1は 背が高い` becomes `N1は N8(背)が 高い`."""
    if not _MAY_BE_IDIOM.search(entry.predicate):
        return entry
    slots = list(entry.slots)
    phrase: list[Morpheme] = []
    morphemes = look_up(entry.predicate)
    for word, following in zip(morphemes, [*morphemes[1:], None], strict=True):
        marks_case = (
            word.pos[1] == "格助詞" and word.surface != "の" and phrase and phrase[-1].pos[0] == "名詞"
        )
        if marks_case and following and following.pos[0] not in ("助詞", "助動詞"):
            number = slot_number(word.surface, [slot.number for slot in slots])
            slots.append(Slot(number, ("".join(part.surface for part in phrase),), (word.surface,)))
            phrase = []
        else:
            phrase.append(word)
    return replace(entry, slots=tuple(slots), predicate="".join(part.surface for part in phrase))


def english_words(english: str) -> list[str]:
    """The words of an English pattern, in lower case and without the slots."""
    return [word for word in _ENGLISH_WORD.findall(english.lower()) if not _SLOT_LABEL.fullmatch(word)]


def describes(pos: tuple[str, ...]) -> bool:
    """Whether a word of this part of speech names a quality when the copula follows."""
    return pos[0] in ("副詞", "形容詞") or "形状詞" in "".join(pos[:3])
