import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku import InputError, taxonomy
from shinsokaku.taxonomy import Category, Taxonomy

PERSON, ENTITY = "00007846-n", "00001740-n"


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "taxonomy.csv"
    path.write_text(text, encoding)
    return taxonomy.load(path)


@pytest.mark.parametrize("word", ["医者", "私", "彼", "誰", taxonomy.PERSON])
def test_first_sense_of_people(word):
    wordnet = taxonomy.wordnet()
    assert PERSON in wordnet.ancestors(wordnet.categories(word, "n")[0])


def test_ancestors_follow_every_parent_and_paths_the_first():
    wordnet = taxonomy.wordnet()
    assert {"organism", "causal agent"} <= {wordnet.name(above) for above in wordnet.ancestors(PERSON)}
    assert "causal agent" not in map(wordnet.name, wordnet.path(PERSON))
    assert wordnet.generalise(PERSON, 1) == ENTITY
    assert wordnet.generalise(PERSON, 99) == PERSON


def test_parts_of_speech():
    wordnet = taxonomy.wordnet()
    assert wordnet.generalise(wordnet.categories("行く", "v")[0], 1) == "verb.motion"
    assert wordnet.generalise(wordnet.categories("give", "v")[0], 1) == "verb.possession"
    assert wordnet.categories("美しい", "a")
    assert wordnet.categories("美しい", "n") == wordnet.categories("ぴよぽよ") == ()


@pytest.mark.parametrize(
    "text",
    [
        "word,category\n東京,名詞/地名/都道府県\n",
        "語,意味属性\n東京,名詞 > 地名 > 都道府県\n",
        "word,level1,level2,level3,level4\n東京,名詞,地名,都道府県,\n",
        "類,部門,中項目,見出し本体\n名詞,地名,都道府県,東京\n",
        "My taxonomy\n\nWord;Category;Parent;Name\n;1;;名詞\n;2;1;地名\n東京;3;2;都道府県\n",
    ],
)
def test_layouts_agree(tmp_path, text):
    own = load(tmp_path, text, "cp932")
    [category] = own.categories("東京", "n")
    assert list(map(own.name, own.path(category))) == ["名詞", "地名", "都道府県"]
    assert own.name(own.generalise(category, 2)) == "地名"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,category,parent\n犬,a,b\n,b,c\n,c,a\n", r"taxonomy.csv:4: .*cycle"),
        ("word,category,parent\n犬,a,a\n", r"taxonomy.csv:2: .*cycle: a → a"),
        ("word,category\n犬,動物\n猫,\n", r"taxonomy.csv:3: the category is empty"),
        ("word,category\n", "no word"),
        ("a,b\n1,2\n", "no column named word"),
    ],
)
def test_faults_name_their_row(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@given(
    st.dictionaries(st.text("ab あ亜", min_size=1), st.lists(st.sampled_from("xyz"), unique=True, min_size=1))
)
def test_senses_survive_storage(senses):
    made = Taxonomy.of(senses, {key: Category(key, "", ()) for key in "xyz"})
    stored = pickle.loads(pickle.dumps(made))
    assert {word: list(stored.categories(word)) for word in senses} == senses
    assert stored.categories("c") == ()
