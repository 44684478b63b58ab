"""The providers' own SDKs are the reference for what we send, and for what the script answers."""

import pytest
from pydantic import TypeAdapter

from chat import llm
from chat.llm import efforts
from chat.llm.values import Call, ChatMessage, Image, Request, ToolSchema
from tests.scripted import Reply

CALL = Call("a", "look", '{"at": "sea"}')
REPLY = Reply("Let me see", reasoning="Where to?", calls=[("look", {"at": "sky"})])


@pytest.fixture
def sent(model, ask):
    def sent(provider):
        ask(
            ChatMessage("system", "Be brief."),
            ChatMessage("user", "Look", images=(Image("image/png", b"png"),)),
            ChatMessage("assistant", "", calls=(CALL,)),
            ChatMessage("tool", "A gull", answers=CALL),
            tools=(ToolSchema("look", "Looks.", {"type": "object"}),),
            provider=provider,
        )
        model.script(REPLY)
        return model.requests[0].body

    return sent


def validated(body, kind):
    """`body` as the SDK's type reads it, without the fields that the type does not know."""

    def drained(value):  # pydantic checks an Iterable only as it is read
        if isinstance(value, dict):
            return {key: drained(item) for key, item in value.items()}
        return (
            value
            if isinstance(value, str | int | float | None)
            else [drained(item) for item in value]
        )

    adapter = TypeAdapter(kind)
    return drained(adapter.validate_python(body))


def test_chat_completions(model, sent):
    import openai
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

    body = sent("compatible")
    assert validated(body, CompletionCreateParamsStreaming) == body
    with openai.OpenAI(api_key="none", base_url=model.url) as client:
        deltas = [
            c.delta for chunk in client.chat.completions.create(**body) for c in chunk.choices
        ]
    assert "".join(delta.content or "" for delta in deltas) == "Let me see"
    calls = [call.function for delta in deltas for call in delta.tool_calls or ()]
    assert "".join(call.arguments for call in calls) == '{"at": "sky"}'


def test_responses(model, ask, sent):
    import openai
    from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

    body = sent("openai")
    assert validated(body, ResponseCreateParamsStreaming) == body
    with openai.OpenAI(api_key="none", base_url=model.url) as client:
        events = list(client.responses.create(**body))
    assert "".join(e.delta for e in events if e.type == "response.output_text.delta") == REPLY.text
    assert events[-1].response.output[-1].arguments == '{"at": "sky"}'

    model.script(REPLY)
    question, options = ChatMessage("user", "Look"), {"effort": "low", "temperature": 0.5}
    finished = ask(question, provider="openai", **options)[-1]
    called = ChatMessage("assistant", REPLY.text, calls=finished.calls, echo=finished.echo)
    result = ChatMessage("tool", "Blue", answers=finished.calls[0])
    ask(question, called, result, provider="openai", **options)
    body = model.requests[-1].body
    assert [item.get("type") for item in body["input"][1:4]] == [
        "reasoning",
        "message",
        "function_call",
    ]
    assert validated(body, ResponseCreateParamsStreaming) == body


@pytest.mark.parametrize("effort", ["none", "high"])
def test_every_way_to_ask_for_an_effort(endpoint, effort):
    import ollama
    from anthropic.types.message_create_params import MessageCreateParamsStreaming
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
    from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

    def bodies(provider):
        server = endpoint(provider)
        plain = llm.body(server, Request((ChatMessage("user", "Hello"),), 9000))
        choices = efforts.choices(server, server.preset.protocol, effort, 9000)
        return [plain | fields for fields in choices]

    for provider, kind in [
        ("compatible", CompletionCreateParamsStreaming),
        ("openai", ResponseCreateParamsStreaming),
        ("anthropic", MessageCreateParamsStreaming),
    ]:
        assert [validated(body, kind) for body in bodies(provider)] == bodies(provider)
    for body in bodies("ollama"):
        assert ollama._types.ChatRequest(**body).think == body["think"]


def test_anthropic(model, sent):
    import anthropic
    from anthropic.types.message_create_params import MessageCreateParamsStreaming

    body = sent("anthropic")
    assert validated(body, MessageCreateParamsStreaming) == body
    del body["stream"]
    client = anthropic.Anthropic(api_key="none", base_url=model.root)
    with client, client.messages.stream(**body) as stream:
        thought, text, call = stream.get_final_message().content
    assert (thought.thinking, text.text, call.input) == ("Where to?", "Let me see", {"at": "sky"})


def test_ollama(model, sent):
    import ollama

    body = sent("ollama")
    for message in body["messages"]:
        message.pop("images", None)  # the SDK's own field takes paths and bytes
        assert ollama.Message(**message).model_dump(exclude_none=True) == message
    assert ollama.Options(**body["options"]).model_dump(exclude_none=True) == body["options"]
