"""Which tokens may mark a case, and how far a compound particle would reach."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shinsokaku.arrays import Bools, Ints
from shinsokaku.syntax.tokens import Tokens
from shinsokaku.syntax.words import Is, Word

FORMS = ("が", "を", "に", "で", "と", "から", "へ", "より", "まで", "は", "も", "にて")
NI, DE, TO, MADE, MO, NITE = (FORMS.index(form) for form in ("に", "で", "と", "まで", "も", "にて"))
_FORM_OF_COPULA = {"連用形-ニ": NI, "連用形-一般": DE}

_STEMS = {
    "に": "つく 付く 就く 就いて 対する 対す 関する 関す よる 因る 依る 拠る 由る 寄る "
    "おく 置く 於く 於ける 於いて 於 とる 取る "
    "わたる 渡る 亘る あたる 当たる 際する つれる 連れる かける 掛ける 伴う",
    "を": "通じる 通ずる 通す めぐる 巡る もつ 持つ 以て はじめ 始め 初め 始める",
    "と": "為る 致す とも 共",
}
"""The normalised forms of the words that can make a compound of each particle."""
_PARTICLE_OF_STEM = {stem: FORMS.index(form) for form, stems in _STEMS.items() for stem in stems.split()}

# What a word is to a marker next to it.
_POLITE, _CONDITIONAL, _ATTRIBUTIVE, _DEPEND, _TOGETHER, _EXIST, _KNOW, _SEEM, _CONJUNCTION, _ASPECT = range(
    1, 11
)
_PART_OF_WORD = {
    ("助動詞", "ます"): _POLITE,
    ("助動詞", "り"): _ATTRIBUTIVE,  # the る of における
    **dict.fromkeys([("助詞", "と"), ("助詞", "ば")], _CONDITIONAL),
    **{("動詞", verb): _DEPEND for verb in ("よる", "因る", "依る", "拠る", "由る", "寄る")},
    **dict.fromkeys([("名詞", "とも"), ("名詞", "共")], _TOGETHER),
    **dict.fromkeys([("動詞", "有る"), ("動詞", "御座る")], _EXIST),
    ("動詞", "知れる"): _KNOW,
    **{("動詞", verb): _ASPECT for verb in ("居る", "おる", "下さる", "仕舞う")},
    **dict.fromkeys([("形状詞", "よう"), ("形状詞", "みたい")], _SEEM),
}


@dataclass(frozen=True)
class Markers:
    """The particles that may be in case use, in order. A case model says which are."""

    token: Ints  # [markers]
    form: Ints  # [markers], index in FORMS
    compound_end: Ints  # [markers], the last token of the compound that it could start, else `token`

    def __len__(self) -> int:
        return len(self.token)

    def subset(self, which: Ints | Bools) -> "Markers":
        return Markers(self.token[which], self.form[which], self.compound_end[which])


def _form(word: Word) -> int:
    if word.pos[0] == "助動詞":  # the tokeniser often takes the particles に and で for the copula
        return _FORM_OF_COPULA.get(word.pos[5], -1) if word.lemma == "だ" else -1
    return (
        FORMS.index(word.lemma)
        if word.pos[1] in ("格助詞", "係助詞", "副助詞") and word.lemma in FORMS
        else -1
    )


def _describe(words: Sequence[Word]) -> Ints:  # [words, (form, particle that it compounds with, part)]
    described = [
        (
            _form(word),
            _PARTICLE_OF_STEM.get(word.normalised, -1),
            _CONJUNCTION if word.pos[0] == "接続詞" else _PART_OF_WORD.get((word.pos[0], word.normalised), 0),
        )
        for word in words
    ]
    return np.array(described, np.int64)


def find_markers(tokens: Tokens) -> Markers:
    form, compounds_with, part = tokens.describe(_describe).T  # each [tokens + 1]
    token = np.flatnonzero(form >= 0)
    before, after = tokens.around[token, 1], tokens.around[token, 3]
    # は and も mark a case only when no other particle has: には, ては and ではない are settled before them.
    adds_topic = tokens.are(Is.TOPIC, token) & (
        (form[before] >= 0)
        | tokens.are(Is.CONJUNCTIVE | Is.AUXILIARY | Is.INFLECTING, before)
        | (part[before] == _CONJUNCTION)
        | ((form[token] == MO) & (part[after] == _KNOW))
    )
    surely_copula = tokens.are(Is.COPULA, token) & (
        (part[before] == _SEEM)
        | tokens.are(Is.AUXILIARY, after)
        | ((form[token] == DE) & (part[after] == _EXIST))
    )
    possible = (before < len(tokens)) & ~adds_topic & ~surely_copula
    token, stem = token[possible], after[possible]

    following = np.append(tokens.around[:, 3], len(tokens))  # [tokens + 1]
    end = np.where(part[following[stem]] == _POLITE, following[stem], stem)
    tail = following[end]
    has_tail = (
        tokens.are(Is.TE, tail)
        | (part[tail] == _ATTRIBUTIVE)
        | ((part[stem] == _DEPEND) & (part[tail] == _CONDITIONAL))
        | ((part[stem] == _TOGETHER) & (form[tail] == NI))
    )
    # とする and とも alone are no compounds.
    may_compound = (compounds_with[stem] == form[token]) & (has_tail | (form[token] != TO))
    may_compound &= ~(tokens.are(Is.TE, tail) & (part[following[tail]] == _ASPECT))  # 服についている
    return Markers(token, form[token], np.where(may_compound, np.where(has_tail, tail, end), token))
