import pytest

from shinsokaku import taxonomy
from shinsokaku.cases.features import Features, gather_evidence
from shinsokaku.cases.shipped import fast_model
from shinsokaku.syntax.markers import NI, find_markers
from shinsokaku.syntax.tokenizer import Tokenizer


def features(text, depth=0, pairs=False):
    tokens = Tokenizer()([text])
    markers = find_markers(tokens)
    [evidence] = gather_evidence(fast_model().read(tokens, markers).parse, markers.subset(markers.form == NI))
    return Features(taxonomy.wordnet(), depth, pairs).of(evidence)


def test_the_papers_example():
    *nouns, verb, tag = features("東京都内にあった家")
    assert ("".join(nouns), verb, tag) == ("東京都内", "ある", "LOCATION")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("先生に褒められた。", ["先生", "褒める", "られる"]),
        ("子供に行かせる。", ["子供", "行く", "せる"]),
        ("会議に参加した。", ["会議", "参加", "する"]),
        ("「ご実家」には行きません。", ["実家", "行く"]),
        ("切るのに使う。", ["切る", "の", "使う"]),
    ],
)
def test_which_words_count(text, expected):
    assert features(text) == expected


def test_nouns_are_generalised_and_verbs_are_not():
    people = [features(f"{noun}に会う。", 6)[:2] for noun in ("医者", "私", "田中")]
    assert people == [["<organism 00004475-n>", "会う"]] * 3
    assert features("3倍になる。", 7)[0] == features("五十倍になる。", 7)[0]


def test_pairs():
    assert features("気になる。", pairs=True) == ["気", "なる", "気×なる"]
