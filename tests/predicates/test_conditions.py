import pytest

from shinsokaku import InputError, taxonomy
from shinsokaku.predicates.assistant import load_model
from shinsokaku.predicates.categories import Categories, common_categories
from shinsokaku.predicates.conditions import SHIPPED, parse_rule, read_conditions
from shinsokaku.predicates.notation import parse_entry


@pytest.mark.parametrize(
    ("rule", "entry", "holds"),
    [
        ("has N2 or N3", "N1が N3に 行く", True),
        ("has N2", "N1が N3に 行く", False),
        ("has no N3", "N1が N3に 行く", False),
        ("N1 is 主体", "N1(主体)が 走る", True),
        ("N1 is 主体", "N1(人)が 走る", True),
        ("N1 is 人", "N1(主体)が 走る", False),
        ("N1 is 主体", "N1(隣の学生)が 走る", True),
        ("N1 is 主体", "N1(田中)が 走る", True),
        ("N1 is 主体", "N1(鉛筆)が 走る", False),
        ("N1 is 主体", "N1(鉛筆 人)が 走る", True),
        ("N1 is 主体", "N1が 走る", True),
        ("N1 is 主体", "N1(ズヌゴヘ)が 走る", True),
        ("Ｎ１ is not 具体物", "N1(鉛筆)が 走る", False),
        ("N3 is 場所", "N3(公園)に 行く", True),
        ("predicate is verb", "N1は 静かだ", False),
    ],
)
def test_rules(rule, entry, holds):
    assert parse_rule(rule).holds(parse_entry(entry), Categories()) == holds


def test_every_common_category_is_in_wordnet():
    synsets = [synset for common in common_categories().values() for synset in common.synsets.split()]
    assert [synset for synset in synsets if synset not in taxonomy.wordnet()] == []


def test_the_shipped_conditions_name_every_shipped_attribute():
    headings = [line[1:-1] for line in SHIPPED.read_text("utf-8").splitlines() if line.startswith("[")]
    assert headings == load_model().attributes
    assert len(headings) == 141


def test_a_parents_rules_are_inherited_and_usual_ones_need_strict(tmp_path):
    (path := tmp_path / "rules.txt").write_text("[a]\nhas N2 # why\n[a/b（c）]\nusually has N3\n", "utf-8")
    assert list(map(str, read_conditions(path).of("a/b(c)"))) == ["has N2"]
    assert list(map(str, read_conditions(path, strict=True).of("a/b(c)"))) == ["has N2", "has N3"]


def test_a_users_taxonomy_decides(tmp_path):
    (table := tmp_path / "is-a.csv").write_text("word,category\n鉛筆,名詞/主体/人\n学生,名詞/場所\n", "utf-8")
    categories, rule = Categories(taxonomy.load(table)), parse_rule("N1 is 主体")
    assert rule.holds(parse_entry("N1(鉛筆)が 走る"), categories)
    assert not rule.holds(parse_entry("N1(学生)が 走る"), categories)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a]\nneeds N2", ":2: .* no rule"),
        ("has N2", ":1: .*ATTRIBUTE"),
        ("[a]\nN1 is 主休", ":2: 主休 is no"),
    ],
)
def test_faults(tmp_path, text, message):
    (path := tmp_path / "rules.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_conditions(path)
