"""Remake genres.png and page.png with the shipped model: python docs/images/remake.py (needs chromium)."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from shinsokaku import Corpus
from shinsokaku.files import convert

HERE = Path(__file__).resolve().parent

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    convert(HERE.parent / "examples/texts.csv", analysed := Path(folder, "texts.parquet"))
    Corpus(analysed).stats("genre", particle="に").chart(HERE / "genres.png", title="How three genres use に")
    command = [sys.executable, "-m", "shinsokaku", "serve", analysed, "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(
                viewport={"width": 1200, "height": 780}, device_scale_factor=1.5, locale="en"
            )
            page.goto(server.stdout.readline().split()[3])
            page.get_by_text("Try an example").click()
            page.locator(".phrase", has_text="先生に").click()
            page.screenshot(path=HERE / "page.png")
        finally:
            server.terminate()
