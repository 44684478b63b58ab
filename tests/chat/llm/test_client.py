import json

import pytest

from chat import llm
from chat.llm import ModelError, TooLong, timeouts
from chat.llm.values import ChatMessage, Image, Reasoning, Request, Text, ToolSchema, Usage
from chat.runtime import loop
from tests.scripted import Error, Reply

every_protocol = pytest.mark.parametrize("provider", ["compatible", "anthropic", "ollama"])
HELLO = ChatMessage("user", "Hello")
TOOLS = (ToolSchema("look", "Looks.", {"type": "object", "properties": {}}),)


def said(events, kind=Text):
    return "".join(event.text for event in events if isinstance(event, kind))


@every_protocol
def test_a_reply_streams_with_its_reasoning_and_usage(model, ask, provider):
    model.script(Reply("Good\u2028morning, 世界", reasoning="A greeting."))
    events = ask(ChatMessage("system", "Be brief."), HELLO, provider=provider)
    assert said(events) == "Good\u2028morning, 世界"
    assert said(events, Reasoning) == "A greeting."
    assert events[-1].usage == Usage(model.requests[0].tokens, 9, cached=0)
    assert model.requests[0].system == "Be brief."


@every_protocol
def test_the_body_is_what_is_sent(model, ask, endpoint, provider):
    picture = ChatMessage("user", "What is this?", images=(Image("image/png", b"\x89PNG"),))
    ask(picture, tools=TOOLS, provider=provider)
    assert model.requests[0].body == llm.body(endpoint(provider), Request((picture,), 1024, TOOLS))
    assert "iVBORw==" in json.dumps(model.requests[0].body)
    assert model.requests[0].messages[0]["images"] == 1


@every_protocol
def test_parallel_calls_go_there_and_back(model, ask, provider):
    model.script(Reply(calls=[("look", {"at": "sea"}), ("look", {"at": "sky"})]))
    calls = ask(tools=TOOLS, provider=provider)[-1].calls
    assert [json.loads(call.arguments) for call in calls] == [{"at": "sea"}, {"at": "sky"}]

    results = [ChatMessage("tool", "Blue", answers=call) for call in calls]
    ask(HELLO, ChatMessage("assistant", "", calls=calls), *results, tools=TOOLS, provider=provider)
    assert [m["role"] for m in model.requests[1].messages] == ["user", "assistant", "tool", "tool"]


@every_protocol
def test_a_reply_that_ran_out_of_room_says_so(model, ask, provider):
    model.script(Reply("And then", cut_off=True))
    assert ask(provider=provider)[-1].cut_off


@every_protocol
def test_an_overflow_gives_the_servers_figures(model, ask, provider):
    with pytest.raises(TooLong) as error:
        ask(ChatMessage("user", "word " * 5000), provider=provider)
    found = error.value
    assert (found.limit, found.used, found.is_window) == (4096, model.requests[0].tokens, True)


@every_protocol
@pytest.mark.parametrize(
    ("ending", "message"),
    [("drop", "broke before"), ("hang", "was silent"), (Error(503, "Overloaded"), "busy")],
)
def test_a_broken_stream_fails_and_is_not_repeated(
    model, ask, monkeypatch, provider, ending, message
):
    if ending == "hang":
        monkeypatch.setattr(timeouts, "BETWEEN_TOKENS", 0)
    model.script(Reply("Half", then=ending))
    with pytest.raises(ModelError, match=message):
        ask(provider=provider)
    assert said(ask.events) == "Half"
    assert len(model.requests) == 1


def test_the_first_token_has_a_timeout_of_its_own(model, ask, monkeypatch):
    monkeypatch.setattr(timeouts, "BETWEEN_TOKENS", 0)
    model.script(Reply("Here", delay=0.05, then="hang"), Reply(then="hang"))
    with pytest.raises(ModelError, match="was silent"):
        ask()
    assert said(ask.events) == "Here"
    with pytest.raises(ModelError, match="was silent"):
        ask(timeout=0.01)


@pytest.mark.parametrize("reply", ["", " \n", Reply(reasoning="Nothing to say.")])
def test_an_empty_reply_is_a_failure(model, ask, reply):
    model.script(reply)
    with pytest.raises(ModelError, match="empty reply"):
        ask()


def test_closing_the_stream_stops_the_model(model, endpoint):
    async def first_word():
        events = llm.stream(endpoint(), Request((HELLO,), 100))
        await anext(events)
        await events.aclose()

    model.script(Reply("Half", then="hang"))
    loop.run(first_word())
    assert model.wait_for(lambda: model.requests[0].abandoned)


def test_a_completion_leaves_out_reasoning_in_think_tags(model, endpoint):
    model.script("<think>\nIs it late? </think>\n\nGood evening.")
    assert loop.run(llm.complete(endpoint(), Request((HELLO,), 100))).text == "Good evening."


def test_a_server_that_is_down_is_named(model, ask):
    model.__exit__()
    with pytest.raises(ModelError, match=f"127.0.0.1:{model.port} cannot be reached"):
        ask()


@every_protocol
def test_only_the_configured_key_is_sent(model, ask, monkeypatch, provider):
    for program in ("OPENAI", "ANTHROPIC", "OLLAMA"):
        monkeypatch.setenv(f"{program}_API_KEY", "another-programs")
    ask(provider=provider)
    assert "another-programs" not in str(model.requests[0].headers)
    model.key = "ours"
    assert said(ask(provider=provider, key="ours")) == "Noted."


@pytest.mark.parametrize("key", ["sk-wrong", "sk-wrong\nline", "sk-wrong…"])
def test_a_bad_key_is_named_but_never_quoted(model, ask, key):
    model.key = "sk-right"
    with pytest.raises(ModelError, match="API key") as error:
        ask(key=key)
    assert "sk-" not in str(error.value)
