import http.client
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from shinsokaku import Analyzer
from shinsokaku.files import convert

TEXTS = Path(__file__).parents[2] / "docs/examples/texts.csv"


class Server:
    """The real command, in a process of its own."""

    def __init__(self, folder, *arguments):
        self.corrections = folder / "corrections.jsonl"
        command = [sys.executable, "-m", "shinsokaku", "serve", "--fast", "--port", "0", *arguments]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE)
        self.address = self.process.stdout.readline().split()[3].decode()
        self.host = self.address.split("/")[2]

    def request(self, method, path, body=None, **headers):
        if isinstance(body, dict):
            body, headers["Content_Type"] = json.dumps(body), "application/json"
        connection = http.client.HTTPConnection(self.host, timeout=60)
        try:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, quote(path, "/?&=%"), body, named)
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        is_json = response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(content) if is_json else content

    def get(self, path):
        status, answer = self.request("GET", path)
        assert status == 200, answer
        return answer

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "texts.parquet"
    convert(TEXTS, path, Analyzer(fast=True))
    return path


@pytest.fixture(scope="session")
def _running(analysed):
    with Server(analysed.parent, analysed) as running:
        yield running


@pytest.fixture
def server(_running):
    _running.corrections.unlink(missing_ok=True)
    return _running


@pytest.fixture
def start(tmp_path):
    return lambda *arguments: Server(tmp_path, *arguments)
