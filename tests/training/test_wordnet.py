import io
import tarfile

from shinsokaku.model_file import ModelFile
from shinsokaku.taxonomy import Taxonomy
from shinsokaku.training.wordnet import write_extract

TOPS = ("00007846", "07942152", "00027167", "15180528", "13582013", "00000001", "00000002")
FILES = {
    "wordnet30/data.noun": "  1 a licence\n00001740 03 n 01 entity 0 000 | all\n"
    + "".join(f"{offset} 03 n 01 n_{offset} 0 001 @ 00001740 n 0000 | a kind\n" for offset in TOPS),
    "wordnet30/data.verb": "00000003 38 v 01 hold 0 001 @ 00000004 v 0000 | one\n"
    "00000004 38 v 01 curb 0 001 @ 00000003 v 0000 | the other\n",
    "wordnet30/data.adj": "00000005 00 a 01 big 0 001 & 00000006 a 0000 | head\n"
    "00000006 00 s 01 huge(a) 0 001 & 00000005 a 0000 | satellite\n",
    "wordnet30/index.sense": "n%1:03:00:: 00000002 1 50\ncurb%2:38:00:: 00000004 1 0\n",
    "wordnet30/lexnames": "00\tadj.all\t3\n03\tnoun.Tops\t1\n38\tverb.motion\t2\n",
    "wordnet30/LICENSE": "Princeton's terms",
    "wnja/LICENSE": "NICT's terms",
    "wnja/wn-data-jpn.tab": "00000001-n\tjpn:lemma\t犬\n00000002-n\tjpn:lemma\t犬\n"
    "00000004-v\tjpn:lemma\t抑制+する\n00000006-a\tjpn:lemma\t巨大\n00000001-n\tjpn:exe\t0\t犬が走る\n",
}


def test_extract(tmp_path):
    with tarfile.open(tmp_path / "wordnet.tar", "w") as archive:
        for name, text in FILES.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    write_extract(tmp_path / "wordnet.tar", tmp_path)
    made = Taxonomy(ModelFile.load(tmp_path / "wordnet.safetensors", "taxonomy").arrays)

    def path(word):
        return list(map(made.name, made.path(made.categories(word)[0])))

    assert made.categories("犬") == ("00000002-n", "00000001-n")  # the more often tagged first
    assert path("抑制する") == path("curb") == ["verb.motion", "hold", "curb"]
    assert path("巨大") == ["adj.all", "big", "huge"]
    assert (tmp_path / "wordnet-licences.txt").read_text("utf-8") == "NICT's terms\n\nPrinceton's terms"
