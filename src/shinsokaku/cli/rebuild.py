"""`shinsokaku rebuild`: make again, on a CPU, the models and tables that ship in the package."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from shinsokaku.cases import network, shipped
from shinsokaku.cases.cascade import Committee
from shinsokaku.cli.checks import natural, require_writable, share
from shinsokaku.cli.options import add_corpus_option, positive
from shinsokaku.errors import InputError, require_extra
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
        added.add_argument("--epochs", type=positive, default=epochs, help=f"default: {epochs}")
        added.add_argument("--seed", type=natural, default=0, help="default: 0")
        added.add_argument("--threads", type=positive, default=1, help="default: 1")
        added.add_argument(
            "--work",
            type=Path,
            default=Path("build/models"),
            metavar="FOLDER",
            help="where checkpoints are kept (default: %(default)s)",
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
        "--pretrained",
        metavar="NAME",
        help="another BERT model with a unigram vocabulary: a Hugging Face name or a folder",
    )
    tuning.set_defaults(action=_encoder)

    training("wide", "train one wide network of the committee; --seed names it", epochs=6).set_defaults(
        action=_wide
    )

    distilling = training("fast", "distil the fast model from the networks in the output folder", epochs=12)
    distilling.add_argument(
        "--unlabelled",
        type=natural,
        default=150_000,
        metavar="N",
        help="sentences for them to label; 0 for none",
    )
    distilling.set_defaults(action=_fast)

    calibrating = action("calibration", "fit the models' confidence on dev, and when the committee is asked")
    add_corpus_option(calibrating)
    calibrating.add_argument(
        "--share", type=share, default=0.7, help="how much of dev it re-reads (default: 0.7)"
    )
    calibrating.set_defaults(action=_calibration)


def run(options: argparse.Namespace) -> None:
    if "threads" in options:
        require_extra("rebuild", "torch", "onnx", "huggingface_hub")
        import torch

        torch.set_num_threads(options.threads)
        options.work.mkdir(parents=True, exist_ok=True)
    options.output.mkdir(parents=True, exist_ok=True)
    options.action(options)


def _vectors(options: argparse.Namespace) -> None:
    require_extra("spacy", "spacy")
    from shinsokaku.training.vectors import extract

    extract(options.ginza).save(options.output / VECTORS.name)


def _wordnet(options: argparse.Namespace) -> None:
    from shinsokaku.training.wordnet import write_extract

    write_extract(options.archive, options.output)


def _encoder(options: argparse.Namespace) -> None:
    from shinsokaku.training.networks.encoder import PRETRAINED
    from shinsokaku.training.networks.recipes import train_encoder

    _train(options, shipped.ENCODER, partial(train_encoder, pretrained=options.pretrained or PRETRAINED))


def _wide(options: argparse.Namespace) -> None:
    from shinsokaku.training.networks.recipes import train_wide

    _train(options, shipped.WIDE.format(seed=options.seed), train_wide)


def _fast(options: argparse.Namespace) -> None:
    from shinsokaku.training.networks.recipes import train_fast

    teacher = Committee(list(_teachers(options.output).values())) if options.unlabelled else None
    _train(options, shipped.FAST, partial(train_fast, teacher=teacher, unlabelled=options.unlabelled))


def _teachers(folder: Path) -> dict[Path, network.NetworkModel]:
    if not (folder / shipped.ENCODER).exists():
        raise InputError(f"holds no encoder; first run: shinsokaku rebuild encoder -o {folder}", folder)
    return shipped.teachers(folder)


def _train(options: argparse.Namespace, name: str, recipe: Callable[..., ModelFile]) -> None:
    checkpoint = (options.work / name).with_suffix(".checkpoint")
    require_writable(options.output / name)
    recipe(options.corpus, checkpoint, _report, options.epochs, options.seed).save(options.output / name)
    checkpoint.unlink(missing_ok=True)
    _report(f"wrote {options.output / name}; after the last network, run `shinsokaku rebuild calibration`")


def _calibration(options: argparse.Namespace) -> None:
    require_extra("train", "scipy")
    from shinsokaku.training.networks.calibration import calibrate
    from shinsokaku.training.networks.examples import gather, read_split

    fast = options.output / shipped.FAST
    members = {
        **_teachers(options.output),
        fast: network.NetworkModel(ModelFile.load(fast, network.KIND)),
    }
    dev = gather(read_split(options.corpus, "dev")[0], [])
    for path, stored in zip(members, calibrate(list(members.values()), dev, options.share), strict=True):
        stored.save(path)
        _report(path.name, {name: value for name, value in stored.settings.items() if name != "labels"})
