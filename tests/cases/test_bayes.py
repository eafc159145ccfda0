import math

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

from shinsokaku.cases.bayes import Classifier, Counts, Occurrences

EXAMPLES = [["a", "b"], ["a"], ["a", "c"], ["a", "d"], ["b", "c"], ["c"]]
GOLD = np.array([0, 0, 0, 0, 1, 1])


def test_printed_form_is_equations_2_to_4():
    index, counts = Counts.of(EXAMPLES, GOLD, 2)
    [scores] = Classifier(counts, 1, "printed").scores(Occurrences.of([["a", "unseen"]], index))
    assert np.exp(scores) == pytest.approx(
        [5 / 8 * (5 / 8) * (6 / 8) ** 3, 3 / 8 * (1 / 8) * (6 / 8) * (5 / 8) * (7 / 8)]
    )


@pytest.mark.parametrize("alpha", [1.0, 0.3])
def test_textbook_form_is_scikit_learns(alpha):
    random = np.random.default_rng(0)
    matrix, gold = random.random((200, 30)) < 0.2, random.integers(4, size=200)
    examples = [[f"{column:02}" for column in np.flatnonzero(row)] for row in matrix]
    index, counts = Counts.of(examples, gold, 4)
    prior = (np.bincount(gold) + alpha) / (200 + 4 * alpha)
    expected = BernoulliNB(alpha=alpha, class_prior=prior).fit(matrix, gold).predict_joint_log_proba(matrix)
    assert Classifier(counts, alpha, "textbook").scores(Occurrences.of(examples, index)) == pytest.approx(
        expected
    )


def test_tfidf_is_equation_5():
    index, counts = Counts.of(EXAMPLES, GOLD, 2)
    assert counts.tfidf[index["a"]].tolist() == [math.log2(4) / math.log2(4) * (math.log2(2 / 1) + 1), 0]
    assert counts.tfidf[index["c"]].tolist() == [0, math.log2(2) / math.log2(2) * (math.log2(2 / 2) + 1)]
    assert counts.top_features(1) == [[(index["a"], 2.0)], [(index["c"], 1.0)]]


def test_selection_removes_at_or_under_the_threshold_for_that_class():
    _, counts = Counts.of(EXAMPLES, GOLD, 2)
    assert counts.selected(0).n_fc.tolist() == [[4, 0], [0, 0], [0, 2], [0, 0]]
    assert counts.selected(1).n_fc.tolist() == [[4, 0], [0, 0], [0, 0], [0, 0]]
    assert counts.selected(np.array([2, 0])).n_fc.tolist() == [[0, 0], [0, 0], [0, 2], [0, 0]]
