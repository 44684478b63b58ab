"""The checks by themselves: the true lines that they drop, the false that they pass, their time."""

import re
import time
from collections.abc import Sequence

from benchmarks.recall.datasets import Chat
from benchmarks.summaries.paraphrases import CASES
from chat.context.budget import Budget, reply_allowance
from chat.context.summaries import checking, choosing, digest, layout, notes, sentences
from chat.context.summaries.evidence import Evidence
from chat.context.summaries.gists import Gists
from chat.context.summaries.parsing import Claim
from chat.context.summaries.prompts import Task
from chat.context.summaries.statements import Drop, Speaker, Topic, Utterance
from chat.llm.values import Completion
from knowledge.tokens import count

WINDOWS = 4_096, 8_192, 32_768, 131_072
LONGEST_READ = 32_000
DAY = "2025-03-04"


def report(chats: Sequence[Chat], show: bool) -> None:
    tallies = {"True notes dropped": [], "False notes passed": []}
    for case in CASES:
        evidence = Evidence(_utterances(case.messages))
        for name, lines in zip(tallies, (case.true, case.false), strict=True):
            for line in lines:
                verdict = checking.check(Claim(Topic.FACTS, line), evidence)
                tallies[name].append(wrong := isinstance(verdict, Drop) == (line in case.true))
                if wrong and show:
                    print(name, line, verdict if isinstance(verdict, Drop) else "")
    for name, wrong in tallies.items():
        print(f"{name}: {sum(wrong)} of {len(wrong)}")
    _reference_answers(chats, show)
    for window in WINDOWS:
        _time(chats, window)


def _utterances(texts: Sequence[str]) -> list[Utterance]:
    speakers = Speaker.USER, Speaker.ASSISTANT
    return [Utterance(speakers[n % 2], t, count(t), n, n, DAY) for n, t in enumerate(texts)]


def _reference_answers(chats: Sequence[Chat], show: bool) -> None:
    """BEAM's answers restate its messages. With a figure changed, they are false."""
    dropped, passed = [], []
    for chat in chats:
        for probe in chat.probes:
            if probe.kind not in ("information_extraction", "knowledge_update"):
                continue
            places = [chat.messages.index(said) for said in probe.evidence]
            near = sorted({at // 2 * 2 + step for at in places for step in range(-2, 4) if at > 1})
            evidence = Evidence(_utterances([chat.messages[at].text for at in near]))
            for line in sentences.split(probe.answer) if near else ():
                verdict = checking.check(Claim(Topic.FACTS, line), evidence)
                dropped.append(isinstance(verdict, Drop))
                if show and dropped[-1]:
                    print(verdict, line)
                altered = re.sub(r"\d+", lambda match: str(int(match[0]) + 3), line, count=1)
                if altered != line:
                    verdict = checking.check(Claim(Topic.FACTS, altered), evidence)
                    passed.append(not isinstance(verdict, Drop))
    print(f"Sentences of BEAM's answers dropped: {sum(dropped)} of {len(dropped)}")
    print(f"The same with a figure changed, passed: {sum(passed)} of {len(passed)}")


def _time(chats: Sequence[Chat], window: int) -> None:
    """Check one piece's notes, and choose a full summary from a piece of each kind of line."""
    budget = Budget(window, reply_allowance(window))
    said = _utterances([each.text for chat in chats[:4] for each in chat.messages])
    sources, room = [], min(budget.room * 0.85, LONGEST_READ)
    while (room := room - said[len(sources)].tokens) > 0:
        sources.append(said[len(sources)])
    lines = [s for each in sources for s in sentences.split(each.text)[1:7] if len(s) > 30]
    wanted = min(budget.summary, sum(each.tokens for each in sources) // 12 + 100)
    answer = Completion("\n".join(f"- {line}" for line in lines[: wanted // 20]), False, None)
    task = Task(sources, wanted)
    written = notes.read(answer, task).statements
    gists = Gists()
    held = choosing.hold([*written, *digest.quotes(said, gists)], budget.summary, gists)
    checked = _least(lambda: notes.read(answer, task))
    composed = _least(lambda: layout.render(choosing.choose(held, budget.summary, Gists()).lines))
    print(
        f"Window {window}, share {budget.summary}: checking {checked:.0f} ms, "
        f"choosing from {len(held)} lines {composed:.0f} ms"
    )


def _least(work) -> float:
    """Milliseconds of processor time, at best of five."""
    times = []
    for _ in range(5):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1000 * min(times)
