"""What the server receives and answers, whatever the protocol."""

import re
import threading
from dataclasses import dataclass, field


@dataclass
class Received:
    """`messages` are in OpenAI's form with plain text as content; `body` is as it was sent."""

    body: dict
    messages: list
    tools: list
    max_tokens: int
    headers: dict = field(default_factory=dict)
    tokens: int = 0
    cached: int = 0  # the tokens of the messages that the previous request started with too
    status: int = 200
    abandoned: bool = False  # the client hung up before the reply was over

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)

    @property
    def images(self):
        return sum(message["images"] for message in self.messages)

    @property
    def system(self):
        return self.messages[0]["content"] if self.messages[0]["role"] == "system" else ""

    @property
    def question(self):
        """The last user message, without its date line."""
        last = [m["content"] for m in self.messages if m["role"] == "user"][-1]
        return re.sub(r"^\[Today is [^]]*\]\n\n", "", last)


@dataclass
class Error:
    """A string as `body` gets OpenAI's envelope. Bytes are sent as they are, as a stream is."""

    status: int
    body: object = "The scripted model failed."
    retry_after: float | None = None


@dataclass
class Reply:
    """Each of `calls` is (name, arguments) or (name, arguments, id)."""

    text: str = ""
    reasoning: str = ""
    calls: list | tuple = ()
    cut_off: bool = False
    filtered: bool = False
    delay: float = 0
    pace: float = 0
    until: threading.Event | None = None
    rest: str = ""
    then: str | Error | None = None


def summarise(request):
    """Notes that cite up to six of the user's messages, at a fifth of the input at most."""
    lines = re.findall(r"^\[(\d+)\] User: (.+)", request.question, re.MULTILINE)
    notes = re.findall(r"^- (.+?) \[(\d+)[^]]*\]$", request.question, re.MULTILINE)
    found = lines or [(number, text) for text, number in notes]
    most = max(1, min(6, len(request.question) // 400, request.max_tokens // 40))
    bullets = [
        f"- {' '.join(text.split()[:8])[:60]} [{number}]"
        for number, text in found[:: max(1, len(found) // most)][:most]
    ]
    return "\n".join(["## 3. Facts and decisions", *(bullets or ["- The chat went on."])])
