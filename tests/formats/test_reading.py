import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shinsokaku import InputError
from shinsokaku.files import analyze_files, analyze_passages
from shinsokaku.formats.aozora import without_markup
from shinsokaku.formats.reading import Reader
from shinsokaku.formats.tables import write_table

TEXTUAL = ["text", "aozora", "csv", "tsv", "jsonl", "chunagon", "cabocha", "knp", "conllu"]


def sample(samples, format):
    return next(samples.glob(f"{format}.*")).read_bytes().decode()


def read(path, **options):
    return [(passage.start, passage.text) for passage in Reader(**options).read_file(path)]


def test_a_file_and_its_text_agree(samples, analyzer):
    from_file = [(s.text, s.start, s.arguments) for s in analyze_files(samples / "text.txt", analyzer)]
    assert from_file == [(s.text, s.start, s.arguments) for s in analyzer.analyze(sample(samples, "text"))]
    assert len(from_file) == 3


@pytest.mark.parametrize("format", ["aozora", "jsonl", "chunagon", "cabocha", "knp", "conllu"])
def test_formats_named_txt_are_told_by_their_content(samples, saved, format):
    path = saved("a.txt", sample(samples, format))
    assert read(path) == read(path, format=format) != read(path, format="text")


def test_aozora(samples, saved):
    assert read(samples / "aozora.txt") == [(1, "停車場に挘る。"), (12, "家に帰る。")]
    two_works = saved("a.txt", (sample(samples, "aozora") * 2).encode("cp932"))
    assert [text for _, text in read(two_works)] == ["停車場に挘る。", "家に帰る。"] * 2


def test_text_after_a_line_that_looks_like_a_footer_is_kept(saved):
    assert len(read(saved("a.txt", "［＃改ページ］\n底本：全集\n" + "雨だ。\n" * 1000))) == 1001


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("※［＃「口＋世」、U+546D、12-3］る", "呭る"),
        ("※［＃「鳥＋虫」、12-上-3］に", "〓に"),
        ("※［＃「にんべん＋匕」、第4水準2-1-1］", "𠂉"),
        ("※［＃始め二重山括弧、1-1-52］本※［＃終わり二重山括弧、1-1-53］", "《本》"),
        ("駅《え［＃「え」はママ］き》に［＃「駅《えき》［注］」に傍点］", "駅に"),
        ("※印と［注］と《開いたまま", "※印と［注］と《開いたまま"),
    ],
)
def test_aozora_markup(marked, plain):
    assert without_markup(marked) == plain


@pytest.mark.parametrize("separator", ["|", "/", ",", ""])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_chunagon_rows_get_the_role_of_their_key(samples, saved, analyzer, separator, encoding):
    path = saved("a.csv", sample(samples, "chunagon").replace("|", separator).encode(encoding))
    sentences = list(analyze_files(path, analyzer))
    assert sentences[0].text == "太郎が8時に東京に行った。"
    assert [(s.columns["サンプル ID"], [(a.text, a.role) for a in s.arguments]) for s in sentences] == [
        ("A1", [("東京に", "goal")]),
        ("A2", [("8時に", "time")]),
        ("A3", []),
    ]


def test_a_verb_as_key_gets_its_arguments(saved, analyzer):
    path = saved("a.tsv", "前文脈\tキー\t後文脈\n3,000円の本を\t買っ\tて家に帰る。\n")
    assert [a.text for s in analyze_files(path, analyzer) for a in s.arguments] == ["3,000円の本を"]


