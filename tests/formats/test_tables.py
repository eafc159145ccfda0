import datetime
import re
import zipfile

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shinsokaku import InputError
from shinsokaku.formats import limits
from shinsokaku.formats.reading import Reader
from shinsokaku.formats.tables import READABLE, read_table, write_table


def rows(path, expected=(["text"],)):
    return [list(cells.values()) for _, cells in read_table(path, expected)]


@pytest.mark.parametrize(
    "content",
    [
        "text,id\n駅に着く,1\n家に帰る,2\n",
        "\ufefftext,id\r\n駅に着く,1\r\n家に帰る,2",
        "text,id\r駅に着く,1\r家に帰る,2\r",
        "text;id\n駅に着く;1\n家に帰る;2\n",
        "sep=;\ntext;id\n駅に着く;1\n家に帰る;2\n",
        "text\tid\n駅に着く\t1\n家に帰る\t2\n",
        "text|id\n駅に着く|1\n家に帰る|2\n",
        'text, id\n"駅に着く", "1"\n家に帰る, 2\n',
        "調査, 2024年, 春\n\n ＴＥＸＴ ,ID\n駅に着く,1\n,\n\n家に帰る,2\n,\n",
        ",text,id\n,駅に着く,1\n,家に帰る,2\n",
        "Text,\ntext,id,\n駅に着く,1,\n家に帰る,2,\n",
    ],
)
def test_a_table_as_people_save_it(saved, content):
    assert rows(saved("a.csv", content)) == [["駅に着く", "1"], ["家に帰る", "2"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "本文,種別\n駅,1\n", "no column named text; its columns are 本文, 種別"),
        ("a.csv", "", "it is empty"),
        ("a.csv", "text,id\n駅,1\n3,000円,2\n", ":3: the row has more cells"),
        ("a.csv", "text\n駅\n3,000円\n", ":3: the row has more cells"),
        ("a.csv", 'text,id\n"駅,1\n家,2\n', ':2: a cell that starts with "'),
        ("a.jsonl", '{"text": "駅"}\n[1]\n', ":2: each line must be one JSON object"),
        ("a.xlsx", "text\n", "no readable xlsx"),
        ("a.parquet", "text\n", "no readable Parquet"),
        ("a.xls", "text\n", "save it as .xlsx"),
    ],
)
def test_a_fault_is_named(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        rows(saved(name, content))


def test_quotes_in_unquoted_tsv_are_text(saved):
    content = 'id\ttext\n1\t"はい"と言う\n2\t"駅に\n3\t家に"\n4\t"一行\n二行"\n'
    assert [text for _, text in rows(saved("a.tsv", content))] == [
        '"はい"と言う',
        '"駅に',
        '家に"',
        "一行\n二行",
    ]


def test_a_line_break_in_the_middle_of_a_tsv_row(saved):
    assert rows(saved("a.tsv", 'a\ttext\tb\n1\t"一\n二"\t2\n')) == [["1", "一\n二", "2"]]


def test_a_table_pasted_in_a_cell_does_not_decide_the_separator(saved):
    pasted = "a\ttext\nb\tc\nd\te\nf\tg\n"
    assert rows(saved("a.csv", f'id,text\n1,"{pasted}"\n')) == [["1", pasted]]


def test_no_column_is_lost_for_its_name(saved):
    assert read_table(saved("a.csv", "a,,a,b\n1,2,3,4\n")).columns == ["a", "column_2", "a_2", "b"]


@pytest.mark.parametrize("format", READABLE)
@settings(max_examples=25)
@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
@example(['一\r\n"二"\x0b', "=1+1", "'=1", "-5", "_x000B_", "_x005F_", "x005F_", "#N/A", " 前後 ", "007"])
def test_round_trip(tmp_path_factory, format, cells):
    path = tmp_path_factory.getbasetemp() / f"round.{format}"
    written = [[cell, "印"] for cell in cells]
    write_table(path, ["text", "mark"], written)
    assert rows(path) == written


def test_formulas_stay_text(tmp_path):
    cells = ["=1+1", "+81", "-1+1", "@a", "-5"]
    for format in ("csv", "xlsx"):
        write_table(tmp_path / f"a.{format}", ["=h"], [[cell] for cell in cells])
    assert (tmp_path / "a.csv").read_bytes().decode().split() == [
        "\ufeff'=h",
        "'=1+1",
        "'+81",
        "'-1+1",
        "'@a",
        "-5",
    ]
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in column] == [(cell, "s") for cell in ["=h", *cells]]


