"""Finds the user's later words about a line, so that it is never sent without them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from chat.context.summaries import cues
from chat.context.summaries.gists import Gist, Gists
from chat.context.summaries.statements import Speaker, Statement, Topic

# A term of more lines than this says nothing about which of them is meant.
COMMON = 24
MOST_REVISED = 3  # lines, by one sentence
_CUE_TERMS = Gist(
    """scrap scratch forget ignore disregard drop revoke cancel correction change make mind sorry
    wait meant mistake said earlier thing use feel free fine oublie olvida vergiss finalement"""
).terms

Revisions = dict[Statement, list[Statement]]


def find(lines: Sequence[Statement], gists: Gists) -> Revisions:
    """For each line that has any, the later sentences that change it or take it back."""
    found: Revisions = defaultdict(list)
    earlier: dict[str, list[Statement]] = defaultdict(list)
    recent: list[Statement] = []
    for line in sorted(lines, key=lambda line: line.last):
        gist = gists[line.text]
        if line.speaker is Speaker.USER and (line.quoted or gist.revises):
            for old in _revised_by(line, earlier, recent, gists):
                found[old].append(line)
        if line.section is not Topic.QUESTIONS:
            for term in gist.terms:
                earlier[term].append(line)
            recent = [*(each for each in recent[-8:] if each.last >= line.last - 2), line]
    return dict(found)


def revokes(later: Gist, rule: Gist) -> bool:
    """Whether `later` plainly takes back all of `rule`."""
    cue = cues.REVOKING.search(later.plain)
    if not cue or later.asks or (later.is_rule and later.denied) or not later.terms & rule.terms:
        return False
    partial = {"for", "except", "unless", "but", "only", "when", "if"}.intersection(later.words)
    return not partial and sum(len(clause.terms) > 1 for clause in rule.clauses) <= 1


def answered(lines: Sequence[Statement], gists: Gists) -> set[Statement]:
    """The open questions that a later fact speaks to."""
    questions = [line for line in lines if line.section is Topic.QUESTIONS]
    facts = [line for line in lines if line.section in (Topic.FACTS, Topic.QUOTED)]
    return {
        question
        for question in questions
        for fact in facts
        if fact.last > question.last
        and gists[question.text].share_in(gists[fact.text].terms) >= 0.6
        and not gists[fact.text].asks
    }


def _revised_by(
    line: Statement, earlier: dict[str, list[Statement]], recent: list[Statement], gists: Gists
) -> Iterable[Statement]:
    gist = gists[line.text]
    subject = gist.terms - _CUE_TERMS
    shared: Counter[Statement] = Counter()
    for term in subject:
        mentions = earlier.get(term, ())
        if len(mentions) > COMMON:
            mentions = [old for old in mentions if old.section is Topic.INSTRUCTIONS]
        shared.update(old for old in mentions if old.last < line.last or gist.revises)
    revised = [
        old
        for old, count in sorted(shared.items(), key=lambda pair: (-pair[1], -pair[0].last))[:12]
        if old.text != line.text and _is_about(gist, subject, old, gists[old.text], count)
    ]
    if not revised and gist.revises and len(subject) <= 1 and line.quoted:  # "Make that 450."
        before = [old for old in recent if old.last >= line.last - 2]
        if gist.figures:
            return [old for old in before if gists[old.text].figures][-MOST_REVISED:]
        if gist.has(cues.REVOKING) or gist.names:
            return before[-MOST_REVISED:]
    return revised[:MOST_REVISED]


def _amends(new: Gist, subject: frozenset[str], rule: Gist, shared: int) -> bool:
    """Whether `new` is about `rule`. A long sentence may use a rule's words by chance."""
    if new.revises and len(subject) <= 3 * shared + 1:
        return True
    revoking = (each for each in new.clauses if new.revises and each.has(cues.REVOKING))
    if any(each.terms & rule.terms and len(each.terms) <= 6 for each in revoking):
        return True
    return shared > 1 and not new.asks and shared >= max(len(rule.terms) / 2, len(subject) / 3)


def _is_about(new: Gist, subject: frozenset[str], old: Statement, gist: Gist, shared: int) -> bool:
    part = shared / min(len(subject), len(gist.terms))
    if old.section is Topic.INSTRUCTIONS:
        return _amends(new, subject, gist, shared)
    if new.revises:
        return part >= 0.5 or (shared > 1 and part >= 1 / 3) or bool(new.figures & gist.figures)
    # The same thing with one other figure. With two, it is likelier the next item of a list.
    changed = len(new.figures - gist.figures) == 1 and gist.figures - new.figures
    return bool(changed) and shared > 1 and part > 2 / 3 and not new.asks
