"""The providers' own SDKs are the reference for what we send, and for what the script answers."""

import pytest
from pydantic import TypeAdapter

from chat.llm.values import Call, ChatMessage, Image, ToolSchema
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
        return value if isinstance(value, str | int | None) else [drained(item) for item in value]

    adapter = TypeAdapter(kind)
    return drained(adapter.validate_python(body))


def test_openai(model, sent):
    import openai
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

    body = sent("openai")
    assert validated(body, CompletionCreateParamsStreaming) == body
    with openai.OpenAI(api_key="none", base_url=model.url) as client:
        deltas = [
            c.delta for chunk in client.chat.completions.create(**body) for c in chunk.choices
        ]
    assert "".join(delta.content or "" for delta in deltas) == "Let me see"
    calls = [call.function for delta in deltas for call in delta.tool_calls or ()]
    assert "".join(call.arguments for call in calls) == '{"at": "sky"}'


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
