"""Decides whether the sources bear a claim out, and finds the messages that it comes from."""

from collections.abc import Sequence

from chat.context.summaries import cues, details, parsing
from chat.context.summaries.digest import quoted
from chat.context.summaries.evidence import Evidence, Said
from chat.context.summaries.gists import Gist
from chat.context.summaries.parsing import Claim
from chat.context.summaries.statements import Drop, Speaker, Statement, Topic

# The part of a claim's terms that its sources must have. A fair paraphrase keeps more than this.
LEAST_SUPPORT = 0.3
LEAST_SUPPORT_FOR_AN_ORDER = 0.6
# A reply of this many tokens has answered its question.
ANSWER = 30
_ORDER_TERMS = Gist("ordered instructed requested requires authorised approved demanded").terms


def check(claim: Claim, evidence: Evidence) -> Statement | Drop:
    """The claim as a statement with its true source, or the reason to leave it out."""
    gist = Gist(claim.text)
    if claim.section is Topic.INSTRUCTIONS:
        return _as_rule(gist, evidence)
    best = evidence.best(evidence.sharing(gist), claim.cited)
    homes = details.sources_of_numbers(gist, evidence, best)
    if homes is None:
        return Drop.DETAIL
    known = sum(term in evidence.by_term for term in gist.terms) + len(homes) + len(gist.names)
    if not best or known < LEAST_SUPPORT * len(gist.terms):
        return Drop.UNSUPPORTED
    support = evidence.support(gist, best, homes)
    if not details.spelled_right(gist, evidence, support):
        return Drop.DETAIL
    if gist.is_rule:
        return _as_rule(gist, evidence)
    if claim.section is Topic.QUESTIONS:
        if any(_answered(gist, said, evidence) for said in best[:4]):
            return Drop.SETTLED
    elif _contradicts(gist, best, evidence):
        return Drop.CONTRADICTED
    if _invents_order(gist, claim.section, support, evidence):
        return Drop.UNSUPPORTED
    return _cited(claim, support)


def _cited(claim: Claim, support: Sequence[Said]) -> Statement:
    sources = [said.source for said in support]
    newest = max(sources, key=lambda source: source.last)
    speakers = {source.speaker for source in sources}
    speaker = next(each for each in (Speaker.MATERIAL, *Speaker) if each in speakers)
    first = min(source.first for source in sources)
    section = claim.section or Topic.FACTS
    return Statement(section, claim.text, first, newest.last, claim.heading, speaker, newest.date)


def _as_rule(claim: Gist, evidence: Evidence) -> Statement | Drop:
    """The user's whole sentence that the claim stands for. The model will act on a rule."""
    quotation = Gist(max(parsing.quotations(claim.text), key=len, default=claim.text))

    def likeness(said: Said) -> tuple[float, bool, float, int]:
        shares = claim.share_in(said.gist.terms), quotation.share_in(said.gist.terms)
        return max(shares), said.gist.is_rule, sum(shares), said.turn

    near = (s for s in evidence.users_sentences if not claim.terms.isdisjoint(s.gist.terms))
    said = max(near, key=likeness, default=None)
    if not said:
        return Drop.NO_RULE
    gist = said.gist
    # With nothing in its wording to mark it as a rule, it must be the very sentence.
    if likeness(said)[0] < (0.3 if gist.is_rule else 0.6 if gist.has(cues.WISH) else 0.75):
        return Drop.NO_RULE
    about_self = cues.FIRST_PERSON.match(gist.plain) and not gist.has(cues.WISH)
    if gist.asks or gist.text.endswith("…") or (about_self and not gist.is_rule):
        return Drop.NO_RULE
    return quoted(gist.text, said.source, Topic.INSTRUCTIONS)


def _answered(claim: Gist, source: Said, evidence: Evidence) -> bool:
    """Whether it repeats a question of the user's to which the assistant gave a full reply."""
    later = (each for each in evidence.sources[source.turn + 1 :][:3] if not each.origin)
    reply = next(later, None)
    repeats = source.by_user and source.gist.asks and claim.share_in(source.gist.terms) >= 0.6
    return bool(repeats and reply and reply.tokens >= ANSWER and "?" not in reply.text[-200:])


def _contradicts(claim: Gist, best: Sequence[Said], evidence: Evidence) -> bool:
    """Whether it affirms what the sources deny, or denies what they affirm."""
    if claim.asks or {"whether", "if", "si", "ob"}.intersection(claim.words):
        return False
    told = [said.gist for said in best if not said.gist.asks]
    most = max((len(claim.terms & gist.terms) for gist in told), default=0)
    closest = [gist for gist in told if len(claim.terms & gist.terms) == most]
    if not claim.has(cues.NEGATIVE):
        return any(_only_denied(term, evidence) for term in claim.terms) or (
            most > 1 and all(gist.denied & claim.terms for gist in closest)
        )
    denies = [clause for clause in claim.clauses if clause.denied]
    return any(_only_affirmed(clause, closest, evidence) for clause in denies)


def _only_denied(term: str, evidence: Evidence) -> bool:
    told = (said.gist for said in evidence.by_term.get(term, ()) if not said.gist.asks)
    first = next(told, None)
    return bool(first and term in first.denied and all(term in gist.denied for gist in told))


def _only_affirmed(clause: Gist, closest: Sequence[Gist], evidence: Evidence) -> bool:
    repeats = [gist for gist in closest if clause.terms <= gist.terms]
    if not repeats or any(gist.has(cues.NEGATIVE) for gist in repeats):
        return False
    mentions = (said.gist for term in clause.denied for said in evidence.by_term.get(term, ()))
    return not any(gist.denied & clause.terms or gist.revises for gist in mentions)


def _invents_order(
    claim: Gist, section: Topic | None, support: Sequence[Said], evidence: Evidence
) -> bool:
    """Whether it would have the assistant do something that nobody asked for."""
    ordered = claim.has(cues.ORDERING)
    opening = " ".join(claim.words[:1])
    wished = {"to", "should", "must"}.intersection(claim.words) or section is Topic.NEXT
    acts = [act for act in cues.ACTS if act.search(claim.plain if ordered or wished else opening)]
    if not acts and not ordered:
        return False
    turns = {said.turn + step for said in support for step in (-1, 0, 1)}
    near = [said for said in evidence.said if said.turn in turns]
    if ordered and {"user", "assistant", "utilisateur", "usuario"}.intersection(claim.words):
        near = [said for said in near if said.by_user]
    elif section is Topic.NEXT:
        near = [said for said in near if said.source.speaker is not Speaker.MATERIAL]
    if not all(any(said.gist.has(act) for said in near) for act in acts):
        return True
    known = {term for said in near for term in said.gist.terms}
    asked = claim.terms - _ORDER_TERMS
    return ordered and len(asked & known) < LEAST_SUPPORT_FOR_AN_ORDER * len(asked)
