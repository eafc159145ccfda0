import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from shinsokaku import Corpus
from shinsokaku.queries.counts import chi_square_tail

OBSERVED = {"news": [30, 10, 5], "diary": [10, 20, 0]}
ROLES = ["time", "goal", "agent"]


@pytest.fixture
def counts(make_sentence):
    sentences = [
        make_sentence(f"駅/に/{role}/.9 行く", genre=genre)
        for genre, numbers in OBSERVED.items()
        for role, number in zip(ROLES, numbers, strict=True)
        for _ in range(number)
    ]
    return Corpus(sentences).stats("genre")


def test_statistics_agree_with_scipy(counts):
    reference = stats.chi2_contingency(list(OBSERVED.values()))
    assert (counts.groups, counts.values) == (list(OBSERVED), ROLES)
    assert counts.test.chi_square == pytest.approx(reference.statistic, abs=1e-4)
    assert (counts.test.df, counts.test.p) == (2, pytest.approx(reference.pvalue))
    assert counts.test.cramers_v == pytest.approx(
        stats.contingency.association(list(OBSERVED.values())), abs=1e-4
    )
    assert counts.test.sparse
    assert [cell.expected for cell in counts.cells] == pytest.approx(reference.expected_freq.ravel())
    for cell in counts.cells:
        interval = stats.binomtest(cell.count, cell.total).proportion_ci(method="wilson")
        assert (cell.low, cell.high) == pytest.approx(interval, abs=1e-5)


def test_an_adjusted_residual_squares_to_its_own_two_by_two_test(counts):
    collapsed = stats.chi2_contingency([[30, 15], [10, 20]], correction=False)
    root = math.sqrt(collapsed.statistic)
    assert [cell.residual for cell in counts.cells[::3]] == pytest.approx([root, -root], abs=1e-4)


@given(st.floats(0, 5000), st.integers(1, 3000))
def test_the_tail_of_chi_square(statistic, df):
    assert chi_square_tail(statistic, df) == pytest.approx(stats.chi2.sf(statistic, df), rel=1e-6, abs=1e-200)


def test_groups(corpus):
    by_genre = corpus.stats("genre")
    assert by_genre.groups == ["news", "diary", "O'Neil; --"]
    assert (by_genre.unlabelled, by_genre.cells[0].value, by_genre.cells[0].count) == (1, "goal", 2)
    assert corpus.stats("year", of="particle").groups == ["987", "1999", "2005", "2010", None]
    largest = corpus.stats("genre", top=1)
    assert (largest.groups, largest.other_groups, largest.test) == (["news"], 2, None)
    header, rows = corpus.stats(of="deep_case").table("en")
    assert (header[:2], [row[:2] for row in rows]) == (["deep_case", "count"], [("place", 3), ("time", 1)])


@pytest.mark.filterwarnings("error")  # as for a glyph that the font lacks
@pytest.mark.parametrize(
    ("kind", "name", "start"), [("bars", "a.png", b"\x89PNG"), ("heatmap", "a.svg", b"<?xml")]
)
def test_charts_in_japanese(counts, tmp_path, kind, name, start):
    counts.chart(tmp_path / name, kind, "ja", r"「に」の役割 $\x$")
    assert (tmp_path / name).read_bytes().startswith(start)
