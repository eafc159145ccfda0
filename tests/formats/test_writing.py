import re

import msgspec
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from shinsokaku import Argument, InputError, Predicate, Sentence
from shinsokaku.files import analyze_files, convert
from shinsokaku.formats import arrow
from shinsokaku.formats.stored import read_analysed
from shinsokaku.formats.tables import read_table
from shinsokaku.formats.writing import WRITABLE


def rows(path):
    return [cells for _, cells in read_table(path)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.parquet"])
@pytest.mark.parametrize("source", ["text.txt", "csv.csv"])
def test_stored_analyses_come_back_the_same(tmp_path, samples, analyzer, name, source):
    convert(samples / source, tmp_path / name, analyzer)
    stored = list(read_analysed(tmp_path / name))
    assert stored == list(analyze_files(samples / source, analyzer))
    assert stored[0].versions == {"format": "1", **analyzer.versions}


def test_format_1_stays_readable_and_a_later_one_is_refused(saved):
    line = (
        '{"text": "雨", "start": 3, "arguments": [], "predicates": [], "new": 1, "versions": {"format": "1"}}'
    )
    assert [(s.text, s.start) for s in read_analysed(saved("a.jsonl", line))] == [("雨", 3)]
    with pytest.raises(InputError, match="newer release"):
        list(read_analysed(saved("a.jsonl", line.replace('"1"', '"2"'))))
    with pytest.raises(InputError, match=r":1: .*shinsokaku analyze"):
        list(read_analysed(saved("a.jsonl", '{"text": "雨"}')))


def test_the_arrow_schema_has_every_field():
    for kind, fields in (
        (Argument, arrow.SCHEMA.field("arguments").type.value_type),
        (Predicate, arrow.SCHEMA.field("predicates").type.value_type),
    ):
        assert [field.name for field in fields] == list(kind.__struct_fields__)
    assert {*arrow.SCHEMA.names, "columns"} >= set(Sentence.__struct_fields__)


def test_flat_lists_keep_step_with_the_arguments(analyzer):
    sentences = analyzer.analyze("太郎が駅に行く。走った。東京へ")
    batch = arrow.to_batch(sentences).to_pydict()
    assert batch["argument_particle"] == [["が", "に"], [], ["へ"]]
    assert batch["argument_lemma"] == [["行く", "行く"], [], [None]]


def test_partitions_share_a_schema_and_are_read_in_order(tmp_path, analyzer):
    (sentence,) = analyzer.analyze("駅に行く。")
    parts = {2: [msgspec.structs.replace(sentence, columns={"year": None})], 3: []}
    parts[10] = [msgspec.structs.replace(sentence, columns={"year": 2024})]
    for number, sentences in parts.items():
        pq.write_table(
            pa.table(arrow.to_batch(sentences, {"year": pa.int16()})), tmp_path / f"part.{number}.parquet"
        )
    assert pq.read_table(tmp_path).num_rows == 2
    assert list(read_analysed(tmp_path)) == parts[2] + parts[10]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx"])
def test_a_table_comes_back_with_its_own_columns_and_rows(tmp_path, samples, analyzer, format):
    convert(samples / "csv.csv", tmp_path / f"a.{format}", analyzer)
    written, own = rows(tmp_path / f"a.{format}"), rows(samples / "csv.csv")
    assert [dict(list(row.items())[:3]) for row in written] == [own[0], own[0], own[1], own[1], own[2]]
    assert [row["particle"] or "" for row in written] == ["に", "に", "に", "を", ""]


def test_a_workbook_records_versions(tmp_path, samples, analyzer):
    convert(samples / "text.txt", tmp_path / "a.xlsx", analyzer)
    assert analyzer.versions["model"] in openpyxl.load_workbook(tmp_path / "a.xlsx").properties.description


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_late_and_clashing_columns_are_kept(tmp_path, saved, analyzer, format):
    first = saved("a.jsonl", '{"text": "駅に行く。", "role": 1}\n' * 2500 + '{"text": "雨", "late": 2}')
    convert([first, saved("b.csv", "本文,role\n家に帰る。,gold\n")], tmp_path / f"out.{format}", analyzer)
    *_, late, last = (row.get("columns", row) for row in rows(tmp_path / f"out.{format}"))
    assert (str(late["late"]), last["role"]) == ("2", "gold")


def test_a_very_long_sentence_is_not_repeated_in_every_row(tmp_path, analyzer):
    text = "学校に行き、" * 1000
    convert([], tmp_path / "a.tsv", analyzer, texts=[text])
    assert [row["sentence"] for row in rows(tmp_path / "a.tsv")] == [text] + [""] * 999


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_conllu_gains_roles_and_nothing_else(tmp_path, samples, saved, analyzer, line_end):
    given = f"\n{(samples / 'conllu.conllu').read_text('utf-8')}\n".replace("\n", line_end)
    convert(saved("a.conllu", given), tmp_path / "b.conllu", analyzer)
    convert(tmp_path / "b.conllu", tmp_path / "c.conllu", analyzer)
    written = (tmp_path / "b.conllu").read_bytes().decode()
    assert "\tcase\t_\tSpaceAfter=No|Role=goal|DeepCase=場所|" in written
    assert re.sub(r"\|Role=\S+", "", re.sub(r"\tRole=\S+", "\t_", written)) == given
    assert (tmp_path / "c.conllu").read_bytes().decode() == written
    assert len(list(analyze_files(tmp_path / "c.conllu", analyzer))) == 2


def test_raw_text_as_conllu(tmp_path, analyzer):
    convert([], path := tmp_path / "a.conllu", analyzer, texts=["山田(45)が 東京に\n行った。"])
    assert [sentence.text for sentence in analyze_files(path, analyzer)] == ["山田(45)が 東京に 行った。"]
    assert re.search(r"\tに\tに\t.*Role=goal", path.read_text("utf-8"))


def test_a_page_runs_and_fetches_nothing(tmp_path, saved, analyzer):
    convert(saved("a.csv", "本文,<img>\n<script>を駅に送る。,<a href=x>\n"), tmp_path / "a.html", analyzer)
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<mark>に</mark>" in page and "&lt;script&gt;" in page
    assert not re.search("<script|<img|<a |<link|https?:", page)


@pytest.mark.parametrize("format", WRITABLE)
def test_a_fault_leaves_the_old_output(tmp_path, saved, analyzer, format):
    bad = saved("a.csv", "text\n" + "雨だ。\n" * 3000 + "a,b\n")
    with pytest.raises(InputError, match=":3002:"):
        convert(bad, output := saved("out", "old"), analyzer, to=format)
    assert output.read_bytes() == b"old"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("format", WRITABLE)
def test_empty_input_gives_a_file(tmp_path, saved, analyzer, format):
    convert(saved("a.txt", ""), tmp_path / "out", analyzer, to=format)
    assert (tmp_path / "out").is_file()
