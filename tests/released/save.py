"""Save a small file of each stored kind with the installed release, and record its answers from them.

Run it once for a release, with that release's code and its extras `rebuild` and `dask`:

    python tests/released/save.py tests/released/VERSION

All text here is model-written. The networks are narrower than real ones, to keep the files small.
"""

import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import safetensors.torch
import torch

from shinsokaku.cases.loading import load_model
from shinsokaku.cli import main
from shinsokaku.training import adaptation
from shinsokaku.training.corpus import records
from shinsokaku.training.corpus.treebank import AnnotatedSentence, Bunsetsu
from shinsokaku.training.dictionary import network
from shinsokaku.training.networks import fitting, recipes
from shinsokaku.web.corrections import Corrections

USES = {
    "TIM": ("いつ", "朝 夜 午後 夕方 春 週末", {"起きる": "wake", "始める": "start"}),
    "GOL": ("どこ", "駅 学校 公園 病院 海 図書館", {"行く": "go", "着く": "arrive"}),
    "RCP": ("だれ", "母 先生 友達 医者 兄 学生", {"あげる": "give", "渡す": "hand"}),
}
ROWS = [
    (code, name, noun, verb, english)
    for code, (name, nouns, verbs) in USES.items()
    for noun in nouns.split()
    for verb, english in verbs.items()
]
TEXT = "父が夜に起きる。父が駅に着く。父が母に渡す。父が学校に始める。"
COLUMNS = ("本文", "genre", "year", "score", "checked")
TABLE = [
    ("父が駅に着いた。母に手紙を渡した。", "日記", 2019, 0.5, True),
    ("𠮷田さんは三時までに公園で走る。", "会話", 2020, None, False),
    ("はい。", "会話", 2021, 2.25, None),
    ("父が海に着く。", "日記", 2021, -1, True),
]
NARROW = fitting.Shape(16, 8, 16, 8, 8, 24, features=60, dropout=0.05, word_dropout=0.1, rate=1e-2)


def run(command):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as stream:
        assert main(command.split()) == 0, command
    return stream.buffer.getvalue().decode()


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_inputs():
    write(
        "own.csv", ["sentence,label", *(f"父が{noun}[に]{verb}。,{name}" for _, name, noun, verb, _ in ROWS)]
    )
    write("words.csv", ["word,category", *(f"{word},語/{row[0]}" for row in ROWS for word in row[2:4])])
    entries = (f"N1(父)が N3({noun})に {verb} => N1 {word} N3 <{name}>" for _, name, noun, verb, word in ROWS)
    write("entries.txt", entries)
    write("texts.jsonl", (json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in TABLE))

    labelled, trees = [], []
    for place, (code, _, noun, verb, _) in enumerate(ROWS):
        text, split = f"父が{noun}に{verb}。", "train" if place else "dev"
        marks = [(1, "が", "AGT"), (2 + len(noun), "に", code)]
        labelled.append(records.Record(sentence=str(place), split=split, text=text, labels=marks))
        chunks = [Bunsetsu(0, 2, "D"), Bunsetsu(2, 2, "D"), Bunsetsu(3 + len(noun), -1, "D")]
        trees.append(AnnotatedSentence(str(place), split, text, chunks, []))
    files = {records.LABELLED: labelled, records.TREEBANK: trees, records.ADDED: [], records.UNLABELLED: []}
    for name, rows in files.items():
        records.write_rows(Path(name), rows)


def write_pretrained(width=12):
    """One BERT layer with random weights."""
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *"父がに。"]
    rows = {"word": len(pieces), "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings": (count, width) for name, count in rows.items()}
    shapes["embeddings.LayerNorm"] = (width,)
    for name in ("query", "key", "value"):
        shapes[f"encoder.layer.0.attention.self.{name}"] = (width, width)
    for name in ("attention.output", "intermediate", "output"):
        shapes |= {
            f"encoder.layer.0.{name}.dense": (width, width),
            f"encoder.layer.0.{name}.LayerNorm": (width,),
        }
    torch.manual_seed(0)
    weights = {f"{name}.weight": torch.randn(size) / 10 + (len(size) == 1) for name, size in shapes.items()}
    weights |= {f"{name}.bias": torch.zeros(width) for name in shapes}
    safetensors.torch.save_file(weights, "model.safetensors")
    write("tokenizer.json", [json.dumps({"model": {"vocab": [[piece, -1.0] for piece in pieces]}})])


