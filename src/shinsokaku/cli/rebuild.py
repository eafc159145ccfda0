"""`shinsokaku rebuild`: make again, on a CPU, the models and tables that ship in the package."""

import argparse
from functools import partial
from pathlib import Path

from shinsokaku.cases import encoder, network, shipped
from shinsokaku.cli.options import add_corpus_option
from shinsokaku.errors import require_extra
from shinsokaku.model_file import DATA, ModelFile
from shinsokaku.vectors import PATH as VECTORS

_report = partial(print, flush=True)


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="WHAT")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "-o",
            "--output",
            type=Path,
            default=DATA,
            metavar="FOLDER",
            help="default: the package's data folder",
        )
        return added

    def training(name: str, summary: str, epochs: int) -> argparse.ArgumentParser:
        added = action(name, summary)
        add_corpus_option(added)
        added.add_argument("--epochs", type=int, default=epochs, help=f"default: {epochs}")
        added.add_argument("--seed", type=int, default=0)
        added.add_argument("--threads", type=int, default=1)
        added.add_argument(
            "--work",
            type=Path,
            default=Path("build/models"),
            metavar="FOLDER",
            help="where checkpoints are kept",
        )
        return added

    vectors = action("vectors", "cut down the chiVe word vectors")
    vectors.add_argument("ginza", type=Path, help="a folder that holds the ja-ginza package")
    vectors.set_defaults(action=_vectors)

    wordnet = action("wordnet", "extract the taxonomy from Japanese WordNet")
    wordnet.add_argument("archive", type=Path, help="a tar archive with wnja/ and wordnet30/")
    wordnet.set_defaults(action=_wordnet)

    tuning = training("encoder", "fine-tune the encoder, and quantise it", epochs=4)
    tuning.add_argument(
        "--pretrained", metavar="NAME", help="another BERT model: a Hugging Face name or a folder"
    )
    tuning.set_defaults(action=_encoder)

    distilling = training("fast", "distil the fast model from the encoder in the output folder", epochs=6)
    distilling.add_argument(
        "--unlabelled",
        type=int,
        default=200_000,
        metavar="N",
        help="sentences for the encoder to label; 0 for none",
    )
    distilling.set_defaults(action=_fast)

    calibrating = action("calibration", "fit both models' confidence on dev, and when the encoder is asked")
    add_corpus_option(calibrating)
    calibrating.add_argument(
        "--encoder-share",
        type=float,
        default=0.6,
        metavar="SHARE",
        help="how much of dev the encoder re-reads",
    )
    calibrating.set_defaults(action=_calibration)


def run(options: argparse.Namespace) -> None:
    options.output.mkdir(parents=True, exist_ok=True)
    if "threads" in options:
        require_extra("rebuild", "torch", "onnx", "huggingface_hub")
        import torch

        torch.set_num_threads(options.threads)
        options.work.mkdir(parents=True, exist_ok=True)
    options.action(options)


def _vectors(options: argparse.Namespace) -> None:
    require_extra("spacy", "spacy")
    from shinsokaku.training.vectors import extract

    extract(options.ginza).save(options.output / VECTORS.name)


def _wordnet(options: argparse.Namespace) -> None:
    from shinsokaku.training.wordnet import write_extract

    write_extract(options.archive, options.output)


def _encoder(options: argparse.Namespace) -> None:
    from shinsokaku.training.networks.recipes import PRETRAINED, train_encoder

    checkpoint = options.work / "encoder.checkpoint"
    pretrained = options.pretrained or PRETRAINED
    stored = train_encoder(options.corpus, checkpoint, _report, options.epochs, options.seed, pretrained)
    stored.save(options.output / shipped.ENCODER.name)
    checkpoint.unlink()


def _fast(options: argparse.Namespace) -> None:
    from shinsokaku.training.networks.recipes import train_fast

    teacher = _load_encoder(options.output) if options.unlabelled else None
    checkpoint = options.work / "fast.checkpoint"
    stored = train_fast(
        options.corpus, teacher, checkpoint, _report, options.epochs, options.unlabelled, options.seed
    )
    stored.save(options.output / shipped.FAST.name)
    checkpoint.unlink()


def _calibration(options: argparse.Namespace) -> None:
    require_extra("train", "scipy")
    from shinsokaku.training.networks.calibration import calibrate
    from shinsokaku.training.networks.examples import gather, read_split

    fast = network.NetworkModel(ModelFile.load(options.output / shipped.FAST.name, network.KIND))
    dev = gather(read_split(options.corpus, "dev")[0], [])
    calibrated = calibrate(fast, _load_encoder(options.output), dev, options.encoder_share)
    for stored, path in zip(calibrated, (shipped.FAST, shipped.ENCODER), strict=True):
        stored.save(options.output / path.name)
        _report(path.name, {name: value for name, value in stored.settings.items() if name != "labels"})


def _load_encoder(folder: Path) -> encoder.EncoderModel:
    return encoder.EncoderModel(ModelFile.load(folder / shipped.ENCODER.name, encoder.KIND))
