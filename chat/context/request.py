"""Builds the one shape of request that every chat template accepts.

One system message, then user and assistant in turn, each tool call followed by its result, no
empty text, and a user or tool message last. It is built afresh each time and never stored.
Between compactions, each request begins with the one before it.
"""

from collections.abc import Sequence

from chat.context import wording
from chat.context.sections import SECTIONS, Section
from chat.context.sizes import is_shrunk
from chat.context.values import Cutoffs, Entry, Role, Round, Transcript
from chat.llm.values import ChatMessage, Image, Request


def assemble(
    transcript: Transcript, max_tokens: int, sections: Sequence[Section] = SECTIONS
) -> Request:
    """The request for `transcript`, with the paragraphs that `sections` put between its entries."""
    builder = _Builder(transcript.cutoffs)
    if system := wording.system_text(transcript.preamble):
        builder.messages.append(ChatMessage("system", system))
    for entry in transcript.entries:
        for section in sections:
            builder.say("user", section.before(entry, transcript))
        builder.add(entry)
    if transcript.open and builder.role == "assistant":
        builder.say("user", wording.CONTINUE)
    builder.flush()
    return Request(tuple(builder.messages), max_tokens, transcript.preamble.tools)


class _Builder:
    """Gathers what one side says until the other speaks, which merges same-role neighbours."""

    def __init__(self, cutoffs: Cutoffs) -> None:
        self.cutoffs = cutoffs
        self.messages: list[ChatMessage] = []
        self.role: Role | None = None
        self.parts: list[str] = []
        self.images: list[Image] = []

    def add(self, entry: Entry) -> None:
        for file in entry.files:
            if file.is_sent(self.cutoffs):
                self.say("user", wording.file_start(file.name) + file.text + wording.FILE_END)
                self.images += [file.image] if file.image else []
            else:
                self.say("user", wording.file_note(file, self.cutoffs))
        dropped = [round_ for round_ in entry.rounds if round_.position < self.cutoffs.activity]
        for round_ in dropped:
            self.say("assistant", round_.said)
        if dropped:
            self.say("assistant", wording.ACTIVITY_REMOVED)
        for round_ in entry.rounds[len(dropped) :]:
            self.call(round_)
        self.say(entry.role, entry.text)

    def say(self, role: Role, text: str) -> None:
        if text and not text.isspace():
            self.turn_to(role)
            self.parts.append(text)

    def call(self, round_: Round) -> None:
        self.turn_to("assistant")
        self.say("assistant", round_.said)
        calls = tuple(use.call for use in round_.uses)
        text = "\n\n".join(self.parts)
        self.messages.append(ChatMessage("assistant", text, calls=calls, echo=round_.echo))
        for use, call in zip(round_.uses, calls, strict=True):
            result = wording.RESULT_REMOVED if is_shrunk(use, self.cutoffs) else use.result
            self.messages.append(ChatMessage("tool", result, answers=call))
        self.role, self.parts = None, []

    def turn_to(self, role: Role) -> None:
        if role == self.role:
            return
        self.flush()
        last = self.messages[-1].role if self.messages else "system"
        if role == "assistant" and last == "system":
            self.messages.append(ChatMessage("user", wording.CHAT_BEGINS))
        elif role == "user" and last == "tool":
            self.messages.append(ChatMessage("assistant", wording.REPLY_ENDED))
        self.role = role

    def flush(self) -> None:
        if self.role:
            self.messages.append(
                ChatMessage(self.role, "\n\n".join(self.parts), tuple(self.images))
            )
        self.role, self.parts, self.images = None, [], []
