import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from shinsokaku import Analyzer

TEXTS = [f"{name}が{hour}時に駅で本を買った。" for name in ("太郎", "母", "学生") for hour in range(1, 13)]


def test_threads_share_one_analyzer(either_analyzer):
    expected = list(map(either_analyzer.analyze, TEXTS))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(either_analyzer.analyze, TEXTS * 3)) == expected * 3


def test_a_spawned_process_gets_the_model_and_the_options():
    analyzer = Analyzer(fast=True, particles="に")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        found = pool.submit(analyzer.analyze, TEXTS[0]).result()
    assert found == analyzer.analyze(TEXTS[0])
    assert [argument.text for argument in found[0].arguments] == ["1時に"]
