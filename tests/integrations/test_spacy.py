import subprocess
import sys

import spacy
from spacy.tokens import DocBin

from shinsokaku import Analyzer

TEXT = "走った😀。　太郎が8時に東京に行った。"
IN_PROCESSES = """
import spacy
nlp = spacy.blank("ja")
nlp.add_pipe("shinsokaku", config={"fast": True})
texts = [f"{hour}\\u6642\\u306b\\u8d77\\u304d\\u305f" for hour in range(1, 9)]
for hour, doc in enumerate(nlp.pipe(texts, n_process=2, batch_size=2), 1):
    [span] = doc.spans["arguments"]
    assert (span.label_, span._.argument.head[0], span[-1]._.role) == ("time", str(hour), "time")
    assert span._.predicate.start == span.end and doc._.shinsokaku[0].text == doc.text
print(hour)
"""


def test_spans_and_tokens_survive_saving(tmp_path):
    nlp = spacy.blank("ja")
    nlp.add_pipe("shinsokaku", config={"fast": True})
    nlp.to_disk(tmp_path)
    stored = DocBin(store_user_data=True, docs=spacy.load(tmp_path).pipe([TEXT, ""])).to_bytes()
    doc, empty = DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)
    found = [(span.text, span.label_, span._.predicate.text) for span in doc.spans["arguments"]]
    assert found == [
        ("太郎が", "agent", "行った"),
        ("8時に", "time", "行った"),
        ("東京に", "goal", "行った"),
    ]
    assert [token._.deep_case for token in doc if token._.role] == [None, "時間", "場所"]
    assert doc._.shinsokaku == Analyzer(fast=True)(TEXT)
    assert (doc[:1]._.argument, empty._.shinsokaku) == (None, [])


def test_several_processes_with_no_import_of_ours():
    assert (
        subprocess.run(
            [sys.executable, "-c", IN_PROCESSES], stdout=subprocess.PIPE, check=True
        ).stdout.strip()
        == b"8"
    )
