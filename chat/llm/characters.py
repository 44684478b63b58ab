"""Some servers send the two halves of a character, such as an emoji, in different chunks."""

from collections.abc import Iterable, Iterator

from chat.llm.values import Part, Reasoning, Text


def joined(text: str) -> str:
    """Join UTF-16 surrogates into characters. A half that has no partner becomes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class SplitCharacters:
    def __init__(self) -> None:
        self.half = ""

    def join(self, parts: Iterable[Part]) -> Iterator[Part]:
        """Hold back a character's first half until its second has come."""
        for part in parts:
            if isinstance(part, Text | Reasoning):
                text, self.half = self.half + part.text, ""
                if "\ud800" <= text[-1:] <= "\udbff":
                    text, self.half = text[:-1], text[-1]
                part = type(part)(joined(text))
            yield part
