"""A question hits when all of its evidence is in the request. A paraphrase earns nothing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from benchmarks.recall.datasets import Probe

RUN = 5
SHARE = 0.8


@dataclass(frozen=True, slots=True)
class Outcome:
    probe: Probe
    hit: bool


def judge(probe: Probe, texts: Iterable[str], *, fits: bool = True) -> Outcome:
    sent = f" {' '.join(_words(' '.join(texts)))} "
    return Outcome(probe, fits and all(_is_in(said.text, sent) for said in probe.evidence))


def _is_in(text: str, sent: str) -> bool:
    words = _words(text)
    runs = {" ".join(words[at : at + RUN]) for at in range(max(1, len(words) - RUN + 1))}
    return sum(f" {run} " in sent for run in runs) >= SHARE * len(runs)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
