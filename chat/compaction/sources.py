"""The original messages as a summary draws on them.

A file or a tool's result gives a placeholder and the few sentences that the chat went on to use.
Nothing that is excluded, erased or struck is among them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import QuerySet, Sum
from django.db.models.functions import Right, Substr

from chat.compaction import withholding
from chat.context import wording
from chat.context.summaries import excerpts, prompts, sentences, strikes
from chat.context.summaries.gists import Gist
from chat.context.summaries.statements import Speaker, Utterance
from chat.context.values import position
from chat.models import Conversation, Message, ToolCall
from knowledge import tokens

# The number and speaker before each message, and the line before each new day.
LABEL = 7
DATE = 9
MOST_MESSAGES = 2_000
ENDING_CHARACTERS = 500
# How much of a file or a result is searched, and how many give an excerpt to one message.
SEARCHED_CHARACTERS = 100_000
MOST_EXCERPTS = 4


@dataclass(frozen=True, slots=True)
class Portion:
    """What one piece is written from. It takes several batches only for one oversized message."""

    sources: list[Utterance]
    batches: list[list[Utterance]]
    start: int
    last: Message

    @property
    def tokens(self) -> int:
        return sum(source.tokens for batch in self.batches for source in batch)


def size(conversation: Conversation, gap: range) -> int:
    return _within(conversation, gap).aggregate(size=Sum("tokens"))["size"] or 0


def next_portion(
    conversation: Conversation, gap: range, room: int, clipped: bool
) -> Portion | None:
    """As much of the start of `gap` as `room` holds. None if the branch has no such messages.

    With `clipped`, a long reply counts only for what a small model is shown of it.
    """

    def cost(count: int, is_reply: bool) -> int:
        return LABEL + (min(count, prompts.CLIPPED_REPLY) if clipped and is_reply else count)

    stop, total = gap.start, 0
    rows = _within(conversation, gap).values_list("depth", "tokens", "role")
    for depth, count, role in rows[:MOST_MESSAGES]:
        stop, total = depth + 1, total + cost(count, role == Message.Role.ASSISTANT)
        if total > room:
            break
    messages = _within(conversation, range(gap.start, stop))
    said = _with_material(conversation, messages, range(gap.start, stop))
    taken: list[Utterance] = []
    free, last, date = room, None, ""
    for message in messages.only("conversation", "depth", "carries_summary"):
        if message.carries_summary:  # It is a summary already, and a piece of its own.
            return Portion([], [], gap.start, message)
        own = said[message.depth]
        for source in own:
            free -= cost(source.tokens, source.speaker is not Speaker.USER and not source.origin)
            free, date = free - DATE * (source.date != date), source.date
        if free < 0 and taken:
            break
        if free < 0:
            parts = [[part] for source in own for part in _parts(source, room - LABEL - DATE)]
            return Portion(own, parts, gap.start, message)
        taken += own
        last = message
    return Portion(taken, [taken] if taken else [], gap.start, last) if last else None


def utterances(
    conversation: Conversation,
    messages: QuerySet[Message],
    characters: int,
    most: int | None = None,
) -> list[Utterance]:
    """The messages' words, uncounted. Of a long one, its first `characters` and its last lines."""
    start, ending = Substr("text", 1, characters + 1), Right("text", ENDING_CHARACTERS)
    rows = messages.filter(carries_summary=False).values_list(
        "depth", "role", "created_at", start, ending
    )
    mask, found = withholding.mask(conversation), []
    for depth, role, at, text, end in rows[:most]:
        if len(text) > characters:
            text = _both_ends(text, end)
        found.append(Utterance(Speaker(role), mask(text), 0, depth, depth, _day(conversation, at)))
    return found


def _within(conversation: Conversation, depths: range) -> QuerySet[Message]:
    return conversation.branch().filter(depth__gte=depths.start, depth__lt=depths.stop)


def _both_ends(start: str, end: str) -> str:
    """The whole sentences of both. An instruction often follows a long paste."""
    closing = "\n```" * (start.count("```") % 2)
    whole = end.rpartition("```")[2].partition("\n")[2] or " ".join(sentences.split(end)[1:])
    return f"{_finished(start)}{closing}\n\n{whole}"


