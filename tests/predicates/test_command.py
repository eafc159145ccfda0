import csv
import json

import openpyxl
import pytest

from shinsokaku.cli import main
from shinsokaku.formats.tables import write_table
from shinsokaku.predicates.assistant import Assistant
from shinsokaku.predicates.notation import parse_entry
from shinsokaku.training.dictionary import sentences, thesaurus
from shinsokaku.training.dictionary.examples import examples


def objects(output):
    return list(map(json.loads, output.splitlines()))


def test_the_shipped_model_suggests_with_and_without_english(command):
    status, output, _ = command(
        "suggest", "-t", "N1(人)が N2(食料)を 食べる => N1 eat N2", "-t", "N1が N2(酒)を 飲む"
    )
    assert status == 0
    for advice in objects(output):
        probabilities = [found["probability"] for found in advice["suggestions"]]
        assert len(probabilities) == 5
        assert probabilities == sorted(probabilities, reverse=True)
        assert 0.5 < sum(probabilities) <= 1.001
        assert advice["suggestions"][0]["attribute"].endswith("飲食")
        assert advice["suggestions"][0]["evidence"][0].startswith("like ")


@pytest.mark.parametrize("method", ["default", "tree"])
def test_a_model_learns_a_users_inventory(command, models, method):
    entries = ["-t", "N1(父)が N3(港)に 進む => N1 advance to N3", "-t", "N1(父)が N2(肉)を 食べる"]
    _, output, _ = command("suggest", *entries, "--model", models[method])
    assert [advice["suggestions"][0]["attribute"] for advice in objects(output)] == ["move", "eat"]


def test_a_rejected_attribute_gives_way_to_the_next(command, models, tmp_path):
    (rules := tmp_path / "rules.txt").write_text("[eat]\nN1 is 主体\n[eet]\nhas N2\n", "utf-8")
    entry = "N1(鉛筆)が N2(魚)を 食べる"
    _, output, messages = command(
        "suggest", "-t", entry, "--model", models["default"], "--conditions", rules, "-k", 1
    )
    (advice,) = objects(output)
    assert [(found["attribute"], found["rule"]) for found in advice["rejected"]] == [("eat", "N1 is 主体")]
    assert [found["attribute"] for found in advice["suggestions"]] in (["move"], ["feel"])
    assert "no attribute is named eet" in messages


def test_other_entries_are_processed_and_a_users_columns_kept(command, models, tmp_path):
    (path := tmp_path / "new.csv").write_text("id;Entry\n1;N1(人が 走る\n2;N1が N3(駅)に 行く\n", "cp932")
    status, output, messages = command("suggest", path, "--model", models["tree"], "--to", "csv")
    (row,) = csv.DictReader(output.lstrip("\ufeff").splitlines())
    assert (status, row["id"]) == (1, "2")
    assert row["suggestion_1"]
    assert messages.startswith(f"{path}:2: ")
    assert messages.endswith("^\n")


def test_an_input_is_never_overwritten(command, dictionary):
    status, _, messages = command("suggest", dictionary, "-o", dictionary)
    assert status == 1
    assert "is also an input" in messages


def test_check_finds_a_planted_fault_in_a_users_own_inventory(command, dictionary, tmp_path):
    (path := tmp_path / "wrong.tsv").write_text(
        dictionary.read_text("utf-8") + "N1(父)が N2(パン)を 食べる => N1 eat N2\tmove\nN1が 走る\t\n",
        "utf-8",
    )
    found = objects(command("check", path, "--to", "jsonl")[1])
    assert [(row["line"], row["problem"]) for row in found] == [(92, "looks wrong"), (93, "missing")]
    assert found[0]["suggestion"] == "eat"


def test_check_names_the_rule_that_is_broken(command, tmp_path):
    (path := tmp_path / "a.txt").write_text("N1は 静かだ <状態変化なし(活動)/身体的動作/飲食>", "utf-8")
    (row,) = objects(command("check", path, "--to", "jsonl")[1])
    assert (row["problem"], row["detail"]) == ("breaks a rule", "predicate is verb")


def test_table_1_adds_up_and_takes_judgements(command, dictionary, tmp_path):
    lines = dictionary.read_text("utf-8").splitlines()
    noisy = [line + " | other" * (number % 9 == 1) for number, line in enumerate(lines)]
    noisy[1::4] = [line.partition("\t")[0] + "\tother" for line in noisy[1::4]]
    (path := tmp_path / "noisy.tsv").write_text("\n".join(noisy), "utf-8")
    options, errors = ["--method", "tree", "--to", "jsonl"], tmp_path / "errors.csv"
    before = {
        row.pop("figure"): list(row.values())
        for row in objects(command("evaluate", path, *options, "--errors", errors)[1])
    }
    after = {
        row.pop("figure"): list(row.values())
        for row in objects(command("evaluate", path, *options, "--judgements", errors)[1])
    }
    closed, blind, closed_single, _ = before["training examples"]
    assert closed > blind
    assert closed > closed_single
    assert [
        sum(pair) for pair in zip(before["match (%)"], before["failure (%)"], strict=True)
    ] == pytest.approx([100] * 4, abs=0.11)
    assert any(before["failure (%)"])
    assert after["different but acceptable (%)"] == before["failure (%)"]


def test_several_attributes_are_repeated_or_left_out():
    entries = list(map(parse_entry, ["行く <a>", "行く <b>", "来る <a>", "帰る <c>"]))
    assert examples(entries, repeat=True)[1].tolist() == [0, 1, 0, 2]
    assert examples(entries, repeat=False)[2] == ["a", "c"]


