import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from shinsokaku import Sentences, analyze
from shinsokaku.roles import GUIDES, LABELS

PIECES = ["<b>", '"', "&", "猫が", "駅に", "本を", "行った", "読む", "と", "、", "について", "𠮷"]


def test_roles_are_coloured():
    markup = Sentences(analyze("太郎が東京に行った。", fast=True))._repr_html_()
    assert re.search(f"{GUIDES['GOL'].colour}[^>]*>東京に<small[^>]*>goal<", markup)
    assert list(GUIDES) == [label.code for label in LABELS]


@settings(max_examples=50)
@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join))
def test_the_text_is_shown_whole_and_once(text):
    for sentence in analyze(text, fast=True):
        assert html.unescape(re.sub("<small.*?</small>|<[^>]*>", "", sentence._repr_html_())) == sentence.text
