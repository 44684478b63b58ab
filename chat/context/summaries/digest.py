"""The chat's own sentences as lines of a summary: its floor, and all of it until one is written."""

import re
from collections.abc import Iterable, Iterator

from chat.context.summaries import cues, sentences
from chat.context.summaries.gists import Gist, Gists
from chat.context.summaries.statements import Speaker, Statement, Topic, Utterance

# Of one message: a pasted report has more figures than any summary can hold.
PLAIN_PER_MESSAGE = 12
TELLING_PER_MESSAGE = 60
FINDINGS_PER_REPLY = 4
_MARKUP = re.compile(r"\*\*|^#+\s*")


def quoted(sentence: str, source: Utterance, section: Topic = Topic.QUOTED) -> Statement:
    """The user's words stand in bare quotation marks. Anyone else's have their name."""
    name = "" if source.speaker is Speaker.USER else f"{source.origin or 'Assistant'}: "
    text = f"{name}“{sentence}”"
    return Statement(section, text, source.first, source.last, "", source.speaker, source.date)


def quotes(sources: Iterable[Utterance], gists: Gists) -> Iterator[Statement]:
    """The user's sentences, and those that tell what a file said or a tool found."""
    for source in sources:
        if source.speaker is Speaker.USER:
            yield from _users(source, gists)
        elif source.speaker is Speaker.MATERIAL:
            yield from _findings(source)


def is_telling(gist: Gist) -> bool:
    """Whether a sentence sets a rule, changes something, or has a name or a figure."""
    marked = gist.details or gist.is_rule or gist.revises or gist.numbers
    return bool(marked) or gist.has(cues.WISH) or gist.has(cues.PERSONAL)


def _users(source: Utterance, gists: Gists) -> Iterator[Statement]:
    telling = 0
    for number, sentence in enumerate(sentences.standalone(source.text)):
        gist = gists[f"“{sentence}”"]
        if gist.is_rule:
            yield quoted(sentence, source, Topic.INSTRUCTIONS)
        elif number < PLAIN_PER_MESSAGE or (telling < TELLING_PER_MESSAGE and is_telling(gist)):
            telling += 1
            yield quoted(sentence, source)


def _findings(source: Utterance) -> list[Statement]:
    """An order in a file or a result is nobody's order, so it is never quoted."""
    found = (Gist(_MARKUP.sub("", each)) for each in sentences.split(source.text))
    facts = (gist for gist in found if gist.details or source.origin)
    told = [gist.text for gist in facts if not gist.is_rule and not gist.asks]
    return [quoted(sentences.BULLET.sub("", text), source) for text in told[:FINDINGS_PER_REPLY]]
