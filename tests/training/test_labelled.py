import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku import InputError
from shinsokaku.formats.tables import write_table
from shinsokaku.training.labelled import read_labelled_data


def read(folder, text, name="data.csv", encoding="utf-8"):
    (folder / name).write_text(text, encoding)
    return [(record.text, record.labels) for record in read_labelled_data(folder / name)]


@pytest.mark.parametrize(
    "text",
    [
        "sentence,label\n朝に駅[に]行く,GOL\n",
        "調査\n\n例文;ラベル\n朝に駅【に】行く;着点\n;\n",
        "Text,Role\n朝に駅*に*行く, Goal \n",
        "sentence,particle,label\n朝に駅に行く,駅に,goal\n",
        "sentence,particle,offset,label\n朝に駅に行く,に,3,gol\n走る,,,\n",
        "前文脈\tキー\t後文脈\t深層格\n起きた#朝|に|駅|\tに\t|行く#次\t着点\n",
    ],
)
def test_ways_to_mark_a_particle(tmp_path, text):
    assert read(tmp_path, text, encoding="cp932") == [("朝に駅に行く", [(3, "に", "GOL")])]


def test_workbook_and_packed_json_lines(tmp_path):
    write_table(tmp_path / "data.xlsx", ["文", "ラベル", "split"], [["駅に行く", 2, "Test"]])
    line = json.dumps({"text": "駅に行く", "labels": [[1, "に", "2"]], "split": "test"})
    (tmp_path / "data.jsonl.gz").write_bytes(gzip.compress(line.encode()))
    [record] = read_labelled_data(tmp_path / "data.xlsx")
    assert (record.labels, record.split) == ([(1, "に", "2")], "test")
    assert read_labelled_data(tmp_path / "data.jsonl.gz") == [record]


def test_longer_markers_are_labelled_as_in_our_corpus(tmp_path):
    rows = read(tmp_path, "文,label\n愛[について]話す,content\n朝[までに]来る,time\n駅[には]行く,goal\n")
    assert [labels for _, labels in rows] == [
        [(1, "に", "CNT+")],
        [(1, "まで", "TIM"), (3, "に", "TIM")],
        [(1, "に", "GOL")],
    ]


@pytest.mark.parametrize(
    ("row", "names", "expected"),
    [
        ("駅[に]行く", ["時間", "場所"], ["時間", "場所"]),
        ("駅[で]会う", ["時間", "場所"], ["TIM", "LOC"]),
        ("駅[に]行く", ["time", "Place", "Place", "place"], ["time", "Place", "Place", "Place"]),
    ],
)
def test_deep_cases_roles_and_own_labels_are_told_apart(tmp_path, row, names, expected):
    rows = read(tmp_path, "文,label\n" + "".join(f"{row},{name}\n" for name in names))
    assert [labels[0][2] for _, labels in rows] == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "文,label\n駅に行く,a\n朝に駅に行く,b\n", "a.csv:3: .*に 2 times"),
        ("a.csv", "文,label\n朝[に]駅[に]行く,b\n", "a.csv:2: more than one"),
        ("a.csv", "文,label\n[駅]に行く,b\n", "a.csv:2: .*駅"),
        ("a.csv", "文,label\n駅に行く,\n", "a.csv:2: the label of に is empty"),
        ("a.csv", "文,offset,label\n駅に行く,2,a\n", "a.csv:2: .*no particle"),
        ("a.csv", "文,label,split\n駅に行く,a,later\n", "a.csv:2: the split"),
        ("a.csv", "文,label\n" + "駅に行く,goal\n" * 12 + "駅に行く,gaol\n", "a.csv:14: 'gaol'"),
        ("a.csv", "文,label\n", "no labelled particle"),
        ("a.jsonl", '{"text": "駅に行く", "labels": [[0, "に", "GOL"]]}', "a.jsonl:1: .*no particle"),
        ("a.jsonl", '{"text": "駅に行く", "labels": [[-3, "に", "GOL"]]}', "a.jsonl:1: .*no particle"),
        ("a.jsonl", '{"text": "駅に行く", "labels": [1]}', "a.jsonl:1: expected"),
    ],
)
def test_faults_name_their_row(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, name)


@given(before=st.text("駅に𠮷 「、", max_size=8), after=st.text("行くに。 ", max_size=8))
def test_a_mark_gives_its_offset(tmp_path_factory, before, after):
    rows = read(tmp_path_factory.getbasetemp(), f"sentence,label\n朝{before}［に］{after},x\n")
    assert rows == [(f"朝{before}に{after}", [(1 + len(before), "に", "x")])]


def test_an_analysed_table_whose_input_used_our_names(tmp_path):
    ours = "source,sentence_2,particle,role_2,deep_case,confidence,particle_start"
    row = "a.csv,駅に行く。,に,goal,場所,0.9,1"
    assert read(tmp_path, f"sentence,role,{ours}\n晴れ。駅に行く。,boss,{row}\n") == [
        ("駅に行く。", [(1, "に", "GOL")])
    ]
    assert read(tmp_path, f"sentence,role,{ours},label\n晴れ。駅に行く。,boss,{row},time\n") == [
        ("駅に行く。", [(1, "に", "TIM")])
    ]
    with pytest.raises(InputError, match="has both label, among your own columns, and role_2"):
        read(tmp_path, f"sentence,role,label,{ours}\n晴れ。駅に行く。,boss,positive,{row}\n")


def test_a_file_with_nothing_in_it(tmp_path):
    with pytest.raises(InputError, match="holds no labelled particle"):
        read(tmp_path, "", "corrections.jsonl")
