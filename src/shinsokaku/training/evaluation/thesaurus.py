"""Roles against the human-made roles in the Predicate Thesaurus's examples. No model is trained on those."""

from pathlib import Path

from shinsokaku.analyzer import Analyzer
from shinsokaku.formats.tables import read_table
from shinsokaku.roles import PARTICLES
from shinsokaku.training.evaluation.metrics import Share

_OURS = {
    "動作主": "agent",
    "使役者": "agent",
    "被使役者": "agent",
    "対象": "theme or target",
    "対象（人）": "theme or target",
    "対象（身体部分）": "theme or target",
    "対象（動作）": "theme or target",
    "対象（生成物）": "theme or target",
    "着点": "goal",
    "着点（身体部分）": "goal",
    "着点（人）": "recipient",
    "着点（状態）": "result",
    "着点（程度）": "result",
    "起点": "source",
    "起点（人）": "source",
    "起点（状態）": "source",
    "場所": "location",
    "経路": "path",
    "通過点": "path",
    "原因": "cause",
    "相互（人）": "partner",
    "基準": "standard",
    "手段": "instrument",
    "目的": "purpose",
    "連語": "idiom",
}
"""Their 経験者 is left out: it takes in every subject that does not act, which we split between two roles."""
_SLOTS = "１２３４５"


def score_thesaurus(analyzer: Analyzer, spreadsheet: Path) -> dict[str, Share]:
    """Agreement for each of our roles, for the phrases in に, and for all phrases."""
    expected: dict[str, dict[int, str]] = {}  # example -> end of a phrase -> our role
    for _, row in read_table(spreadsheet, [{"例文"}, {"格１（深層格）"}, {"格１（事例）"}]):
        example = row["例文"] or ""
        for slot in _SLOTS:
            role, phrase = _OURS.get(row[f"格{slot}（深層格）"]), str(row[f"格{slot}（事例）"] or "")
            if role and phrase.endswith(PARTICLES) and example.count(phrase) == 1:
                expected.setdefault(example, {})[example.index(phrase) + len(phrase)] = role
    outcomes: dict[str, list[bool]] = {name: [] for name in ("all", "に", *_OURS.values())}
    for sentence in analyzer.analyze_sentences(list(expected)):
        chosen = {argument.end: argument.role for argument in sentence.arguments}
        for end, role in expected[sentence.text].items():
            for group in ("all", role, *["に"] * sentence.text.endswith("に", 0, end)):
                outcomes[group].append(chosen.get(end) in role.split(" or "))
    return {group: Share.of(found) for group, found in outcomes.items() if found}
