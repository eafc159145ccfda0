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
