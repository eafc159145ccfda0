from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku.syntax.chunks import Chunks
from shinsokaku.syntax.tokenizer import Tokenizer
from shinsokaku.syntax.trees import Arcs, Tree

tokenize = Tokenizer()


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(0, 1000))
def test_any_scores_give_one_tree_a_sentence_with_no_crossing(lengths, seed):
    tokens = tokenize(["猫、" * length for length in lengths])
    chunks = Chunks(tokens, np.arange(len(tokens)) % 2 == 0)
    arcs = Arcs(chunks)
    head = arcs.best_heads(np.random.default_rng(seed).normal(size=len(arcs.head)).astype(np.float32))
    assert np.flatnonzero(head < 0).tolist() == (chunks.bounds[1:] - 1).tolist()
    attached = [(dependant, found) for dependant, found in enumerate(head) if found >= 0]
    assert all(left < right and chunks.window[left] == chunks.window[right] for left, right in attached)
    assert not any(one[0] < other[0] < one[1] < other[1] for one, other in combinations(attached, 2))


def test_a_given_tree_is_respected(either_analyzer):
    text = "駅で買った本を読んだ。"
    starts = [0, 2, 5, 7]
    trees = [Tree(starts, [1, 2, 3, -1]), None, Tree(starts, [3, 2, 3, -1])]
    near, _, far = either_analyzer.analyze_sentences([text, "家に帰る。", text], trees=trees)
    assert [(found.text, found.predicate.lemma) for found in near.arguments] == [
        ("駅で", "買う"),
        ("駅で買った本を", "読む"),
    ]
    assert [(found.text, found.predicate.lemma) for found in far.arguments] == [
        ("駅で", "読む"),
        ("買った本を", "読む"),
    ]