def test_proposed_conditions_can_be_used_and_spare_their_entries(command, dictionary, models, tmp_path):
    rules = tmp_path / "rules.txt"
    assert command("conditions", dictionary, "-o", rules)[0] == 0
    assert "predicate is adjective" in rules.read_text("utf-8")
    output = command("evaluate", dictionary, "--model", models["tree"], "--conditions", rules)[1]
    assert "matches ruled out (%)\t0.0" in output


def test_a_tree_prints_as_rules_and_exports(command, dictionary, models, tmp_path):
    rules = command("rules", models["tree"])[1].splitlines()
    assert [line.split()[1] for line in sorted(rules[1::2])] == ["eat", "feel", "move"]
    assert rules[-2] == "rule 3: otherwise"
    command("export", dictionary, "-o", tmp_path / "c5")
    assert len((tmp_path / "c5.data").read_text("utf-8").splitlines()) == 90
    assert "category\\:" in (tmp_path / "c5.names").read_text("utf-8")


def test_induce_drafts_entries_that_check_accepts(command, tmp_path):
    analysed, drafts = tmp_path / "a.jsonl", tmp_path / "drafts.csv"
    main(["analyze", "--fast", "-t", "猫が魚を食べた。犬が肉を食べる。", "-o", str(analysed)])
    assert command("induce", analysed, "-o", drafts)[0] == 0
    (row,) = csv.DictReader(drafts.read_text("utf-8-sig").splitlines())
    assert (row["entry"], row["count"]) == ("N1(猫 犬)が N2(魚 肉)を 食べる", "2")
    assert row["attribute"].endswith("飲食")
    assert command("check", drafts)[2] == "0 findings in 1 entries\n"


def test_entries_as_sentences():
    entry = parse_entry("N1(母)が N2(手紙)を N3(父)に 書く")
    assert sentences.active(entry) == "母が手紙を父に書く。"
    assert sentences.passive(entry) == "手紙が母によって父に書かれた。"
    assert sentences.passive(parse_entry("N1(母)が 走る")) is None


def test_entries_are_built_from_the_spreadsheet(tmp_path):
    book = openpyxl.Workbook()
    cases = [f"格{place}（{column}）" for place in "１２" for column in ("表層格", "事例")]
    book.active.append(["id", "見出し語", "yomi", *cases, "大分類１", "大分類２", "中分類"])
    book.active.append([7, "出る", "デル", "が", None, "を・から", "家から", "あ", "い", "う_"])
    book.active.append([8, "出る", "デル"])
    book.save(tmp_path / "book.xlsx")
    write_table(tmp_path / "english.tsv", ["id", "split", "english"], [["7", "dev", "N1 leave N4"]])
    assert thesaurus.build(tmp_path / "book.xlsx", tmp_path / "out.tsv", tmp_path / "english.tsv") == 1
    row = (tmp_path / "out.tsv").read_text("utf-8").splitlines()[1]
    assert row == "7\tN1が N4(家)から 出る => N1 leave N4\tデル\tdev\tあ/い/う"


def test_analyze_takes_an_attribute_model_and_never_writes_over_it(models, capsys):
    model = str(models["default"])
    analyze = ["analyze", "--fast", "-t", "父がパンを食べた。", "--attribute-model", model]
    capsys.readouterr()
    assert main(analyze) == 0
    assert json.loads(capsys.readouterr().out)["predicates"][0]["attribute"] == "eat"
    assert main([*analyze, "-o", model]) == 1
    assert "is also an input" in capsys.readouterr().err


def test_an_entry_typed_in_an_ascii_locale_and_a_format_in_capitals(command):
    entry = "N1が N2(酒)を 飲む"
    status, output, _ = command(
        "suggest", "-t", entry.encode().decode("ascii", "surrogateescape"), "--to", "JSONL"
    )
    assert (status, json.loads(output)["entry"]) == (0, entry)


def test_the_errors_do_not_replace_the_figures(command, dictionary, tmp_path):
    status, _, errors = command(
        "evaluate", dictionary, "-o", tmp_path / "a.tsv", "--errors", tmp_path / "a.tsv"
    )
    assert status == 1
    assert "name two files" in errors


def test_a_malformed_typed_entry_does_not_stop_the_others(command):
    status, output, messages = command("suggest", "-t", "N1(人が 走る", "-t", "N1が 走る")
    assert (status, [advice["entry"] for advice in objects(output)]) == (1, ["N1が 走る"])
    assert "not closed" in messages
    assert "with -t" in command("suggest", "N1が 走る")[2]


@pytest.mark.parametrize(("action", "option"), [("train", "-o"), ("evaluate", "--errors")])
def test_a_bad_output_is_refused_before_the_entries_are_read(command, tmp_path, action, option):
    messages = command(action, tmp_path / "absent.tsv", option, tmp_path / "absent" / "out.tsv")[2]
    assert "its folder does not exist" in messages


def test_a_score_on_training_entries_says_so(command, dictionary, models):
    assert "was trained on 90 of these 90" in command("evaluate", dictionary, "--model", models["tree"])[2]


def test_too_few_entries_to_check_against_each_other(command, tmp_path):
    (path := tmp_path / "a.txt").write_text("N1が 走る <a> <b>\nN1が 歩く\n", "utf-8")
    assert "too few entries" in command("check", path)[2]


def test_the_assistant_takes_the_paths_of_a_model_and_of_conditions(models, tmp_path):
    (rules := tmp_path / "rules.txt").write_text("[eat]\nhas N7\n", "utf-8")
    advice = Assistant(models["tree"], str(rules)).suggest("N1が N2(魚)を 食べる")
    assert [found.attribute for found in advice.rejected] == ["eat"]
