"""The few sentences of a long text that a summariser needs."""

from chat.context.summaries import sentences
from chat.context.summaries.gists import Gist
from knowledge import tokens

MOST_SENTENCES = 3
LONGEST = 300  # characters of one


def relied_on(text: str, talk: Gist) -> str:
    """The sentences of a file or a tool's result that the `talk` after it draws on."""
    scores: dict[str, float] = {}
    found = [Gist(each) for each in dict.fromkeys(sentences.split(text.replace('", "', '",\n"')))]
    for gist in found:
        figures = sum(len(f"{figure}") > 3 for figure in gist.figures & talk.figures)
        shared = len(gist.terms & talk.terms)
        if figures or shared > 1 or (shared and gist.details and len(found) <= MOST_SENTENCES):
            scores[gist.text] = (2 * figures + shared + bool(gist.details)) / (len(gist.terms) + 8)
    best = set(sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_SENTENCES])
    return "\n".join(_short(each) for each in scores if each in best)


def clip(reply: str, room: int) -> str:
    """A reply within `room` tokens: its first sentence, and then those with names and figures."""
    found = [sentences.BULLET.sub("", each) for each in sentences.split(reply)]
    found = [each for each in found if any(map(str.isalpha, each))]
    kept = set()
    for each in [*found[:1], *(each for each in found[1:] if sentences.details(each))]:
        if (size := tokens.count(_short(each))) <= room:
            kept.add(each)
            room -= size
    return " ".join([*(_short(each) for each in dict.fromkeys(found) if each in kept), "[…]"])


def _short(sentence: str) -> str:
    return sentence if len(sentence) <= LONGEST else sentences.shortened(sentence, LONGEST)
