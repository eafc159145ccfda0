import json
import re
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from shinsokaku import Analyzer, Corpus, InputError
from shinsokaku.cli import main
from shinsokaku.training.labelled import read_labelled_data
from shinsokaku.web.corrections import Corrections
from shinsokaku.web.messages import MOST_BYTES, MOST_CHARACTERS


def label(server, text, particle, code):
    body = {"text": text, "offset": text.index(particle), "particle": particle, "label": code}
    return server.request("PUT", "/api/corrections", body)


def test_twenty_clients_each_get_their_own_answer(server, analysed):
    analyzer, total = Analyzer(fast=True), Corpus(analysed).search(particle="に").total
    texts = [f"太郎が{hour}時に東京に行った。" + "本を読んだ。" * hour for hour in range(20)]

    def client(text):
        answer = server.request("POST", "/api/analyze", {"text": text})[1]
        label(server, text, "が", "AGT")
        return [found["arguments"] for found in answer["sentences"]], server.get("/api/search?particle=に")[
            "total"
        ]

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(client, texts))
    expected = [
        json.loads(msgspec.json.encode([found.arguments for found in analyzer(text)])) for text in texts
    ]
    assert answers == [(arguments, total) for arguments in expected]
    assert {record.text for record in read_labelled_data(server.corrections)} == set(texts)


def test_a_file(server):
    content = "種別,本文\r\n日記,髙橋が駅に行った。\r\n".encode("cp932")
    status, answer = server.request("POST", "/api/analyze/file?name=../表.CSV", content)
    [sentence] = answer["sentences"]
    assert (status, sentence["text"], sentence["columns"]) == (200, "髙橋が駅に行った。", {"種別": "日記"})
    status, answer = server.request("POST", "/api/analyze/file?name=表.csv&column=文", content)
    assert (status, answer["detail"][:32]) == (400, "表.csv: has no column named 文; it")


def test_a_file_in_a_named_encoding(server):
    path, content = "/api/analyze/file?name=a.txt&encoding=", "駅に着いた。".encode("cp932")
    assert server.request("POST", f"{path}cp932", content)[1]["sentences"][0]["text"] == "駅に着いた。"
    assert server.request("POST", f"{path}utf-8", content)[0] == 400


def test_a_form_is_not_taken_for_text(server):
    form = '--x\r\nContent-Disposition: form-data; name="file"\r\n\r\n駅に着いた。\r\n--x--\r\n'.encode()
    kind = "multipart/form-data; boundary=x"
    status, answer = server.request("POST", "/api/analyze/file?name=a.txt", form, Content_Type=kind)
    assert (status, "--data-binary" in answer["detail"]) == (400, True)


