import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku.predicates.files import read_entries, write_entries
from shinsokaku.predicates.notation import Entry, NotationError, Slot, parse_entry
from shinsokaku.predicates.words import head_of, unfolded

LEARN = "N1(主体)が N2(文化 人間活動)を 暗記する => N1 learn N2 by heart"
nouns = st.text("人本駅アメ１", min_size=1, max_size=3)
particles = st.lists(st.sampled_from(["が", "を", "に", "には", "から", "について"]), min_size=1, max_size=2)
slots = st.builds(Slot, st.integers(1, 12), st.lists(nouns, max_size=2).map(tuple), particles.map(tuple))
entries = st.builds(
    Entry,
    st.lists(slots, max_size=4, unique_by=lambda slot: slot.number).map(tuple),
    st.sampled_from(["もらう", "はいる", "背が高い", "腹を 立てる", "静かだ"]),
    st.sampled_from(["", "N1 give N2 to N3", "N1 be tall"]),
    st.lists(st.sampled_from(["位置変化（物理）", "N1 と N3 の相対関係"]), unique=True).map(tuple),
)


@given(entries)
def test_what_is_written_reads_back(entry):
    assert parse_entry(entry.line()) == entry


@given(st.text("N12(人)がを行く =><>/・　（", max_size=20))
def test_any_text_is_an_entry_or_a_fault_with_a_place(text):
    try:
        assert parse_entry(text).predicate
    except NotationError as error:
        assert 0 <= error.offset <= len(text)


@pytest.mark.parametrize(
    "typed",
    [
        "・ N1(主体)が N2(文化 人間活動)を 暗記する。 =>N1 learn N2 by heart",
        "Ｎ１（主体）が　Ｎ２（文化　人間活動）を　暗記する　＝＞　Ｎ１ learn Ｎ２ by heart",
        "n1(主体)がn2(文化、人間活動)を暗記する⇒N1 learn  N2 by heart",
    ],
)
def test_ways_of_typing(typed):
    assert str(parse_entry(typed)) == LEARN


def test_an_unspaced_verb_keeps_its_first_kana():
    assert str(parse_entry("N3(彼)にもらう")) == "N3(彼)に もらう"


def test_a_fault_has_its_file_line_and_caret(tmp_path):
    path = tmp_path / "entries.txt"
    path.write_text(f"# mine\nN1(人)が N2(本を 読む\n{LEARN}\n", "utf-8")
    faults = []
    assert [row.line for row in read_entries(path, faults.append)] == [3]
    assert str(faults[0]) == f"{path}:2: this bracket is not closed\n  N1(人)が N2(本を 読む\n{' ' * 13}^"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("N1(人)が", "predicate is missing"),
        ("N1(人) 走る", "needs a particle"),
        ("N1が 走る N1 run", "used twice"),
        ("N1が 走る => run => go", "second arrow"),
        ("N1が 走る => run <move", "between < and >"),
        ("あ" * 1001, "at most 1,000"),
    ],
)
def test_faults(text, message):
    with pytest.raises(NotationError, match=message):
        parse_entry(text)


@pytest.mark.parametrize("extension", ["txt", "csv", "tsv", "xlsx"])
def test_files_round_trip(tmp_path, extension):
    written = [parse_entry(f"{LEARN} <記憶> <学習（人）>"), parse_entry("N1が N3(場所)に/へ 行く")]
    write_entries(path := tmp_path / f"entries.{extension}", written)
    assert [row.entry for row in read_entries(path)] == written


def test_english_may_continue_on_the_next_line_as_in_the_paper(tmp_path):
    (path := tmp_path / "entries.txt").write_text(LEARN.replace(" =>", "。\r\n=>") + "\t記憶", "cp932")
    assert [row.entry.line() for row in read_entries(path)] == [f"{LEARN} <記憶>"]


def test_an_idioms_fixed_phrase_becomes_a_slot():
    assert str(unfolded(parse_entry("N1(主体)は 背が高い"))) == "N1(主体)は N8(背)が 高い"
    assert str(unfolded(parse_entry("N1が 立ち上がる"))) == "N1が 立ち上がる"


def test_spellings_meet():
    assert head_of("引き替える").stem == head_of("引き換える").stem
    assert head_of("つく").reading == head_of("着く").reading
