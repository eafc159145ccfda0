from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shinsokaku
from shinsokaku import Analyzer, InputError
from shinsokaku.training.corpus.labels import written_sentences

TABLE_1 = {
    "時間": ["8時に起きる", "同時に起こる"],
    "場所": ["近くにある", "東京に行く"],
    "結果": ["二重に折る", "医者になる", "息子を医者にする"],
    "対象": ["太郎に会う", "父に買ってあげる", "対応に怒る", "答えに窮する"],
    "動作主": ["太郎に殴られる", "太郎に行かせる", "太郎に行ってもらう", "私には難しい"],
    "目的": ["映画を見に行く"],
    "役割": ["貿易を外交の手段に用いる"],
    "その他": ["気になる"],
}
"""The examples of Takeno et al. (2014)."""
WORDS = [*"本がをにでとはもの「」()、。…5", "まで", "について", "とともに", "読む", "静か", "られた", "ｶﾞ"]
texts = st.lists(st.sampled_from([*WORDS, " ", "\n"]) | st.text(max_size=2), max_size=20).map("".join)


def test_the_first_example():
    [sentence] = shinsokaku.analyze("太郎が8時に東京に行った。")
    assert [(found.text, found.role, found.deep_case) for found in sentence.arguments] == [
        ("太郎が", "agent", None),
        ("8時に", "time", "時間"),
        ("東京に", "goal", "場所"),
    ]
    goal = sentence.arguments[2]
    assert (goal.start, goal.end, goal.head, goal.particle, goal.particle_start) == (6, 9, "東京", "に", 8)
    assert (goal.compound, goal.entity) == (False, "location")
    assert sentence.predicates == (goal.predicate,)
    assert (goal.predicate.text, goal.predicate.lemma, goal.predicate.start) == ("行った", "行く", 9)


@pytest.mark.parametrize(("text", "deep_case"), [(text, name) for name in TABLE_1 for text in TABLE_1[name]])
@pytest.mark.parametrize("stop", ["", "。"])
def test_table_1_of_the_paper(either_analyzer, text, deep_case, stop):
    [sentence] = either_analyzer(text + stop)
    assert [found.deep_case for found in sentence.arguments if found.particle == "に"] == [deep_case]


def test_table_1_is_not_among_our_written_sentences():
    examples = {text for group in TABLE_1.values() for text in group}
    assert not examples & {text.removesuffix("。") for text in written_sentences()}


@pytest.mark.parametrize(
    ("text", "phrase", "head", "particle", "compound", "predicate"),
    [
        ("古い木の机には座らない。", "古い木の机には", "机", "に", False, "座る"),
        ("5時までに帰る。", "5時までに", "5時", "までに", False, "帰る"),
        ("環境については明日話す。", "環境については", "環境", "について", True, "話す"),
        ("友人とともに働いた。", "友人とともに", "友人", "とともに", True, "働く"),
        ("会場にて配布します。", "会場にて", "会場", "にて", True, "配布する"),
        ("「東京」などに行く。", "「東京」などに", "東京", "に", False, "行く"),
        ("彼は学生だ。", "彼は", "彼", "は", False, "学生だ"),
        ("母への手紙。", "母への", "母", "へ", False, None),
        ("地震による被害。", "地震による", "地震", "による", True, None),
        ("方針を発表。", "方針を", "方針", "を", False, "発表する"),
    ],
)
def test_the_parts_of_an_argument(either_analyzer, text, phrase, head, particle, compound, predicate):
    [found] = either_analyzer(text)[0].arguments
    assert (found.text, found.head, found.particle, found.compound) == (phrase, head, particle, compound)
    assert (found.predicate and found.predicate.lemma) == predicate


@pytest.mark.parametrize(
    ("text", "span", "lemma", "voice"),
    [
        ("走った。", "走った", "走る", "active"),
        ("中止されました。", "中止されました", "中止する", "passive"),
        ("食べさせよう。", "食べさせよう", "食べる", "causative"),
        ("書かせられている。", "書かせられている", "書く", "causative-passive"),
        ("近代化した。", "近代化した", "近代化する", "active"),
        ("読み始めたね。", "読み始めた", "読み始める", "active"),
        ("お待ちください。", "待ちください", "待つ", "active"),
        ("高くない。", "高くない", "高い", "active"),
        ("静かだった。", "静かだった", "静かだ", "active"),
    ],
)
def test_the_parts_of_a_predicate(either_analyzer, text, span, lemma, voice):
    [found] = either_analyzer(text)[0].predicates
    assert (found.text, found.lemma, found.voice) == (span, lemma, voice)


