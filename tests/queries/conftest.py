import pytest

from shinsokaku import Argument, Corpus, Predicate, Sentence
from shinsokaku.formats.passages import Batch
from shinsokaku.formats.writing import write_analysed
from shinsokaku.roles import BY_ROLE

MOVING = "状態変化あり/位置変化/位置変化（物理）"


def sentence(clauses, **columns):
    """From clauses such as "太郎/が/agent/.9 駅/に/goal/.8 行く", so that no test depends on a model."""
    text, arguments, predicates = "", [], []
    for clause in clauses.split("、"):
        *phrases, lemma = clause.split()
        parts = [phrase.split("/") for phrase in phrases]
        start = len(text) + sum(len(head + particle) for head, particle, *_ in parts)
        attribute = MOVING if lemma == "行く" else None
        predicate = Predicate(lemma, lemma, start, start + len(lemma), "active", attribute)
        for head, particle, role, confidence in parts:
            deep_case = BY_ROLE[role].deep_case if particle == "に" and role in BY_ROLE else None
            span = (head + particle, len(text), len(text + head + particle), head, particle, len(text + head))
            arguments.append(Argument(*span, False, role or None, deep_case, float(confidence), predicate))
            text += head + particle
        text += f"{lemma}。"
        predicates.append(predicate)
    return Sentence(
        text, 0, tuple(arguments), tuple(predicates), "a.csv", 1, columns or None, {"format": "1"}
    )


SENTENCES = [
    sentence("太郎/が/agent/.9 駅/に/goal/.8 行く", genre="diary", year="1999"),
    sentence("走る", genre="diary", year="1999"),
    sentence("8時/に/time/.99 駅/に/goal/.5 行く、𠮷野/へ/goal/.7 行く", genre="news", year="2005"),
    sentence("駅/で/location/.6 本/を/theme/.95 買う", genre="news", year="2010"),
    sentence("=SUM(1)/に/goal/.3 行く", genre="O'Neil; --", year=""),
    sentence("<b>猫/が//.2 いる", genre="diary ", year="987"),
]


@pytest.fixture
def make_sentence():
    return sentence


@pytest.fixture
def store(tmp_path):
    def store(name, sentences=SENTENCES):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        write_analysed(tmp_path / name, [Batch(sentences)])
        return tmp_path / name

    return store


@pytest.fixture(params=["memory", "jsonl", "parquet", "folder"])
def corpus(request, store, tmp_path):
    if request.param == "memory":
        return Corpus(SENTENCES)
    if request.param != "folder":
        return Corpus(store(f"corpus.{request.param}"))
    for number, part in ((2, SENTENCES[:1]), (3, SENTENCES[1:2]), (4, []), (10, SENTENCES[2:])):
        store(f"parts/part.{number}.parquet", part)
    store("parts/_temporary/part.0.parquet")
    (tmp_path / "parts/.part.11.parquet").write_bytes(b"half")
    return Corpus(tmp_path / "parts")
