"""A miniature of the six sources, written for these tests, in the layout of their repositories."""

import gzip
import io
import json
import tarfile

import pytest

from shinsokaku.cli import main
from shinsokaku.training.corpus.records import sentence_id
from shinsokaku.training.corpus.sources import SOURCES


def knp(name, noun, verb):
    return f"""# S-ID:{name}-1 MEMO:
* 2D
+ 2D
朝 あさ 朝 名詞 6 時相名詞 10 * 0 * 0 NIL
に に に 助詞 9 格助詞 1 * 0 * 0 NIL
* 2D
+ 2D <NE:LOCATION:{noun}>
{noun} {noun} {noun} 名詞 6 地名 4 * 0 * 0 NIL
へ へ へ 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="時間" target="朝" sid="{name}-1" id="0"/>
{verb} {verb} {verb} 動詞 2 * 0 子音動詞 2 基本形 2 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
"""


AOZORA = "題\r\n--------------------\r\n凡例\r\n--------------------\r\n　｜港《みなと》に着く［＃「着く」に傍点］。船を降りる。\r\n底本：本\r\n"  # noqa: E501
FILES = {
    "aozora": {"cards/1/files/a.txt": AOZORA.encode("cp932"), "cards/2/files/unused.txt": b"\x81"},
    "chat": {
        "real_persona_chat/dialogues/00001.json": json.dumps(
            {"utterances": [{"text": "海に行く！？夏まで待とうか\n今日は家にいます。"}]}
        )
    },
    "kwdlc": {
        "knp/w/w1.knp": knp("w1", "京都", "行く"),
        "knp/w/w2.knp": knp("w2", "奈良", "帰る"),
        "knp/w/w3.knp": knp("w3", "大阪", "戻る"),
        "id/split_for_pas/dev.id": "w2\n",
        "id/split_for_pas/test.id": "w3\n",
    },
    "tanaka": {"train.ja": "犬 に 餌 を や る 。\n箸 で 豆 を つ ま ん だ 。\n"},
    "wac": {"knp/w/wiki1.knp": knp("wiki1", "神戸", "移る")},
    "wikinews": {
        "raw/cleaned-data.tsv.gz": gzip.compress(
            "id\tarticle\theadline\n7\t雪 で 遅れ た。 続報 を 待つ。\t雪\n".encode()
        )
    },
}
LABELS = {
    "aozora": [("港に着く。", "cards/1/files/a.txt", "train", "1:に:GOL")],
    "chat": [("海に行く！？", "00001", "train", "1:に:GOL")],
    "kwdlc": [
        ("朝に京都へ行く。", "w1-1", "train", "1:に:TIM 4:へ:GOL"),
        ("朝に奈良へ帰る。", "w2-1", "dev", "1:に:TIM 4:へ:GOL"),
        ("朝に大阪へ戻る。", "w3-1", "test", "1:に:TIM 4:へ:GOL"),
    ],
    "tanaka": [("犬に餌をやる。", "1", "train", "1:に:RCP 3:を:THM")],
    "wac": [("朝に神戸へ移る。", "wiki1-1", "train", "1:に:TIM")],
    "wikinews": [("雪で遅れた。", "7", "dev", "1:で:CAU")],
}


@pytest.fixture
def archives(tmp_path):
    folder = tmp_path / "archives"
    folder.mkdir()
    for name, files in FILES.items():
        with tarfile.open(folder / f"{name}.tar.gz", "w:gz") as archive:
            for path, content in files.items():
                data = content if isinstance(content, bytes) else content.encode()
                member = tarfile.TarInfo(f"{name}-{SOURCES[name].commit}/{path}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return folder


@pytest.fixture
def labels(tmp_path):
    folder = tmp_path / "labels"
    folder.mkdir()
    for name, rows in LABELS.items():
        lines = [
            f"{sentence_id(text)}\t{place}\t{split}\trandom\t{marks}" for text, place, split, marks in rows
        ]
        (folder / f"{name}.tsv").write_text(
            "\n".join(["sentence\tdocument\tsplit\tsample\tlabels", *lines]), "utf-8"
        )
    return folder


@pytest.fixture
def build(tmp_path, labels):
    def run(*options):
        return main(
            ["corpus", "build", "-o", str(tmp_path / "corpus"), "--labels", str(labels), *map(str, options)]
        )

    return run


@pytest.fixture
def corpus(tmp_path, archives, build, capsys):
    assert build("--archives", archives) == 0
    capsys.readouterr()
    return tmp_path / "corpus"
