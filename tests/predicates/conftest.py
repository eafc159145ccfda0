import pytest

from shinsokaku.cli import main

PATTERNS = {
    "move": (
        "N1({person})が N3({noun})に {verb} => N1 {english} to N3",
        "駅 学校 公園",
        {"行く": "go", "来る": "come", "帰る": "return", "向かう": "head", "移動する": "move"},
    ),
    "eat": (
        "N1({person})が N2({noun})を {verb} => N1 {english} N2",
        "パン 魚 野菜",
        {"食べる": "eat", "食う": "devour", "かじる": "bite", "味わう": "taste", "試食する": "sample"},
    ),
    "feel": (
        "N1({person})は N8({noun})が {verb} => N1 be {english}",
        "結果 別れ 試験",
        {"嬉しい": "glad", "悲しい": "sad", "怖い": "afraid", "不安だ": "anxious", "楽しい": "happy"},
    ),
}


@pytest.fixture(scope="session")
def dictionary(tmp_path_factory):
    """A table of 90 entries in an inventory of three attributes."""
    rows = [
        f"{pattern.format(person=person, noun=noun, verb=verb, english=english)}\t{attribute}\n"
        for attribute, (pattern, nouns, verbs) in PATTERNS.items()
        for verb, english in verbs.items()
        for noun in nouns.split()
        for person in ("学生", "母")
    ]
    path = tmp_path_factory.mktemp("dictionary") / "entries.tsv"
    path.write_text("".join(["entry\tattribute\n", *rows]), "utf-8")
    return path


@pytest.fixture(scope="session")
def models(dictionary):
    paths = {method: dictionary.with_name(f"{method}.safetensors") for method in ("default", "tree")}
    for method, path in paths.items():
        assert main(["dictionary", "train", str(dictionary), "-o", str(path), "--method", method]) == 0
    return paths


@pytest.fixture
def command(capsys):
    """Runs `shinsokaku dictionary`, and gives its status, output and messages."""

    def run(*arguments):
        capsys.readouterr()
        return main(["dictionary", *map(str, arguments)]), *capsys.readouterr()

    return run