def test_markup_stays_text(tmp_path):
    write_table(tmp_path / "a.html", ["<b>"], [["<script>"]])
    assert "<th>&lt;b&gt;</th>" in (page := (tmp_path / "a.html").read_text("utf-8"))
    assert "<script" not in page


def test_wide_characters_are_aligned_and_controls_are_harmless(capsys):
    write_table(None, ["word", "n"], [["東京駅", 1], ["ｶﾞ\x1b", 20]], "table")
    assert capsys.readouterr().out == "word    n\n東京駅   1\nｶﾞ      20\n"


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, content in sheets.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    book.save(path)
    return path


def test_the_sheet_with_the_columns_is_read(tmp_path):
    day = datetime.datetime(2024, 1, 2)
    data = [["題"], [], ["Text", "day"], ["駅", day], ["家", None, "メモ"]]
    assert rows(workbook(tmp_path / "a.xlsx", cover=[["説明"]], data=data)) == [
        ["駅", day, None],
        ["家", None, "メモ"],
    ]
    with pytest.raises(InputError, match=r"several sheets .*\(one, two\)"):
        rows(workbook(tmp_path / "b.xlsx", one=data, two=data))


def test_a_sheet_can_be_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[["text"], ["駅"]], two=[["text"], ["家"]])
    assert [passage.text for passage in Reader(sheet="Two").read_file(path)] == ["家"]
    with pytest.raises(InputError, match="no sheet named three"):
        list(Reader(sheet="three").read_file(path))


def test_a_formula_gives_its_result_or_else_what_was_typed(tmp_path):
    typed = workbook(tmp_path / "a.xlsx", data=[["text"], ["=1+1に変える。"], ["=2+2"]])
    with zipfile.ZipFile(typed) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"2\+2</f><v ?(/>|></v>)", b"2+2</f><v>4</v>", old.read(name)))
    assert rows(tmp_path / "b.xlsx") == [["=1+1に変える。"], [4]]


@pytest.mark.parametrize("limit", ["WORKBOOK_BYTES", "SHEET_ROWS", "WORKBOOK_CELLS"])
def test_a_workbook_past_a_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="limit"):
        rows(workbook(tmp_path / "a.xlsx", data=[["text"], ["駅"], ["家"]]))


def test_a_cell_too_long_for_excel_is_not_cut(tmp_path):
    with pytest.raises(InputError, match="row 2 has a cell longer"):
        write_table(tmp_path / "a.xlsx", ["text"], [["あ" * 40_000]])
    assert not list(tmp_path.iterdir())


def test_parquet_types_are_settled_by_all_rows(tmp_path):
    write_table(tmp_path / "a.parquet", "abc", [[None, 1, 1]] * 2000 + [[3, 0.5, "x"]] * 100)
    table = pq.read_table(tmp_path / "a.parquet")
    assert list(map(str, table.schema.types)) == ["int64", "double", "string"]
    assert table.to_pylist()[0] == {"a": None, "b": 1.0, "c": "1"}


def test_a_workbook_keeps_types_and_is_the_same_bytes_each_time(tmp_path):
    kept = [True, 7, 0.25, datetime.datetime(2020, 4, 1, 9, 30), datetime.time(9, 30), "007", "<r>駅</r>"]
    as_text = {10**16: "10000000000000000", datetime.date(1868, 10, 23): "1868-10-23"}
    for name in ("a.xlsx", "b.xlsx"):
        write_table(tmp_path / name, ["text"], [[cell] for cell in [*kept, *as_text]])
    assert rows(tmp_path / "a.xlsx") == [[cell] for cell in [*kept, *as_text.values()]]
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


def test_no_sheet_of_text_is_left_out_in_silence(tmp_path, caplog):
    answers = [["ID", "回答"], [1, "駅に行く。"]]
    more = workbook(tmp_path / "a.xlsx", one=answers, two=[["ID", "質問", "回答"], [2, "Q1", "家にいる。"]])
    with pytest.raises(InputError, match=r"several sheets .*\(one, two\)"):
        list(Reader().read_file(more))
    other = workbook(tmp_path / "b.xlsx", one=answers, two=[["ID", "年齢"], [1, 20]])
    assert [passage.text for passage in Reader().read_file(other)] == ["駅に行く。"]
    assert "only the sheet one was read" in caplog.text


def test_a_gzipped_workbook(tmp_path):
    write_table(tmp_path / "a.xlsx.gz", ["text"], [["駅"]])
    assert rows(tmp_path / "a.xlsx.gz") == [["駅"]]
