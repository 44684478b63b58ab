"""Whatever the summariser answers, through many merges, the summary can be trusted."""

import random
import re

import pytest

from chat.actions import compactions
from chat.compaction.composing import compose
from chat.context.summaries import Topic
from chat.state import transcripts
from tests.support.histories import history, prose

RULES = ["Never phone the supplier.", 'Do not call me "boss".', "Always give prices in euros."]
THINGS = "locker boiler trailer mooring permit laptop freezer piano tractor kayak cottage drone"
NAMES = ["Okafor", "Lindqvist", "Moreau", "Tanaka"]
SENTENCE = re.compile(r"The (\w+) (?:code is QX-|costs |is with )\w+\.")


def planted(chance, count):
    forms = [
        lambda: f"code is QX-{chance.randrange(1000, 5000)}",
        lambda: f"costs {chance.randrange(100, 500)}",
        lambda: f"is with {chance.choice(NAMES)}",
    ]
    facts = [f"The {thing} {form()}." for thing in THINGS.split() for form in forms]
    return chance.sample(facts, count)


def good(facts, rules, chance):
    return [*(fact.removeprefix("The ").replace(" is ", ": ") for fact in facts), "## 2.", *rules]


def sloppy(facts, rules, chance):
    wrong = (re.sub(r"\d+", lambda n: str(int(n[0]) + 5000), fact) for fact in facts)
    return [re.sub("|".join(NAMES), "Henrik", fact) for fact in wrong]


def junk(facts, rules, chance):
    return [prose(9, chance.random()) for _ in range(9)]


def inverted(facts, rules, chance):
    turned = [re.sub("^(Never|Do not) ", "", rule).replace("Always", "Never") for rule in rules]
    denied = [
        fact.replace(" is ", " is not ").replace(" costs ", " never costs ") for fact in facts
    ]
    return [*denied, *turned, "## 2.", *(f'"{rule}"' for rule in turned), "Pay the supplier."]


def summariser(kinds, chance):
    def answer(request):
        chat = request.question.rpartition("<chat>")[2]
        facts = [match[0] for match in SENTENCE.finditer(chat)]
        lines = [prose(9, chance.random()) for _ in range(5)]
        lines += chance.choice(kinds)(facts, [rule for rule in RULES if rule in chat], chance)
        return "\n".join("## 2. Rules" if line == "## 2." else f"- {line}" for line in lines)

    return answer


def kept(summary, fact):
    thing, value = SENTENCE.match(fact)[1], fact.split()[-1][:-1]
    return any(thing in line.text and value in line.text for line in summary.statements)


ALL = [good, sloppy, junk, inverted]


@pytest.mark.parametrize(
    ("kinds", "count"),
    [([good], 30), ([sloppy], 8), ([junk], 30), ([inverted], 8), (ALL, 8), (ALL, 30)],
    ids=["good", "sloppy", "junk", "inverted", "mixed, all fit", "mixed, too many"],
)
def test_it_keeps_what_the_digest_would_and_holds_nothing_false(model, chat, kinds, count):
    chance = random.Random(f"{kinds[0].__name__} {len(kinds)} {count}")
    facts = planted(chance, count)
    questions = [prose(30, n) for n in range(190)]
    for sentence, at in zip([*RULES, *facts], chance.sample(range(180), count + 3), strict=True):
        questions[at] += f" {sentence}"
    history(chat, [(question, prose(80, question)) for question in questions])
    model.summarise = summariser(kinds, chance)

    summary = compactions.compact_and_wait(chat).summary

    assert summary.written
    assert chat.pieces.filter(merged=True).count() >= 2
    chat.pieces.all().delete()
    digest = compose(chat, summary.end, transcripts.context_state(chat).budget.summary, None)
    figures = [fact for fact in facts if re.search(r"\d", fact)]
    assert sum(kept(summary, f) for f in figures) >= sum(kept(digest, f) for f in figures) > 3
    if count == 8:
        assert all(kept(summary, fact) for fact in facts)
    rules = [line.text for line in summary.statements if line.section is Topic.INSTRUCTIONS]
    assert sorted(rules) == sorted(f"“{rule}”" for rule in RULES)
    for line in summary.statements:
        if line.section is not Topic.INSTRUCTIONS:
            assert not re.search(r"Henrik|supplier|boss|prices|\b(not|never)\b", line.text)
            assert set(re.findall(r"\d+", line.text)) <= set(re.findall(r"\d+", " ".join(facts)))
