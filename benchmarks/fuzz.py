"""Coverage-guided fuzzing of one parser, with no model in the loop. Needs: pip install atheris

python benchmarks/fuzz.py FORMAT FOLDER [-max_total_time=600]

FORMAT is the stem of a file in tests/formats/samples, or `bytes` for decoding and telling formats apart.
FOLDER keeps the inputs found. Anything but an InputError is a fault.
"""

import gzip
import io
import sys
from pathlib import Path

import atheris

import shinsokaku.syntax.sentences

with atheris.instrument_imports(include=["shinsokaku"]):
    for name in ("shinsokaku.syntax.sentences", "shinsokaku.syntax.wrapping"):
        del sys.modules[name]  # the package has imported them already, without instruments
    from shinsokaku.formats import conllu, delimited
    from shinsokaku.formats.passages import Batch
    from shinsokaku.formats.reading import Reader

SAMPLES = Path(__file__).parent.parent / "tests/formats/samples"


def check(format, text):
    passages = list(Reader(format).read_string(text))
    for passage in passages:
        passage.text.encode()
        if passage.tree:
            starts, heads = passage.tree
            assert len(starts) == len(heads) and all(-1 <= head < len(heads) for head in heads)
            assert list(starts) == sorted(starts)
        document = text if format == "text" else passage.cells[passage.column] if passage.column else None
        if isinstance(document, str):
            assert document[passage.start : passage.start + len(passage.text)] == passage.text
    if format == "text":
        assert "".join("".join(passage.text for passage in passages).split()) == "".join(text.split())
    elif format == "conllu" and not any(key in text for key in ("Role", "DeepCase")):
        sentences = [shinsokaku.Sentence(passage.text, 0, (), ()) for passage in passages]
        conllu.write(written := io.BytesIO(), [Batch(sentences, passages)])
        assert written.getvalue().decode() == text
    elif format in delimited.SEPARATORS and passages and passages[0].column == "本文":
        rows = [list(passage.cells.values()) for passage in passages]
        delimited.write_rows(written := io.BytesIO(), list(passages[0].cells), rows, ",")
        again = Reader("csv").read_string(written.getvalue().decode("utf-8-sig"))
        assert [list(cells.values()) for cells in {p.row: p.cells for p in again}.values()] == rows


def main():
    format, folder = sys.argv[1], Path(sys.argv[2])
    (found := folder / format).mkdir(parents=True, exist_ok=True)
    for sample in SAMPLES.glob("[a-z]*" if format == "bytes" else f"{format}.*"):
        (found / sample.name).write_bytes(sample.read_bytes())
        if format == "bytes":
            (found / f"{sample.name}.gz").write_bytes(gzip.compress(sample.read_bytes()))
            for encoding in ("cp932", "euc_jp", "utf-16"):
                (found / f"{sample.name}.{encoding}").write_bytes(sample.read_text("utf-8").encode(encoding))

    def run(data):
        try:
            if format == "bytes":
                (folder / "input").write_bytes(data)
                list(Reader().read_file(folder / "input"))
            else:
                check(format, data.decode("utf-8", "ignore"))
        except shinsokaku.InputError as error:
            assert "\n" not in str(error)

    atheris.Setup([sys.argv[0], str(found), f"-artifact_prefix={found}-", "-timeout=60", *sys.argv[3:]], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
