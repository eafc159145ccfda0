import pyarrow as pa
import pytest

from shinsokaku import Analyzer, InputError
from shinsokaku.distributed import analyze_arrow

BATCH = pa.record_batch(
    {"year": pa.array([1, 2, 3], pa.int16()), "本文": ["駅に着いた。本を買う。", None, "走った。"]}
)


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer(fast=True)


def test_a_row_for_each_sentence_with_the_other_columns(analyzer):
    found = analyze_arrow(BATCH, analyzer, "本文")
    assert isinstance(found, pa.RecordBatch)
    assert found.select(["text", "start", "row", "argument_particle", "columns"]).to_pydict() == {
        "text": ["駅に着いた。", "本を買う。", "", "走った。"],
        "start": [0, 6, 0, 0],
        "row": [1, 1, 2, 3],
        "argument_particle": [["に"], ["を"], [], []],
        "columns": [{"year": 1}, {"year": 1}, {"year": 2}, {"year": 3}],
    }
    assert found.schema.field("columns").type == pa.struct({"year": pa.int16()})


def test_the_schema_does_not_depend_on_the_rows(analyzer):
    whole = analyze_arrow(pa.Table.from_batches([BATCH[:1], BATCH[1:]]), analyzer, "本文")
    assert whole == pa.table(analyze_arrow(BATCH, analyzer, "本文"))
    assert analyze_arrow(BATCH[:0], analyzer, "本文").schema == whole.schema
    assert "columns" not in analyze_arrow(BATCH.select(["本文"]), analyzer, "本文", lines=True).schema.names


def test_string_views_as_polars_gives_them(analyzer):
    kinds = {"text": pa.string_view(), "tags": pa.list_(pa.string_view())}
    table = pa.table({"text": ["走った。寝た。", "本を読む。"], "tags": [["a"], None]}, pa.schema(kinds))
    found = analyze_arrow(table, analyzer)["columns"]
    assert found.to_pylist() == [{"tags": ["a"]}, {"tags": ["a"]}, {"tags": None}]
    assert found.type == pa.struct({"tags": kinds["tags"]})


def test_a_missing_column(analyzer):
    with pytest.raises(InputError, match="no column named text; its columns are year, 本文"):
        analyze_arrow(BATCH, analyzer)
