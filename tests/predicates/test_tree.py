import numpy as np
import pytest

from shinsokaku.training.dictionary.tree import export, grow, pruned


def predict(tree, features):
    node = 0
    while tree.tests[node]:
        node = node + 1 if tree.tests[node] in features else tree.otherwise[node]
    return tree.counts[node].argmax()


def noisy(seed, count):
    random = np.random.default_rng(seed)
    table = random.random((count, 12)) < 0.3
    truth = np.select([table[:, 0] & table[:, 1], table[:, 2], table[:, 3]], [1, 2, 3])
    labels = np.where(random.random(count) < 0.1, random.integers(4, size=count), truth)
    return table, [{f"f{column}" for column in np.flatnonzero(row)} for row in table], labels, truth


def test_pruning_removes_noise_and_keeps_the_rule():
    _, bags, labels, _ = noisy(0, 500)
    grown = grow(bags, labels, 2)
    tree = pruned(grown)
    _, fresh, _, truth = noisy(1, 300)
    assert len(tree.tests) < len(grown.tests) / 3
    assert np.mean([predict(tree, bag) for bag in fresh] == truth) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_c50py(seed):
    c50py = pytest.importorskip("c50py")
    table, bags, labels, _ = noisy(seed, 300)
    oracle = c50py.C5Classifier(global_pruning=False, mdl_penalty=False, numeric_min_split=False)
    oracle.fit(table.astype(float), labels)
    tree = pruned(grow(bags, labels, 2))
    fresh_table, fresh, _, _ = noisy(9, 300)
    assert tree.tests[0] == f"f{oracle.tree_.feature_index}"
    assert np.mean([predict(tree, bag) for bag in fresh] == oracle.predict(fresh_table.astype(float))) >= 0.98


def test_export_escapes_what_c50_reserves(tmp_path):
    names, data = tmp_path / "a.names", tmp_path / "a.data"
    export([{"slot:N1"}, {"slot:N1", "english:go"}], ["a,b", "c"], names, data)
    assert names.read_text("utf-8") == "a\\,b, c.\n\nenglish\\:go: f, t.\nslot\\:N1: f, t.\n"
    assert data.read_text("utf-8") == "f,t,a\\,b\nt,t,c\n"