def _finished(text: str) -> str:
    """`text` without its last sentence, which may have been cut short."""
    unfinished = "".join(sentences.split(text[-sentences.LONGEST :])[-1:])
    return text.rpartition(unfinished)[0] if unfinished else text


def _day(conversation: Conversation, at: datetime) -> str:
    return at.astimezone(conversation.zone).date().isoformat()


@dataclass(frozen=True, slots=True)
class _Material:
    """A file or a tool call: how the summariser hears of it, and its text if that may be read."""

    placeholder: str
    origin: str
    text: str
    said: str = ""


def _with_material(
    conversation: Conversation, messages: QuerySet[Message], depths: range
) -> dict[int, list[Utterance]]:
    """For each depth, its message and the excerpts that go with it."""
    mask, struck = withholding.mask(conversation), conversation.strikes.in_force()
    material = _material(conversation, depths)
    talk = _within(conversation, range(depths.start, depths.stop + 3))
    texts = dict(talk.values_list("depth", "text")) if material else {}
    found = defaultdict(list)
    for depth, role, at, text in messages.values_list("depth", "role", "created_at", "text"):
        own = material.get(depth, [])
        reports = role == Message.Role.ASSISTANT and (own or depth - 1 in material)
        words = Utterance(
            Speaker.MATERIAL if reports else Speaker(role),
            wording.paragraphs([*(each.said for each in own), text]),
            0,
            depth,
            depth,
            _day(conversation, at),
            aside=" ".join(dict.fromkeys(each.placeholder for each in own)),
        )
        after = " ".join(texts.get(depth + step, "")[:4_000] for step in range(4) if own)
        drawn = _excerpts(words, own, Gist(after))
        for source in [words, *drawn] if role == Message.Role.USER else [*drawn, words]:
            source = strikes.withhold(replace(source, text=mask(source.text)), struck)
            if count := tokens.count(source.text) + tokens.count(source.aside):
                found[depth].append(replace(source, tokens=count))
    return found


def _excerpts(words: Utterance, material: Sequence[_Material], talk: Gist) -> list[Utterance]:
    """The newest results come first, since a reply mostly rests on its last calls."""
    drawn: list[Utterance] = []
    for each in reversed(material):
        if len(drawn) < MOST_EXCERPTS and (text := excerpts.relied_on(each.text, talk)):
            source = replace(words, speaker=Speaker.MATERIAL, text=text, aside="")
            drawn.insert(0, replace(source, origin=each.origin))
    return drawn


def _material(conversation: Conversation, depths: range) -> dict[int, list[_Material]]:
    span = {
        "position__range": (position(depths.start), position(depths.stop) - 1),
        "message__on_branch": True,
    }
    found = defaultdict(list)
    files = conversation.attachments.filter(file__excluded=False, **span)
    start = Substr("file__text", 1, SEARCHED_CHARACTERS)
    for depth, name, text in files.values_list("message__depth", "file__name", start):
        found[depth].append(_Material(f"[attached the file {name}]", f"The file {name}", text))
    calls = conversation.tool_calls.filter(**span)
    # A search of the chat only repeats it, struck and superseded words included.
    readable = calls.filter(status=ToolCall.Status.DONE, messages=None)
    results = dict(readable.exclude(files__excluded=True).values_list("pk", "sent"))
    for pk, depth, name, said in calls.values_list("pk", "message__depth", "name", "said"):
        result = results.get(pk, "")[:SEARCHED_CHARACTERS]
        found[depth].append(_Material(f"[used the tool {name}]", f"The tool {name}", result, said))
    return found


def _parts(source: Utterance, room: int) -> Iterator[Utterance]:
    """`source` in parts of at most `room` tokens, each ending with a whole sentence if it can."""
    rest = source.text
    while rest:
        part = tokens.clip(rest, room) or rest[0]
        if part != rest and len(whole := _finished(part)) > len(part) // 2:
            part = whole
        yield replace(source, text=part, tokens=tokens.count(part))
        rest, source = rest[len(part) :], replace(source, aside="")
