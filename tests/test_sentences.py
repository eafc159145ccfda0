import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku import InputError
from shinsokaku.syntax.sentences import split, split_stream

PROSE = (
    "太郎は朝早くに家を出て、電車で東京の大学に向かった。駅で友達に会い、「授業は九時に始まる。急ごう」と声をかけた。"
    "二人は教室に入り、先生に宿題を渡してから、窓の近くの席に座った。"
)


def texts(text, lines=False):
    return [sentence for _, sentence in split(text, lines)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["駅に着いた。", "家に帰る。"],
        ["母に「着いた。帰る」と伝えた。", "雨だ。"],
        ["「明日は行く。", "本を渡した。"],
        ["３．５倍に増えた．", "次に述べる．"],
        ["本当？と聞いた。", "Yahoo!で探す！", "雨だ"],
    ],
)
def test_stops(sentences):
    assert texts("".join(sentences)) == sentences


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [10, 13, 17, 20, 24, 30, 35, 40, 50])
def test_a_hard_wrap_ends_no_sentence(width, line_end):
    wrapped = line_end.join(PROSE[start : start + width] for start in range(0, len(PROSE), width))
    assert [text.replace(line_end, "") for text in texts(f"日記{line_end}{wrapped}")] == [
        "日記",
        *texts(PROSE),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "太郎は昨日、東京に\n行った。",
        "資料を\n会議の前に、\n皆さんに送ります。",
        "彼は駅に着\nいた。",
        "太郎は昨日の夜に東\n京駅に行った。",
    ],
)
def test_a_break_in_an_unfinished_sentence(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    "lines",
    [
        ["今どこ", "駅に着いた", "すぐ行くね", "わかった。"],
        ["首相、来月にも米国へ", "首相は来月、米国に行く。"],
        ["持ち物は次の通り", "・弁当と水筒を入れる袋", "・雨の日に使う折り畳み傘。"],
        ["山の向こうの空の下に", "鳥がひとりで飛んでいく", "川の向こうの森の中に"],
        ["太郎が東京の大学に行った", "花子が大阪の会社に勤めた", "次郎は家にいた。"],
        ["山田：明日の会議の資料を", "佐藤：もう送りました。"],
        ["駅に着いた。", "家に帰る。"],
    ],
)
def test_other_line_breaks_end_sentences(lines):
    assert texts("\n".join(lines)) == lines


def test_lines_are_taken_as_they_are():
    assert split(" 東京に\r\n行った。雨だ。\n\n", lines=True) == [(1, "東京に"), (6, "行った。雨だ。")]


def test_a_long_line_is_split_as_it_is_read():
    text = "母に「着いた。帰る」と伝えた。" * 20_000
    stream = io.StringIO(text)
    sentences = split_stream(stream, longest=1000)
    first = next(sentences)
    assert stream.tell() < len(text)
    assert [first, *sentences] == split(text)


def test_a_sentence_past_the_limit_is_refused_with_its_line():
    with pytest.raises(InputError) as error:
        list(split_stream(io.StringIO("雨だ。\n" + "あ" * 300_000), longest=100_000))
    assert error.value.line == 2


@given(st.lists(st.text(max_size=3) | st.sampled_from([*"。「」、にを\n\r ", PROSE[:20]])), st.booleans())
def test_nothing_is_lost_and_offsets_hold(parts, lines):
    text = "".join(parts)
    sentences = split(text, lines)
    assert all(text.startswith(sentence, start) for start, sentence in sentences)
    assert "".join("".join(texts(text, lines)).split()) == "".join(text.split())
    assert list(split_stream(io.StringIO(text, newline=""), lines)) == sentences
