import pickle

import pytest

from shinsokaku import Analyzer
from shinsokaku.predicates import tagger
from shinsokaku.predicates.induction import induce

TEXTS = [
    "彼が席を立つ。",
    "煙が立つ。",
    "私は学生です。",
    "猫が魚を食べた。",
    "走った。",
    "。",
    "部屋は静かだ。",
]


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer(fast=True)


def attributes(analyzer, texts):
    return [
        [found.attribute for found in sentence.predicates] for sentence in analyzer.analyze_sentences(texts)
    ]


def test_arguments_choose_the_sense(analyzer):
    (stand,), (rise,), (copula,), (eat,) = attributes(analyzer, TEXTS[:4])
    assert stand != rise
    assert rise.endswith("生成（物理）")
    assert copula.endswith("コピュラ")
    assert eat.endswith("飲食")


def test_a_result_depends_neither_on_its_batch_nor_on_the_cache(analyzer, monkeypatch):
    together = attributes(analyzer, TEXTS)
    monkeypatch.setattr(tagger, "_MOST_LEMMAS", 2)
    small = Analyzer(fast=True)
    assert [attributes(small, [text])[0] for text in TEXTS] == together == attributes(small, TEXTS)


def test_voices_and_topics_map_back_to_one_pattern(analyzer):
    texts = ["猫が魚を食べた。", "魚が猫に食べられた。", "猫は魚を食べる。", "母が猫に魚を食べさせた。"]
    (draft,) = induce(analyzer.analyze_sentences(texts))
    assert (str(draft.entry), draft.count) == ("N1(猫)が N2(魚)を 食べる", 4)
    assert draft.nouns == {"N1": [("猫", 4)], "N2": [("魚", 4)]}
    assert draft.roles["N2"] == [("theme", 4)]


def test_a_users_model_serves_analysis_in_any_process(analyzer, models):
    own = pickle.loads(pickle.dumps(Analyzer(fast=True, attribute_model=models["default"])))
    assert attributes(own, ["父が駅に行った。", "父がパンを食べた。", "彼は医者だ。"]) == [
        ["move"],
        ["eat"],
        [None],
    ]
    assert own.versions["attributes"] != analyzer.versions["attributes"]
