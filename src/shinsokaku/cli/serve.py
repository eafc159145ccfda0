"""`shinsokaku serve`: the local web page and its JSON interface."""

import argparse
import os
import sys
import threading
import webbrowser
from pathlib import Path

from shinsokaku.analyzer import Analyzer
from shinsokaku.cli.options import add_model_options
from shinsokaku.errors import require_extra
from shinsokaku.formats.names import source_name
from shinsokaku.queries import Corpus


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: shinsokaku serve novels.parquet"
    parser.add_argument(
        "analysed",
        nargs="?",
        metavar="ANALYSED",
        help="Parquet or JSON Lines from `analyze`, to search and review",
    )
    parser.add_argument(
        "--port", type=int, metavar="N", help="default: 8723, or any free one if that is taken"
    )
    parser.add_argument(
        "--corrections",
        default="corrections.jsonl",
        metavar="FILE",
        help="where reviewed labels are kept (default: corrections.jsonl)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    require_extra("web", "fastapi", "uvicorn")
    from shinsokaku.web import app, corrections, server

    saved = corrections.Corrections(options.corrections)
    with server.listen(options.port) as listener:
        corpus = None if options.analysed is None else Corpus(options.analysed)
        analyzer = Analyzer(options.fast, options.model)
        analyzer("太郎が東京に行った。")  # so that the first request waits for no model
        name = source_name(Path(options.analysed or "").name)
        application = app.create_app(analyzer, saved, corpus, name)
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/"
        print(f"Shinsokaku is at {address} (Ctrl-C stops it)", flush=True)
        if sys.stdout.isatty() and not options.no_browser:
            threading.Thread(target=_open, args=[address], daemon=True).start()
        server.serve(application, listener)


def _open(address: str) -> None:
    """Only in a window: a text browser would take the terminal over."""
    if sys.platform != "linux" or not {"DISPLAY", "WAYLAND_DISPLAY"}.isdisjoint(os.environ):
        webbrowser.open(address)
