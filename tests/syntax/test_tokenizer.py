import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku.syntax import tokenizer
from shinsokaku.syntax.markers import find_markers
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.windows import WINDOW, windows, without_noise

tokenize = Tokenizer()
PARTS = [
    "東京",
    "に",
    "行く",
    "、",
    "。",
    " ",
    "\n",
    "\0",
    "…",
    "㍿",
    "(注)",
    "「",
    "ｶﾞ",
    "a b",
    "\ud800",
    "𠮷",
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=12).map("".join)


def surfaces(text):
    tokens = tokenize([text])
    return tokens.slices(tokens.start, tokens.end)


@given(st.lists(texts, max_size=5))
def test_tokens_are_in_order_and_inside_their_sentences(sentences):
    tokens = tokenize(sentences)
    sentence = tokens.sentence[tokens.window]
    assert (tokens.start < tokens.end).all()
    assert (tokens.end[:-1] <= tokens.start[1:]).all()
    assert (tokens.sentence_bounds[sentence] <= tokens.start).all()
    assert (tokens.end <= tokens.sentence_bounds[sentence + 1]).all()


@given(texts, st.integers(1, 300))
def test_windows_hold_every_character_that_is_not_noise(text, repeat):
    text *= repeat
    parts, offsets = windows(text)
    assert max(map(len, parts)) <= WINDOW
    assert "".join(parts) == without_noise(text) == "".join(text[offset] for offset in offsets)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("学\n校に 行く", ["学\n校", "に", "行く"]),
        ("山田(45)が", ["山田", "が"]),
        ("渋谷（しぶたに）に", ["渋谷", "に"]),
        ("駅(南に立つ)", ["駅", "(", "南", "に", "立つ", ")"]),
    ],
)
def test_white_space_and_remarks_are_passed_over(text, expected):
    assert surfaces(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("駅には行かない", ["に"]),
        ("学生である", []),
        ("来るかもしれない", []),
        ("鳥のように飛ぶ", []),
        ("環境につきまして", ["につきまして"]),
        ("日本における", ["における"]),
        ("新聞によれば", ["によれば"]),
        ("服についている", ["に"]),
        ("首都とする", ["と"]),
    ],
)
def test_markers_reach_as_far_as_a_compound_could(text, expected):
    tokens = tokenize([text])
    markers = find_markers(tokens)
    assert tokens.slices(tokens.start[markers.token], tokens.end[markers.compound_end]) == expected


def test_a_full_lexicon_is_started_anew_with_the_same_words(monkeypatch):
    monkeypatch.setattr(tokenizer, "_MOST_WORDS", 3)
    small = Tokenizer()
    first, _, again = small(["猫が魚を食べた"]), small(["犬と遊ぶ"]), small(["猫が魚を食べた"])
    everything = np.arange(len(first))
    assert again.lexicon is not first.lexicon
    assert again.words(everything) == first.words(everything)
