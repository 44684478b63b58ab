from collections.abc import Iterable, Iterator

from chat.llm.values import Part, Reasoning, Text

OPEN, CLOSE = "<think>", "</think>"


class ThinkTags:
    """Turns a reply's opening <think> block into reasoning, however the stream cuts its tags."""

    def __init__(self, answering: bool = False) -> None:
        self.held = ""
        self.thinking = False
        self.answering = answering

    def split(self, parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            if self.answering or not isinstance(part, Text):
                yield part
            else:
                yield from self._feed(part.text)

    def _feed(self, text: str) -> Iterator[Text | Reasoning]:
        if self.thinking:
            yield from self._think(self.held + text)
        else:
            start = (self.held + text).lstrip("\n")
            self.held = ""
            if start.lstrip().startswith(OPEN):
                self.thinking = True
                yield from self._think(start.partition(OPEN)[2])
            elif OPEN.startswith(start.lstrip()):
                self.held = start
            else:
                self.answering = True
                yield Text(start)

    def flush(self) -> Iterator[Text | Reasoning]:
        if self.held.strip():
            yield Reasoning(self.held) if self.thinking else Text(self.held)

    def _think(self, text: str) -> Iterator[Text | Reasoning]:
        thought, closed, answer = text.partition(CLOSE)
        self.held = ""
        if not closed and (tag := thought.rfind("<")) >= 0 and CLOSE.startswith(thought[tag:]):
            thought, self.held = thought[:tag], thought[tag:]
        if thought:
            yield Reasoning(thought)
        if closed:
            self.thinking = False
            yield from self._feed(answer)
