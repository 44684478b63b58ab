"""Answers of SmolLM2-1.7B-Instruct at Q4_0, to the small task and to the full one."""

import json
from pathlib import Path

import pytest

from tests.support.summarising import said, summary

FOLDER = Path(__file__).parent / "answers"
CHAT = said(*json.loads((FOLDER / "chat.json").read_bytes()))


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_the_rules_and_figures_are_kept_and_no_rule_is_made_up(path):
    text = summary(CHAT, path.read_text(encoding="utf-8"))
    rules = text.partition("standing instructions:\n")[2].partition(":\n")[0].splitlines()[:-1]
    assert rules == ["- “Never suggest fibreglass.”", "- “Give lengths in feet.”"]
    assert all(detail in text for detail in ("Baptiste", "2 mm", "18 March", "heron-seven"))
    assert text.rindex("5,200") > max(text.rfind("6,500"), text.rfind("6500"))
