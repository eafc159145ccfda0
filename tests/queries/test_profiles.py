import math

import pytest


def test_a_predicate(corpus):
    profile = corpus.profile("行く")
    assert (profile.uses, profile.noun_uses) == (4, 0)  # two of them in one sentence
    assert {frame.particles: frame.count for frame in profile.frames} == {
        ("に",): 2,
        ("が", "に"): 1,
        ("へ",): 1,
    }
    slot = profile.slots[0]
    assert (slot.particle, slot.role, slot.count, slot.share) == ("に", "goal", 3, 0.5)
    assert slot.example == "太郎が駅に行く。"
    assert [(word.word, word.count) for word in slot.words] == [("駅", 2), ("=SUM(1)", 1)]
    assert slot.words[0].log_dice == pytest.approx(14 + math.log2(2 * 2 / (3 + 3)), abs=0.005)


def test_a_noun(corpus):
    profile = corpus.profile("駅")
    assert (profile.uses, profile.noun_uses) == (0, 3)
    slots = [(slot.role, slot.count, slot.words[0].word) for slot in profile.noun_slots]
    assert slots == [("goal", 2, "行く"), ("location", 1, "買う")]
    assert profile.noun_slots[0].words[0].log_dice == 13  # 2 × 2 / (2 + 6)


def test_conditions_and_top(corpus):
    profile = corpus.profile("行く", where="genre=news", top=1)
    assert (profile.uses, len(profile.frames), len(profile.slots)) == (2, 1, 1)