def save():
    """Writes into the folder `saved`."""
    corrections = Corrections("saved/corrections.jsonl")
    for text, offset, label in (
        ("駅に行く。", 1, "GOL"),
        ("朝に駅に着く。", 3, "GOL"),
        ("朝に駅に着く。", 1, "TIM"),
    ):
        corrections.set(text, offset, "に", label, USES)
    with patch.multiple(recipes, FAST=NARROW, ENCODER=NARROW, _LAYERS=1):
        run("rebuild fast --corpus . -o saved --unlabelled 0 --epochs 120")
        run("rebuild encoder --corpus . -o saved --pretrained . --epochs 120")
    with patch.object(adaptation, "fast_model", return_value=load_model("saved/fast.safetensors")):
        run("train saved/corrections.jsonl -o saved/adapted.safetensors")
        run("train own.csv -o saved/own-labels.safetensors")
    bayes = "train --method naive-bayes -o saved/naive-bayes"
    run(f"{bayes}.safetensors own.csv --taxonomy words.csv --depth 2 --pairs --tfidf 0.01")
    run(f"{bayes}-roles.safetensors joined.jsonl.gz --depth 0 --denominator textbook")

    write(
        "saved/conditions.txt", ["[どこ]", "has N3", "N3 is not 主体", "[だれ]", "usually N3 is 人 or 動物"]
    )
    tree = "dictionary train entries.txt --method tree -o saved/tree"
    run(f"{tree}.safetensors")
    run(f"{tree}-guided.safetensors --taxonomy words.csv --conditions saved/conditions.txt --guided --strict")
    with patch.object(network, "_HIDDEN", 32):
        run("dictionary train entries.txt -o saved/attributes.safetensors")

    for output in ("analysis.jsonl", "analysis.parquet", "parts --dask --jobs 1"):
        run(f"analyze texts.jsonl --column 本文 --fast -o saved/{output}")


def only(value, names):
    """Without the fields that the shipped models decide, since those may change."""
    if isinstance(value, dict):
        return {name: only(item, names) for name, item in value.items() if name in names}
    return [only(item, names) for item in value] if isinstance(value, list) else value


def questions():
    """Each command, and the fields of its answer to keep: None for all."""
    roles = {"arguments", "particle_start", "role", "deep_case"}
    for model in ("fast", "encoder", "adapted", "own-labels"):
        yield f"analyze -t {TEXT} --model {model}.safetensors", {*roles, "confidence"}
    for model in ("naive-bayes", "naive-bayes-roles"):
        yield f"analyze -t {TEXT} --model {model}.safetensors", roles
        yield f"explain -t {TEXT} --model {model}.safetensors", {"label", "confidence", "runner_up"}
        yield f"explain --top 2 --model {model}.safetensors", None
    entries = "-t N1(姉)がN3(港)に着く=>arrive -t N1がN3(先生)に行く -t N1がN3(冬)に届ける"
    for model in ("tree", "tree-guided", "attributes"):
        options = f"--model {model}.safetensors --conditions conditions.txt"
        yield (
            f"dictionary suggest {entries} {options}",
            {"suggestions", "rejected", "attribute", "probability", "rule"},
        )
    yield f"analyze -t {TEXT} --fast --attribute-model attributes.safetensors", {"predicates", "attribute"}
    for stored in ("analysis.jsonl", "analysis.parquet", "parts"):
        yield f"search {stored} --particle に --where year>=2019", None
        yield f"stats {stored} --of particle --by genre", {"genre", "particle", "count", "total"}


def answers():
    for command, names in questions():
        found = list(map(json.loads, run(f"{command} --to jsonl").splitlines()))
        assert found, command
        yield {"command": f"{command} --to jsonl", "answer": only(found, names) if names else found}


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    folder.mkdir()  # a release's files are never saved again
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("saved").symlink_to(folder)
        write_inputs()
        write_pretrained()
        save()
    with contextlib.chdir(folder):
        write("answers.jsonl", [json.dumps(answer, ensure_ascii=False) for answer in answers()])
