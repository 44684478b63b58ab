"""A request as it goes to one server, given all that the server is known to refuse."""

from dataclasses import replace

from chat.llm import efforts, protocols, quirks, rewrites, schemas
from chat.llm.transport import Json
from chat.llm.values import ChatMessage, Endpoint, Request, ToolSchema

ROOM_FOR_THOUGHT = 25_000  # as OpenAI advises
IMAGE_TOKENS = 5_000  # more than any provider counts for one
SLACK = 64


class Attempt:
    def __init__(self, endpoint: Endpoint, request: Request) -> None:
        known = quirks.of(endpoint)
        self.endpoint, self.request = endpoint, request
        self.refused = known.refused | endpoint.refused
        self.dropped: frozenset[str] = frozenset()  # tools
        self.cap = known.max_tokens
        self.thinks = endpoint.thinks or known.thinks
        self.effort, self.temperature = endpoint.effort, endpoint.temperature
        if request.background:
            # Elsewhere, asking a model that cannot think to think less costs refused requests.
            self.effort = efforts.LEAST if self.thinks or endpoint.preset.engine else ""
            self.temperature = None
        self.spare = self._room_for_thought()  # tokens beyond the reply allowance

    @property
    def protocol(self) -> str:
        if "responses" in self.refused:
            return "openai"
        return "responses" if "chat_completions" in self.refused else self.endpoint.preset.protocol

    @property
    def max_tokens(self) -> int:
        wanted = self.request.max_tokens + self.spare
        return min(wanted, self.cap or wanted)

    def body(self) -> Json:
        endpoint = replace(
            self.endpoint,
            thinks=self.thinks or bool(self.thinking()),
            temperature=None if self.name_of("temperature") in self.refused else self.temperature,
        )
        request = Request(self._messages(), self.max_tokens, self.tools(), self.request.background)
        sent = protocols.WIRES[self.protocol].body(endpoint, request, self.refused)
        for name, value in self.thinking().items():
            sent[name] = sent[name] | value if name in sent else value
        return sent

    def tools(self) -> tuple[ToolSchema, ...]:
        return tuple(
            schemas.simplified(tool)
            if f"schema {tool.name}" in self.refused
            else schemas.with_object_root(tool)
            for tool in self.request.tools
            if "tools" not in self.refused and tool.name not in self.dropped
        )

    def thinking(self) -> Json:
        """The fields that ask for the effort: the first set that has not been refused."""
        return self._thinking()[1]

    def name_of(self, option: str) -> str:
        """The name under which to note the refusal of `option`. Empty if it is not being sent."""
        messages = self.request.messages
        match option:
            case "effort":
                return self._thinking()[0]
            case "temperature" if self.temperature is not None:  # Its range depends on the effort.
                return f"temperature {self.temperature} {self.effort}"
        applies = {
            "temperature": False,
            "responses": self.protocol == "responses",
            "chat_completions": self.protocol == "openai" and "responses" not in self.refused,
            "images": any(message.images for message in messages),
            "tools": bool(self.request.tools) or any(message.calls for message in messages),
        }
        return option if applies.get(option, True) else ""

    def free_room(self, prompt: int | None = None) -> int:
        """What the window leaves for the reply. Without the server's count, a cautious guess."""
        if prompt is None:
            messages = self.request.messages
            beside = len(
                str([self.request.tools, *((m.calls, m.echo) for m in messages if m.calls)])
            )
            images = sum(len(message.images) for message in messages)
            prompt = 2 * rough_tokens(self.request) + beside // 2 + IMAGE_TOKENS * images
        return self.endpoint.window - prompt - SLACK

    def is_near_the_window(self) -> bool:
        return rough_tokens(self.request) + self.request.max_tokens > 0.8 * self.endpoint.window

    def _room_for_thought(self) -> int:
        endpoint = self.endpoint
        # A hosted model may be unable to stop thinking.
        off = self.effort == efforts.LEAST and not endpoint.hosted
        if off or endpoint.fixed_allowance or not (self.thinks or self.effort):
            return 0
        return max(0, min(self.free_room() - self.request.max_tokens, ROOM_FOR_THOUGHT))

    def _thinking(self) -> tuple[str, Json]:
        if self.effort:
            choices = efforts.choices(self.endpoint, self.protocol, self.effort, self.max_tokens)
            for number, fields in enumerate(choices):
                if (name := f"effort {self.effort} {number}") not in self.refused:
                    return name, fields
        return "", {}

    def _messages(self) -> tuple[ChatMessage, ...]:
        signer = None if "echo" in self.refused else self.endpoint.model
        messages = tuple(rewrites.with_current_echoes(self.request.messages, signer))
        if "tools" in self.refused:
            messages = rewrites.without_tools(messages)
        if "images" in self.refused:
            messages = rewrites.without_images(messages)
        if "system" in self.refused:
            messages = rewrites.without_system(messages)
        return rewrites.with_valid_ids(messages, short="call_ids" in self.refused)


def rough_tokens(request: Request) -> int:
    return sum(len(message.text.encode()) for message in request.messages) // 4
