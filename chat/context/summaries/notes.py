"""Turns a model's answer into the statements that its sources bear out."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from chat.context.summaries import checking, cues, digest, parsing, revisions
from chat.context.summaries.evidence import Evidence
from chat.context.summaries.gists import Gist
from chat.context.summaries.parsing import Claim
from chat.context.summaries.prompts import Task
from chat.context.summaries.statements import Drop, Statement, Topic
from chat.llm.values import Completion
from knowledge.tokens import count


class Flaw(Enum):
    EMPTY = auto()
    CUT_OFF = auto()
    LOOPING = auto()
    ERROR = auto()
    NO_SMALLER = auto()


class Unsound(Exception):
    def __init__(self, flaw: Flaw) -> None:
        self.flaw = flaw


@dataclass
class Notes:
    """`retired` has the keys of the rules and open questions that have ended."""

    statements: list[Statement] = field(default_factory=list)
    retired: set[str] = field(default_factory=set)
    dropped: Counter[Drop] = field(default_factory=Counter)

    def extend(self, more: "Notes") -> None:
        self.statements += more.statements
        self.retired |= more.retired
        self.dropped += more.dropped


# An error or a refusal that came as an ordinary answer. Notes would open with "#" or "- ".
_ERROR = re.compile(
    r"[\s{\[<\"(*]*(\w*error\b[:\"\]]|error \d|an error occurred|internal server error"
    r"|rate limit (exceeded|reached)|tool_call|!doctype|html>|as an ai\b"
    r"|(i['’]m |i am )?sorry\b|i (can['’]?t|cannot|apologi[sz]e)\b)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b[RQ]\d{1,3}\b")


def read(answer: Completion, task: Task) -> Notes:
    """Check each line of `answer`. Raises Unsound if the answer as a whole is of no use."""
    claims, evidence, notes = _claims(answer, task), Evidence(task.sources), Notes()
    kept: dict[str, Statement] = {}
    # A piece outlives the erasure of earlier messages, so it may not hold their words.
    borrowed = {term for line in task.standing for term in Gist(line.text).terms}
    borrowed -= evidence.by_term.keys()
    for claim in claims:
        ends = claim.section in (None, Topic.INSTRUCTIONS) or _LABEL.match(claim.text)
        if ends and not task.merging and _retire(claim, task, evidence, notes):
            continue
        checked = checking.check(claim, evidence) if claim.section else Drop.UNSUPPORTED
        if isinstance(checked, Drop):
            notes.dropped[checked] += 1
        elif borrowed & Gist(checked.text).terms:
            continue
        elif not (task.merging and checked.quoted):  # Notes are not the user's words.
            kept[checked.text] = checked
    notes.statements[:0] = kept.values()
    if not notes.statements and not notes.retired:
        raise Unsound(Flaw.EMPTY)
    return notes


def _claims(answer: Completion, task: Task) -> list[Claim]:
    text = parsing.without_reasoning(answer.text)
    if answer.cut_off:
        raise Unsound(Flaw.CUT_OFF)
    if _ERROR.match(text):
        raise Unsound(Flaw.ERROR)
    sources = task.sources
    claims = list(parsing.claims(text, sources[0].first, max(each.last for each in sources)))
    repeats = len(claims) >= 6 and len({claim.text for claim in claims}) * 2 < len(claims)
    if repeats or len(text.encode()) > 10 * len(zlib.compress(text.encode())):
        raise Unsound(Flaw.LOOPING)
    if sum(count(claim.text) for claim in claims) >= sum(source.tokens for source in sources):
        raise Unsound(Flaw.NO_SMALLER)
    return claims


def _retire(claim: Claim, task: Task, evidence: Evidence, notes: Notes) -> bool:
    """Act on a claim about a rule or question in force. False if it is about none."""
    gist = Gist(claim.text)
    ended = claim.section is None or gist.has(cues.REVOKING)
    named = [task.labels[each] for each in _LABEL.findall(claim.text) if each in task.labels]
    if not named and (ended or task.standing):
        rules = (said for said in evidence.users_sentences if ended and said.gist.is_rule)
        own = [digest.quoted(said.gist.text, said.source, Topic.INSTRUCTIONS) for said in rules]
        named = _meant(gist, [*task.standing, *own])
    for line in named:
        if line.section is Topic.QUESTIONS:
            notes.retired.add(line.key)
        elif ended or (claim.cited and _LABEL.match(claim.text)):
            _revoke(line, claim.cited, evidence, notes)
    return bool(named) and (ended or bool(_LABEL.match(claim.text)))


def _meant(claim: Gist, lines: Sequence[Statement]) -> list[Statement]:
    quotation = Gist(max(parsing.quotations(claim.text), key=len, default=claim.text))
    shares = {line: quotation.share_in(Gist(line.text).terms) for line in lines}
    best = max(shares, key=shares.__getitem__, default=None)
    return [best] if best and shares[best] >= 0.5 else []


def _revoke(rule: Statement, cited: Sequence[int], evidence: Evidence, notes: Notes) -> None:
    """A rule goes only where the user's later words plainly say so. Else both are sent."""
    old = Gist(rule.text)
    later = [said for said in evidence.users_sentences if said.source.first > rule.last]
    if plain := next((said for said in later if revisions.revokes(said.gist, old)), None):
        notes.retired.add(rule.key)
        notes.statements.append(digest.quoted(plain.gist.text, plain.source))
    elif near := [s for s in later if s.source.first in cited and not s.gist.asks]:
        said = max(near, key=lambda s: (len(s.gist.terms & old.terms), s.gist.revises))
        line = digest.quoted(said.gist.text, said.source, Topic.INSTRUCTIONS)
        notes.statements.append(replace(line, amends=True))