def test_a_rare_kanji_is_part_of_its_name(either_analyzer):
    assert [found.head for found in either_analyzer("𠮷田さんが来た。")[0].arguments] == ["𠮷田さん"]


@pytest.mark.parametrize("phrases", [["友達と", "東京に"], ["東京から", "大阪まで"]])
def test_arguments_of_one_predicate_do_not_overlap(either_analyzer, phrases):
    [sentence] = either_analyzer("".join(phrases) + "行った。")
    assert [found.text for found in sentence.arguments] == phrases


def test_particles_in_no_case_use_yield_no_argument(either_analyzer):
    [sentence] = either_analyzer("犬と猫を飼いたいが、静かに暮らす。")
    assert [found.text for found in sentence.arguments] == ["犬と猫を"]


@given(text=texts)
def test_every_span_equals_its_slice(either_analyzer, text):
    for sentence in either_analyzer(text):
        assert text.startswith(sentence.text, sentence.start)
        for found in (*sentence.arguments, *sentence.predicates):
            assert found.text == sentence.text[found.start : found.end] != ""
        for found in sentence.arguments:
            assert found.start < found.particle_start < found.end
            assert sentence.text.startswith(found.particle, found.particle_start)
            assert found.predicate is None or found.predicate in sentence.predicates


def test_a_result_does_not_depend_on_its_batch(either_analyzer):
    sentences = written_sentences()[::20]
    together = either_analyzer.analyze_sentences(sentences)
    assert [either_analyzer.analyze_sentences([text])[0] for text in sentences] == together


def test_pipe_is_lazy_and_in_order():
    endless = (f"{number}時に来る。すぐ帰る。" if number % 2 else "" for number in count())
    results = list(islice(Analyzer(fast=True).pipe(endless), 3000))
    assert results[2998] == []
    assert [sentence.text for sentence in results[2999]] == ["2999時に来る。", "すぐ帰る。"]


def test_the_particle_filter():
    [sentence] = Analyzer(fast=True, particles="に")("彼は駅には行かず、旅について話した。")
    assert [found.text for found in sentence.arguments] == ["駅には"]


def test_abstaining_keeps_the_phrase_and_drops_its_role():
    text = "\n".join(written_sentences()[::10])
    sure = [found for sentence in Analyzer(fast=True)(text) for found in sentence.arguments]
    careful = [
        found for sentence in Analyzer(fast=True, min_confidence=0.9)(text) for found in sentence.arguments
    ]
    assert [found.role for found in careful] == [
        found.role if found.confidence >= 0.9 else None for found in sure
    ]
    assert any(found.role is None for found in careful)
    assert all(found.runner_up != found.role for found in sure)


@pytest.mark.parametrize(
    "options",
    [{"particles": "ni"}, {"min_confidence": 2}, {"fast": True, "model": "x"}, {"model": "missing"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Analyzer(**options)


@pytest.mark.parametrize(
    ("text", "phrase", "predicate"),
    [
        ("昨日行ったよ、東京に。", "東京に", "行く"),
        ("もう食べましたか、昼ご飯を?", "昼ご飯を", "食べる"),
        ("私は魚が好きですね、あなたは？", "あなたは", None),
        ("朝は晴れていたが、午後は雨に。", "雨に", None),
        ("私は雑誌を。", "雑誌を", None),
        ("「その本を……」", "その本を", None),
        ("太郎が買った本を。", "太郎が買った本を", None),
    ],
)
def test_a_phrase_that_ends_its_sentence(either_analyzer, text, phrase, predicate):
    found = either_analyzer(text)[0].arguments[-1]
    assert (found.text, found.predicate and found.predicate.lemma) == (phrase, predicate)


def test_several_particles_in_one_string_are_refused():
    with pytest.raises(InputError, match="each on its own"):
        Analyzer(fast=True, particles="に,で")
