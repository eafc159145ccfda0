import datetime

import pytest
from msgspec.structs import replace

from shinsokaku import Corpus, InputError
from shinsokaku.formats.terminal import width


def found(corpus, **conditions):
    return " ".join(hit.argument for hit in corpus.search(**conditions))


def test_conditions(corpus):
    for conditions, expected in [
        ({"particle": "に", "role": "goal"}, "駅に 駅に =SUM(1)に"),
        ({"particle": ["へ", "で"]}, "𠮷野へ 駅で"),
        ({"role": "時間"}, "8時に"),
        ({"role": [" Time", "ＬＯＣ"]}, "8時に 駅で"),
        ({"role": "cause"}, ""),
        ({"deep_case": "place", "min_confidence": 0.5}, "駅に 駅に"),
        ({"predicate": "買う"}, "駅で 本を"),
        ({"head": "８時"}, "8時に"),
        ({"head": ["*野", "*(?)"]}, "𠮷野へ"),
        ({"attribute": "位置変化", "particle": "が"}, "太郎が"),
        ({"attribute": "位置"}, ""),
        ({"max_confidence": 0.3}, "=SUM(1)に <b>猫が"),
        ({"where": "Genre＝DIARY"}, "太郎が 駅に <b>猫が"),
        ({"where": "genre=O'Neil; --"}, "=SUM(1)に"),
        ({"where": ["year>=1000", "year < 2010", "head!=駅"]}, "太郎が 8時に 𠮷野へ"),
        ({"where": ["year=987", "year="]}, "=SUM(1)に <b>猫が"),
        ({"where": {"year": [2010]}}, "駅で 本を"),
    ]:
        assert found(corpus, **conditions) == expected, conditions


def test_hits_have_their_sentences_and_columns(corpus):
    [hit] = corpus.search(particle="へ")
    assert (hit.left, hit.particle, hit.right) == ("8時に駅に行く。𠮷野", "へ", "行く。")
    assert (hit.source, hit.predicate, hit.columns) == ("a.csv", "行く", {"genre": "news", "year": "2005"})
    assert (len(corpus), corpus.columns) == (6, ["genre", "year"])


@pytest.mark.parametrize("order", ["corpus", "surest", "least-sure", "random"])
def test_pages_make_up_the_whole(corpus, order):
    whole = list(corpus.search(order=order))
    pages = [corpus.search(order=order, limit=4, offset=offset) for offset in (0, 4, 8, 12)]
    assert [hit for page in pages for hit in page] == whole
    assert {page.total for page in pages} == {9}
    confidences = [hit.confidence for hit in whole]
    if "sure" in order:
        assert confidences == sorted(confidences, reverse=order == "surest")


def test_particles_stand_in_one_column(corpus):
    *lines, last = corpus.search(particle="に", limit=3).lines("ja")
    assert len({width(line[: line.index("  に  ")]) for line in lines}) == 1
    assert "着点" in lines[0]
    assert last == "3 of 4 hits"


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"role": "gaol"}, "'gaol' is no role; use one of: agent, goal"),
        ({"particle": "ni"}, "no case marker"),
        ({"particle": "には"}, "use に"),
        ({"where": "gnre=news"}, "no column 'gnre'; use one of: genre, year"),
        ({"where": "news"}, "no comparison"),
        ({"min_confidence": 80}, "from 0 to 1"),
        ({"limit": -1}, "negative"),
    ],
)
def test_slips_are_named(store, conditions, message):
    with pytest.raises(InputError, match=message):
        Corpus(store("a.parquet")).search(**conditions)


def test_labels_of_the_users_own_model(make_sentence):
    corpus = Corpus([make_sentence("駅/に/Ziel/.9 家/に/場所/.9 庭/で/location/.9 行く")])
    assert (found(corpus, role="ziel"), found(corpus, role="場所")) == ("駅に", "家に 庭で")


def test_columns_of_any_type_and_name(store, make_sentence):
    rows = [
        {"a.b": 1.5, 'q"; x': True, "day": datetime.date(2020, 5, 1), "tags": ["x"], "role": "boss"},
        {"a.b": float("nan"), 'q"; x': False, "day": datetime.date(2021, 1, 2), "tags": None, "role": None},
    ]
    sentences = [
        make_sentence(f"{head}/に/goal/.9 行く", **row) for head, row in zip("駅家", rows, strict=True)
    ]
    for corpus in (Corpus(sentences), Corpus(store("a.parquet", sentences))):
        for where in (
            "a.b=1.50",
            "a.b>0",
            'q"; x=true',
            "day<=2020",
            "day<2020/06",
            'tags=["x"]',
            "role=boss",
        ):
            assert found(corpus, where=where) == "駅に", where
        assert corpus.stats("a.b").groups == [1.5, None]
        assert corpus.stats("role").values == ["goal"]


def test_partitions_with_different_columns(store, make_sentence):
    store("parts/1.parquet", [make_sentence("駅/に/goal/.9 行く")])
    folder = store("parts/2.parquet", [make_sentence("家/に/goal/.9 行く", genre="news")]).parent
    assert [hit.columns for hit in Corpus(folder).search()] == [{"genre": None}, {"genre": "news"}]
    assert found(Corpus(folder), where="genre!=news") == "駅に"


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl"])
def test_empty_and_newer_files(store, make_sentence, name):
    empty = Corpus(store(name, []))
    assert (list(empty.search(order="surest")), empty.stats("file").cells, empty.profile("駅").uses) == (
        [],
        [],
        0,
    )
    with pytest.raises(InputError, match="newer release"):
        Corpus(store(name, [replace(make_sentence("走る"), versions={"format": "99"})]))


def test_a_file_that_changes_or_is_damaged(store, make_sentence):
    corpus = Corpus(store("a.parquet"))
    path = store("a.parquet", [make_sentence("走る")])
    with pytest.raises(InputError, match="has changed"):
        list(corpus.search())
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="no readable Parquet"):
        Corpus(path)


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl"])
@pytest.mark.parametrize("where", ["day=2020-01-02", "day==2020/1/2", "day<2020/1/10", "day<=2020-1-2"])
def test_a_date_however_it_is_typed(store, make_sentence, name, where):
    days = {"駅": datetime.datetime(2020, 1, 2), "家": datetime.datetime(2020, 1, 20)}
    sentences = [make_sentence(f"{noun}/に/goal/.8 行く", day=day) for noun, day in days.items()]
    assert found(Corpus(store(name, sentences)), where=where) == "駅に"
