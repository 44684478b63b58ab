"""Tells reasoning from the answer, on servers that leave the <think> tags in the text."""

from collections.abc import Iterable, Iterator

from chat.llm.values import Part, Reasoning, Text, WasReasoning

OPEN, CLOSE = "<think>", "</think>"
BEFORE_A_MENTION = tuple(" \"'“‘(")


class ThinkTags:
    """Turns a reply's opening <think> block into reasoning, however the stream cuts its tags.

    Some templates open the block themselves. Then only its end shows that there was one.
    """

    def __init__(self, answering: bool = False) -> None:
        self.held = ""
        self.thinking = False
        self.answering = answering
        self.thought = False
        self.unsure: list[str] | None = []  # the text so far, while a closing tag may yet come

    def split(self, parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            if isinstance(part, Text):
                yield from self._feed(part.text)
            else:
                self.thought |= isinstance(part, Reasoning)
                yield part

    def flush(self) -> Iterator[Part]:
        if self.held.strip():
            yield Reasoning(self.held) if self.thinking else Text(self.held)

    def _feed(self, text: str) -> Iterator[Part]:
        text, self.held = self.held + text, ""
        if self.thinking:
            yield from self._think(text)
        elif self.answering:
            yield from self._answer(text)
        elif (start := text.lstrip("\n")).lstrip().startswith(OPEN):
            self.thinking = self.thought = True
            yield from self._think(start.partition(OPEN)[2])
        elif OPEN.startswith(start.lstrip()):
            self.held = start
        else:
            self.answering = True
            yield from self._answer(start)

    def _think(self, text: str) -> Iterator[Part]:
        thought, closed, answer = self._until_close(text)
        if thought:
            yield Reasoning(thought)
        if closed:
            self.thinking = False
            yield from self._feed(answer)

    def _answer(self, text: str) -> Iterator[Part]:
        if self.thought or self.unsure is None:
            yield Text(text)
            return
        before, closed, after = self._until_close(text)
        if before:
            self.unsure.append(before)
            yield Text(before)
        if closed:
            said, self.unsure = "".join(self.unsure), None
            if OPEN in said or said.count("`") % 2 or said.endswith(BEFORE_A_MENTION):
                yield Text(closed + after)  # The reply is about the tag.
            else:
                self.answering, self.thought = False, True
                yield WasReasoning(said)
                yield from self._feed(after)

    def _until_close(self, text: str) -> tuple[str, str, str]:
        """Split at the closing tag. What may be the start of one is held back."""
        before, closed, after = text.partition(CLOSE)
        if not closed and (tag := before.rfind("<")) >= 0 and CLOSE.startswith(before[tag:]):
            before, self.held = before[:tag], before[tag:]
        return before, closed, after