@pytest.mark.parametrize(
    ("format", "head", "other_head"),
    [("cabocha", "* 0 1D", "* 0 2D"), ("knp", "* 1D", "* 2D"), ("conllu", "3\tobl", "5\tobl")],
)
def test_a_parser_s_heads_are_respected(samples, saved, analyzer, format, head, other_head):
    for replacement, lemma in ((head, "行く"), (other_head, "遊ぶ")):
        path = saved(f"a.{format}", sample(samples, format).replace(head, replacement))
        first, second = analyze_files(path, analyzer)
        assert (first.text, first.arguments[0].predicate.lemma) == ("駅に行って遊ぶ。", lemma)
        assert second.text == ("家に帰る" if format == "conllu" else "*#EOS")


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("cabocha", "* 0 1D", "* 0 7D", ":1: a head"),
        ("cabocha", "に\t", "に ", ":3: this is no line"),
        ("knp", "NIL\nEOS\n", "NIL\n", ":1: the file ends"),
        ("conllu", "\tADP", " ADP", ":4: a CoNLL-U line"),
        ("conllu", "3\tobl", "x\tobl", ":3: HEAD"),
    ],
)
def test_a_parser_s_faulty_output(samples, saved, format, old, new, message):
    with pytest.raises(InputError, match=message):
        read(saved(f"a.{format}", sample(samples, format).replace(old, new)))


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_rows_stay_aligned(tmp_path, analyzer, format):
    rows = [['"駅"に着いた。\n家に帰る。', "日\x0b記"], [None, "空"], ["雨だ。", "天気"]]
    write_table(path := tmp_path / f"a.{format}", ["本文", "種別"], rows)
    assert [(s.row, s.start, s.text, s.columns["種別"]) for s in analyze_files(path, analyzer)] == [
        (1, 0, '"駅"に着いた。', "日\x0b記"),
        (1, 9, "家に帰る。", "日\x0b記"),
        (2, 0, "", "空"),
        (3, 0, "雨だ。", "天気"),
    ]


def test_the_text_s_column(saved):
    assert read(saved("a.csv", "題\n番号,回答\n1,駅に行く\n")) == [(0, "駅に行く")]
    assert read(saved("a.txt", "問\t答\nどこへ\t駅に行く\n".encode("utf-16")), column="答") == [
        (0, "駅に行く")
    ]
    for unclear in ("問,答\nどこへ,駅に行く\n", "家に帰る,1\n駅に行く,2\n"):
        with pytest.raises(InputError, match="--column"):
            read(saved("a.csv", unclear))


@pytest.mark.parametrize(
    ("name", "length", "message"),
    [("a.txt", 10**6, ":2: a sentence"), ("a.csv", 10**6, "in row 1"), ("a.csv", 3 * 10**6, ":2: the line")],
)
def test_past_a_limit(saved, name, length, message):
    with pytest.raises(InputError, match=f"{message} is longer than the limit"):
        read(saved(name, "text\n" + "あ" * length))


def test_folders(tmp_path, saved, caplog):
    (tmp_path / "sub").mkdir()
    for name in ("b.txt", "sub/c.csv.gz", "a.knp", "photo.png", ".hidden.txt", "~$open.xlsx"):
        saved(name, "")
    assert [path.name for path in Reader().files([tmp_path])] == ["a.knp", "b.txt", "c.csv.gz"]
    assert "photo.png" in caplog.text
    assert [path.name for path in Reader("aozora").files([tmp_path])] == ["b.txt"]


@pytest.mark.parametrize("format", TEXTUAL)
@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 400), st.integers(0, 3), st.text(max_size=2) | st.sampled_from('012\t\n"'))
    )
)
def test_a_damaged_file_gives_right_spans_or_an_input_error(samples, analyzer, format, edits):
    text = sample(samples, format)
    for place, length, new in edits[:3]:
        text = text[:place] + new + text[place + length :]
    with contextlib.suppress(InputError):
        for batch in analyze_passages(Reader(format).read_string(text), analyzer):
            for sentence in batch.sentences:
                assert all(sentence.text[a.start : a.end] == a.text for a in sentence.arguments)


@pytest.mark.parametrize("format", ["xlsx", "parquet"])
@settings(max_examples=30)
@given(st.integers(0, 10_000), st.binary(min_size=1, max_size=4))
def test_a_damaged_binary_file_gives_rows_or_an_input_error(tmp_path_factory, format, place, new):
    write_table(path := tmp_path_factory.getbasetemp() / f"damaged.{format}", ["text"], [["駅に行く"]])
    data = path.read_bytes()
    path.write_bytes(data[: place % len(data)] + new + data[place % len(data) + len(new) :])
    with contextlib.suppress(InputError):
        assert all(isinstance(text, str) for _, text in read(path))