def test_queries(server, analysed):
    corpus = Corpus(analysed)
    hits = server.get("/api/search?role=着点&role=time&where=genre=日記&limit=2")
    assert (hits["total"], len(hits["hits"])) == (
        corpus.search(role=["goal", "time"], where="genre=日記").total,
        2,
    )
    assert server.get("/api/stats?by=genre") == json.loads(msgspec.json.encode(corpus.stats("genre")))
    assert server.get("/api/profile?word=行く")["uses"] == corpus.profile("行く").uses > 0
    assert server.get("/api/search/file?to=xlsx").startswith(b"PK")
    assert server.get("/api/stats/file?to=csv&lang=ja&particle=を").decode().count("対象物") == 1


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "message"),
    [
        ("GET", "/api/search?role=gaol", None, 400, "is no role"),
        ("GET", "/api/search?rol=goal", None, 422, "query.rol"),
        ("GET", "/api/search?limit=100000", None, 422, "query.limit"),
        ("GET", "/api/stats?min_confidence=nan", None, 400, "from 0 to 1"),
        ("POST", "/api/analyze", b'{"text": "a"}', 422, "Content-Type: application/json"),
        ("POST", "/api/analyze", {"txt": "あ"}, 422, "body.text"),
        ("POST", "/api/analyze", {"text": "\ud800"}, 422, "body.text"),
        ("POST", "/api/analyze", {"text": "あ" * (MOST_CHARACTERS + 1)}, 422, "at most"),
        ("POST", "/api/analyze", {"text": "あ" * 6000}, 413, "in one sentence"),
        ("POST", "/api/analyze/file?name=a.pdf", b"%PDF", 400, "save it as .txt"),
        ("POST", "/api/suggest", {"entry": "N1(人が 走る"}, 400, "not closed: N1▶(人"),
        (
            "PUT",
            "/api/corrections",
            {"text": "駅に", "offset": 0, "particle": "に", "label": "GOL"},
            400,
            "offset",
        ),
        (
            "PUT",
            "/api/corrections",
            {"text": "駅に", "offset": 1, "particle": "に", "label": "X"},
            400,
            "no label",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_faults(server, method, path, body, status, message):
    answer = server.request(method, path, body)
    assert answer[0] == status
    assert message in answer[1]["detail"]


def test_other_sites_are_refused(server):
    assert server.host.startswith("127.0.0.1:")
    for headers in (
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ):
        assert server.request("GET", "/api/search", **headers)[0] == 403, headers
    assert server.request("GET", "/api/info", Host="localhost:9", Origin="http://localhost:9")[0] == 200
    assert server.request("GET", "/", Sec_Fetch_Site="cross-site")[0] == 200


def test_large_requests_are_refused(server):
    path = "/api/analyze/file?name=a.txt"
    assert server.request("POST", path, None, Content_Length=str(MOST_BYTES + 1))[0] == 413
    assert server.request("POST", path, iter([b"\n" * MOST_BYTES, b"\n"]))[0] == 413  # with no stated length


def test_no_other_file_is_served(server):
    for path in ("/texts.parquet", "/static/../app.py", "/static/..%2Fapp.py", "/?file=../app.py", "/docs"):
        assert server.request("GET", path)[0] == 404, path


def test_the_description_is_whole(server):
    description = server.get("/openapi.json")
    assert {"/api/analyze", "/api/search", "/api/suggest", "/api/corrections"} <= description["paths"].keys()
    referred = set(re.findall(r"#/components/schemas/(\w+)", json.dumps(description)))
    assert {"Sentence", "Counts"} <= referred <= description["components"]["schemas"].keys()


def test_corrections_survive_a_crash_and_teach_the_model(start, analysed, tmp_path):
    with start(analysed) as first:
        doubts = first.get("/api/review?limit=5")["doubts"]
        assert [doubt["confidence"] for doubt in doubts] == sorted(doubt["confidence"] for doubt in doubts)
        body = {"text": doubts[0]["sentence"], "offset": doubts[0]["particle_start"], "label": "NON"}
        first.request("PUT", "/api/corrections", body | {"particle": doubts[0]["particle"]})
        label(first, "環境について話す。", "について", "CNT")
        label(first, "電車に乗る。", "に", "TIM")
        assert label(first, "電車に乗る。", "に", "INS") == (200, {"saved": 3})
    with start(analysed) as second:  # the first was killed
        assert second.get("/api/review?limit=4") == {"saved": 3, "doubts": doubts[1:]}
        assert second.request("POST", "/api/analyze", {"text": "電車に乗る。"})[1]["corrections"] == [["INS"]]
    assert read_labelled_data(first.corrections)[1].labels == [(2, "に", "CNT+")]
    assert main(["train", str(first.corrections), "-o", str(tmp_path / "mine.model")]) == 0
    assert Analyzer(model=tmp_path / "mine.model")("電車に乗る。")[0].arguments[0].role == "instrument"


def test_other_data_in_a_file_of_corrections_is_kept(tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_text('{"text":"駅に行く","labels":[[1,"に","GOL"]],"split":"dev"}\n', "utf-8")
    one, other = Corrections(path), Corrections(path)
    one.set("家で寝る", 1, "で", "LOC", ["LOC"])
    assert other.set("本を読む", 1, "を", "LOC", ["LOC"]) == 3
    assert one.set("本を読む", 1, "を", None, []) == 2
    assert [record.split for record in read_labelled_data(path)] == ["dev", "train"]
    path.write_text('{"text":"駅に行く","arguments":[]}\n', "utf-8")
    with pytest.raises(InputError, match="holds no corrections"):
        Corrections(path)


def test_a_port_in_use(server, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["serve", "--port", server.host.split(":")[1]]) == 1
    assert "is in use" in capsys.readouterr().err
