"""Kinds of text that have broken other Japanese analysers, with the default model."""

import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shinsokaku

CASES = list(map(json.loads, Path(__file__).with_name("awkward_inputs.jsonl").read_bytes().splitlines()))


def check_spans(text, sentences):
    assert "".join("".join(sentence.text for sentence in sentences).split()) == "".join(text.split())
    for sentence in sentences:
        assert text[sentence.start : sentence.start + len(sentence.text)] == sentence.text
        for span in (*sentence.arguments, *sentence.predicates):
            assert sentence.text[span.start : span.end] == span.text
        for argument in sentence.arguments:
            assert sentence.text.startswith(argument.particle, argument.particle_start)


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_case(case):
    repeat = case.get("repeat", 1)
    text = case["text"] * repeat
    sentences = shinsokaku.analyze(text)
    check_spans(text, sentences)
    arguments = [argument for sentence in sentences for argument in sentence.arguments]
    for expected in case["expect"]:
        found = [
            (argument.role, argument.predicate and argument.predicate.lemma)
            for argument in arguments
            if argument.text.endswith(expected["ends_with"])
        ]
        assert found.count((expected["role"], expected["predicate"])) >= repeat, set(found)


def test_spellings_get_the_same_roles(either_analyzer):
    plain = "ガイドが3時にデパートでJRのパスを買った。"
    spellings = ["ｶﾞｲﾄﾞが3時にﾃﾞﾊﾟｰﾄでJRのﾊﾟｽを買った｡", "ガイドが３時にデパートでＪＲのパスを買った。"]
    roles = [
        [argument.role for argument in sentences[0].arguments]
        for sentences in either_analyzer.pipe([plain, unicodedata.normalize("NFD", plain), *spellings])
    ]
    assert len(roles[0]) == 4
    assert roles == [roles[0]] * 4


@settings(max_examples=150)
@given(st.lists(st.text(max_size=4) | st.sampled_from([*"駅にを。「」（）\n…㍿", "行く"])))
def test_spans_equal_their_slices_in_any_text(parts):
    text = "".join(parts)
    check_spans(text, shinsokaku.analyze(text, fast=True))
