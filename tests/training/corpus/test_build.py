import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from shinsokaku.cli import main
from shinsokaku.roles import BY_CODE, PARTICLES
from shinsokaku.training.corpus import labels as label_files
from shinsokaku.training.corpus.build import read_labelled
from shinsokaku.training.corpus.records import TREEBANK, UNLABELLED, Record, read_rows
from shinsokaku.training.corpus.sources import SOURCES
from shinsokaku.training.corpus.treebank import AnnotatedSentence


@pytest.fixture
def server(archives):
    """Serves each archive where GitHub would. A name in `cut_short` loses its end."""
    names = {f"/{source.repository}/archive/{source.commit}.tar.gz": name for name, source in SOURCES.items()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in names:
                self.send_error(404)
                return
            name = names[self.path]
            served.requests.append(name)
            content = (archives / f"{name}.tar.gz").read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:-20] if name in served.cut_short else content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.cut_short = [], set()
        served.url = f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_labels_are_joined_to_each_sources_text(corpus):
    records = read_labelled(corpus)
    assert [(record.source, record.text) for record in records if record.source not in ("kwdlc", "wac")] == [
        ("aozora", "港に着く。"),
        ("chat", "海に行く！？"),
        ("tanaka", "犬に餌をやる。"),
        ("wikinews", "雪で遅れた。"),
    ]
    assert (records[2].text, records[2].labels) == ("朝に京都へ行く。", [(1, "に", "TIM"), (4, "へ", "GOL")])


def test_unlabelled_sentences_leave_out_the_documents_of_dev_and_test(corpus):
    texts = [record.text for record in read_rows(corpus / UNLABELLED, Record)]
    assert texts == ["船を降りる。", "夏まで待とうか", "今日は家にいます。", "箸で豆をつまんだ。"]


def test_the_treebank(corpus):
    first, second, *_ = read_rows(corpus / TREEBANK, AnnotatedSentence)
    assert (first.split, second.split, first.entities) == ("train", "dev", [(2, 4, "location")])
    assert [(row.start, row.head, row.is_time) for row in first.bunsetsu] == [
        (0, 2, True),
        (2, 2, False),
        (5, -1, False),
    ]


def test_evaluating_a_built_corpus_scores_the_heads_too(corpus, capsys):
    assert main(["evaluate", str(corpus), "--fast", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)["kyoto"]["kwdlc"]
    assert (report["case_heads"]["right"], report["case_heads"]["total"], report["time"]["f"]) == (2, 2, 1)


def test_a_download_gives_the_same_corpus_and_is_made_once(corpus, server, build):
    expected = read_labelled(corpus)
    (corpus / "joined.jsonl.gz").unlink()
    assert build("--server", server.url) == build("--server", server.url) == 0
    assert read_labelled(corpus) == expected
    assert sorted(server.requests) == sorted(SOURCES)


def test_a_broken_download_is_reported_and_not_kept(server, build, capsys):
    server.cut_short.add("chat")
    assert build("--server", server.url) == 1
    assert "download failed" in capsys.readouterr().err
    server.cut_short.clear()
    assert build("--server", server.url) == 0
    assert (server.requests.count("aozora"), server.requests.count("chat")) == (1, 2)


def test_a_damaged_or_missing_archive_is_named(archives, build, capsys):
    (archives / "wac.tar.gz").write_bytes(b"not an archive")
    assert build("--archives", archives) == 1
    assert "wac.tar.gz: damaged" in capsys.readouterr().err
    (archives / "chat.tar.gz").unlink()
    assert build("--archives", archives) == 1
    assert "no archive chat" in capsys.readouterr().err


def test_a_label_that_misses_its_particle_stops_the_build(archives, labels, build, capsys):
    path = labels / "tanaka.tsv"
    path.write_text(path.read_text("utf-8").replace("1:に", "2:に"), "utf-8")
    assert build("--archives", archives) == 1
    assert "of tanaka 1" in capsys.readouterr().err


def test_picked_sentences_are_checked_and_merged(corpus, archives, labels, build, tmp_path, capsys):
    sheet, answers = tmp_path / "sheet.txt", tmp_path / "answers.txt"
    assert main(["corpus", "pick", "--corpus", str(corpus), "-o", str(sheet), "-n", "9"]) == 0
    ids = {text: sentence for sentence, text in map(str.split, sheet.read_text("utf-8").splitlines())}
    sentence = ids["箸[1で]豆[2を]つまんだ。"]
    merge = ["corpus", "merge", str(sheet), str(answers), "--corpus", str(corpus), "--labels", str(labels)]

    for wrong in ("1でINS", "1をTHM 2でINS", "1でTOOL 2をTHM", "1でINS+ 2をTHM"):
        answers.write_text(f"\n{sentence} {wrong}\n", "utf-8")
        assert main(merge) == 1
        assert "answers.txt:2" in capsys.readouterr().err
    answers.write_text("", "utf-8")
    assert main(merge) == 0
    assert not label_files.rounds(labels)

    answers.write_text(f"{sentence} １でins　2を？\n", "utf-8")
    assert main([*merge, "--labels", str(tmp_path / "misspelt")]) == 1
    assert main(merge) == build("--archives", archives) == 0
    added = read_labelled(corpus)[-1]
    assert (added.text, added.sample, added.labels) == ("箸で豆をつまんだ。", "hard", [(1, "で", "INS")])


def test_the_shipped_labels_are_well_formed_and_add_only_to_train():
    original = label_files.read_labels(label_files.ORIGINAL)
    held_out = {record.sentence for record in original if record.split != "train"}
    assert (len(original), len(held_out)) == (32_400, 2_244)
    for folder in label_files.rounds(label_files.ORIGINAL).values():
        for record in label_files.read_labels(folder) + label_files.read_written(folder / "written.txt"):
            assert record.split == "train"
            assert record.sentence not in held_out
            assert all(mark[1] in PARTICLES and mark[2].rstrip("+") in BY_CODE for mark in record.labels)


def test_a_sheet_never_replaces_the_corpus(corpus, capsys):
    output = corpus / "unlabelled.jsonl.gz"
    assert main(["corpus", "pick", "--corpus", str(corpus), "-o", str(output)]) == 1
    assert "is also an input" in capsys.readouterr().err
