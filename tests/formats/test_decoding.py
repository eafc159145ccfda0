import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinsokaku import InputError
from shinsokaku.formats.decoding import open_text, read_lines


def read(path, encoding=None):
    with open_text(path, encoding) as stream:
        return stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("line", "count"), [("{}橋さんに{}を渡す。\r\n", 1), ("{}橋さんに{}を渡す。", 15_000), ("ｶﾞｲﾄﾞに聞く", 1)]
)
def test_encodings_are_found(saved, encoding, pack, line, count):
    text = (line.format("高", "本") if encoding == "euc_jp" else line.format("髙", "①")) * count
    assert read(saved("a.txt", pack(text.encode(encoding)))) == text


@given(st.text().filter(lambda text: not text.startswith(("\ufeff", "+/v"))))
def test_any_utf8_is_read_as_utf8(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    assert read(path) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark(saved, encoding):
    assert read(saved("a.txt", "駅に行く。\n".encode(encoding))) == "駅に行く。\n"


def test_shift_jis_means_windows_s_kind(saved):
    assert read(saved("a.txt", "髙①".encode("cp932")), "Shift_JIS") == "髙①"


@pytest.mark.parametrize("before", [2, 30_000])
def test_a_bad_byte_is_named_with_its_line(saved, before):
    path = saved("a.txt", "駅に着いた。\n".encode() * before + b"\xe3\x81\n" + "家に帰る。\n".encode())
    with pytest.raises(InputError, match=rf"a\.txt:{before + 1}: .*--encoding"):
        list(read_lines(path))


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding(saved, encoding):
    with pytest.raises(InputError, match="is no encoding"):
        read(saved("a.txt", "駅"), encoding)


def test_a_cut_gzip_file(saved):
    with pytest.raises(InputError, match="damaged gzip"):
        read(saved("a.txt.gz", gzip.compress("駅に着いた。".encode())[:-9]))


def test_a_line_past_the_limit(saved):
    with pytest.raises(InputError, match=":2: the line is longer"):
        list(read_lines(saved("a.txt", "a\n" + "b" * 11), limit=10))
