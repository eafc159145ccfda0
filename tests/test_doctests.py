"""The examples in the READMEs and in the source's docstrings."""

import doctest
import importlib
from pathlib import Path

import pytest

import shinsokaku

PACKAGE = Path(shinsokaku.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    for path in sorted(PACKAGE.rglob("*.py"))
    if b">>> " in path.read_bytes()
]


@pytest.mark.parametrize("name", ["README.md", "README.ja.md"])
def test_readme(name):
    path = Path(__file__).parents[1] / name
    failed, tried = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstrings(module):
    failed, tried = doctest.testmod(importlib.import_module(module))
    assert tried and not failed
