import pandas
import polars
import pyarrow as pa
import pytest

from shinsokaku import Analyzer, Corpus, InputError, analyze_frame, from_frame, to_arrow, to_pandas, to_polars
from shinsokaku.files import analyze_files, convert

FAST = Analyzer(fast=True)
DATA = {"role": [7, 8, 9], "本文": ["太郎が駅に行った。走った。", None, "本を読む。"]}
KINDS = [pandas.DataFrame, polars.DataFrame, pa.table, lambda data: pa.table(polars.DataFrame(data))]


@pytest.mark.parametrize("kind", KINDS)
def test_a_frame_comes_back_with_roles(kind):
    result = analyze_frame(kind(DATA), analyzer=FAST)
    assert type(result) is type(kind(DATA))
    table = pa.table(result).to_pydict()
    assert table["role"] == [7, 7, 7, 8, 9]
    assert table["role_2"] == ["agent", "goal", None, None, "theme"]
    assert table["sentence"][2:4] == ["走った。", ""]
    assert table["particle_start"] == [2, 4, None, None, 1]
    assert len(analyze_frame(kind(DATA)[:0], analyzer=FAST)) == 0
    with pytest.raises(InputError, match="its columns are role, 本文"):
        analyze_frame(kind(DATA), "回答", FAST)


def test_pandas_keeps_its_index_and_types():
    frame = pandas.DataFrame(
        {0: ["猫が庭にいる。", "本を読む。"], 1: pandas.Categorical(["a", "b"])}, index=["x", "x"]
    )
    result = analyze_frame(frame, 0, FAST)
    assert (list(result.index), list(result[1]), result[1].dtype) == (["x"] * 3, ["a", "a", "b"], "category")
    assert list(result["head"]) == ["猫", "庭", "本"]


@pytest.mark.parametrize("convert_to", [to_arrow, to_pandas, to_polars])
def test_sentences_and_results(convert_to, tmp_path):
    (tmp_path / "a.csv").write_text("genre,text\nx,太郎が駅に行った。\ny,走った。\nz,母への手紙\n", "utf-8")
    sentences = list(analyze_files(tmp_path / "a.csv", FAST))
    assert from_frame(convert_to(sentences, nested=True)) == sentences
    assert from_frame(convert_to(FAST("本を読む。"), nested=True)) == FAST("本を読む。")
    assert pa.table(convert_to(sentences))["genre"].to_pylist() == ["x", "x", "y", "z"]
    assert pa.table(convert_to(Corpus(sentences).stats(particle="が")))["count"].to_pylist() == [1]
    assert len(convert_to([])) == len(convert_to(Corpus(sentences).search(head="月"))) == 0


def test_the_lists_from_pipe_are_refused_with_advice():
    with pytest.raises(TypeError, match=r"chain\.from_iterable"):
        to_pandas(FAST.pipe(["本を読む。"]))


def test_sentences_from_a_frame_show_in_jupyter():
    sentences = FAST("本を読む。")
    assert from_frame(to_arrow(sentences, nested=True))._repr_html_() == sentences._repr_html_()


def test_stored_parquet_through_other_libraries(tmp_path):
    (tmp_path / "a.csv").write_text("genre,text\nx,太郎が駅に行った。\n", "utf-8")
    convert(tmp_path / "a.csv", tmp_path / "a.parquet", FAST)
    hits = list(Corpus(tmp_path / "a.parquet").search())
    assert list(Corpus(from_frame(pandas.read_parquet(tmp_path / "a.parquet"))).search()) == hits
    polars.read_parquet(tmp_path / "a.parquet").write_parquet(tmp_path / "b.parquet")
    assert list(Corpus(tmp_path / "b.parquet").search(head=["太郎", "駅"], where="genre=x")) == hits
