"""The whole road from a corpus to calibrated models, over a tiny encoder with random weights."""

import json

import numpy as np
import pytest

from shinsokaku import Analyzer
from shinsokaku.cases.loading import load_model
from shinsokaku.cli import main
from shinsokaku.model_file import ModelFile
from shinsokaku.syntax.tokenizer import Tokenizer

torch = pytest.importorskip("torch", reason="needs the rebuild extra")
WIDTH = 24


@pytest.fixture
def pretrained(tmp_path):
    from safetensors.torch import save_file

    torch.manual_seed(0)
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *"にへをで朝。", "行く"]
    shapes = {
        "embeddings.word_embeddings": (len(pieces), WIDTH),
        "embeddings.position_embeddings": (512, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    for layer in range(10):
        for name in ("query", "key", "value"):
            shapes[f"encoder.layer.{layer}.attention.self.{name}"] = (WIDTH, WIDTH)
        for name in ("attention.output", "intermediate", "output"):
            shapes[f"encoder.layer.{layer}.{name}.dense"] = (WIDTH, WIDTH)
            shapes[f"encoder.layer.{layer}.{name}.LayerNorm"] = (WIDTH,)
    weights = {
        f"{name}.weight": torch.randn(shape) / 10 + (len(shape) == 1) for name, shape in shapes.items()
    }
    weights |= {f"{name}.bias": torch.randn(WIDTH) / 50 for name in shapes}
    save_file(weights, tmp_path / "model.safetensors")
    vocabulary = [[piece, -1.0] for piece in pieces]
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}), "utf-8")
    return tmp_path


def rebuild(what, corpus, folder, *options):
    work = [] if what == "calibration" else ["--work", str(folder / "work")]
    assert main(["rebuild", what, "--corpus", str(corpus), "-o", str(folder), *work, *map(str, options)]) == 0


def test_the_models_learn_their_corpus(corpus, pretrained, tmp_path):
    folder = tmp_path / "models"
    rebuild("encoder", corpus, folder, "--pretrained", pretrained, "--epochs", 30)
    rebuild("wide", corpus, folder, "--epochs", 30)
    rebuild("fast", corpus, folder, "--epochs", 40)
    rebuild("calibration", corpus, folder)
    for name in ("encoder", "wide-0", "fast"):
        [sentence] = Analyzer(model=folder / f"{name}.safetensors")("朝に京都へ行く。")
        assert [(found.text, found.role) for found in sentence.arguments] == [
            ("朝に", "time"),
            ("京都へ", "goal"),
        ]
    assert "threshold" in load_model(folder / "encoder.safetensors").stored.settings["cascade"]


def test_one_seed_gives_one_model(corpus, tmp_path):
    def fingerprint(seed):
        rebuild("fast", corpus, tmp_path, "--unlabelled", 0, "--epochs", 2, "--seed", seed)
        return ModelFile.load(tmp_path / "fast.safetensors", "fast").fingerprint()

    assert fingerprint(1) == fingerprint(1) != fingerprint(2)


def test_the_onnx_graph_agrees_with_pytorch_also_past_one_run(pretrained):
    import onnxruntime

    from shinsokaku.training.networks.encoder import TrainedEncoder

    encoder = TrainedEncoder(str(pretrained), 2, ["朝に行く。"], 100)
    tokens = Tokenizer()(["朝に京都へ行く。", "朝に" * 190])
    cut = encoder.pieces.cut(tokens)
    session = onnxruntime.InferenceSession(encoder.stored()["encoder/graph"].tobytes())
    feeds = [{"pieces": run[None], "positions": np.arange(len(run))[None]} for run in cut.runs]
    states = np.concatenate([session.run(None, feed)[0][0] for feed in feeds])
    assert len(cut.runs) == 3
    assert np.abs((states[cut.first] + states[cut.last]) / 2 - encoder(tokens).detach().numpy()).max() < 0.15


def test_a_stopped_run_goes_on_to_the_same_model(corpus, tmp_path, monkeypatch, capsys):
    def stop(_):
        raise KeyboardInterrupt

    command = ["rebuild", "wide", "--corpus", str(corpus), "--work", str(tmp_path), "--epochs", "3", "-o"]
    with monkeypatch.context() as patched:
        patched.setattr("shinsokaku.cli.rebuild._report", stop)
        assert main([*command, str(tmp_path / "resumed")]) == 130
    assert main([*command, str(tmp_path / "resumed")]) == main([*command, str(tmp_path / "whole")]) == 0
    assert capsys.readouterr().out.count("after 1 of 3 epochs") == 1
    resumed, whole = (load_model(tmp_path / name / "wide-0.safetensors") for name in ("resumed", "whole"))
    assert resumed.name == whole.name


@pytest.mark.parametrize(
    "options", ["wide --epochs 0", "wide --seed -1", "wide --threads 0", "calibration --share 70"]
)
def test_a_number_out_of_range_is_refused(options, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["rebuild", *options.split(), "-o", str(tmp_path)])
    assert "is not a" in capsys.readouterr().err


def test_a_missing_or_unsuitable_encoder_is_named(corpus, pretrained, tmp_path, capsys):
    def message(*options):
        folders = ["--corpus", str(corpus), "-o", str(tmp_path), "--work", str(tmp_path)]
        assert main(["rebuild", *options, *folders]) == 1
        return capsys.readouterr().err

    assert "rebuild encoder" in message("fast")
    assert "is no folder" in message(
        "encoder", "--pretrained", str(tmp_path / "absent")
    )  # no name of the Hub
    (pretrained / "tokenizer.json").write_text('{"model": {"vocab": {"a": 0}}}', "utf-8")
    assert "unigram" in message("encoder", "--pretrained", str(pretrained))
