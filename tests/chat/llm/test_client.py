import asyncio
import json

import pytest

from chat import llm
from chat.llm import ModelError, TooLong, client, timeouts
from chat.llm.values import ChatMessage, Image, Reasoning, Request, Text, ToolSchema, Usage
from chat.runtime import loop
from tests.scripted import Error, Reply, habits

every_protocol = pytest.mark.parametrize(
    "provider", ["compatible", "openai", "anthropic", "ollama"]
)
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


@pytest.mark.parametrize("provider", ["compatible", "anthropic", "ollama"])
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


@pytest.mark.parametrize("provider", ["compatible", "openai", "anthropic"])
def test_a_filtered_reply_is_not_taken_for_a_long_one(model, ask, provider):
    model.script(Reply("First you", filtered=True))
    with pytest.raises(ModelError, match="because of its content"):
        ask(provider=provider)
    assert said(ask.events) == "First you"


def test_a_character_that_is_split_between_chunks_is_joined(model, ask):
    halves = ["Hi \ud83d", "\ude00", " \ude00"]
    deltas = [{"content": half} for half in halves]
    deltas += [{"tool_calls": [{"function": {"name": "look", "arguments": h}}]} for h in halves[:2]]
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"finish_reason": "stop"}]})
    model.script(Error(200, "".join(f"data: {json.dumps(c)}\n\n" for c in chunks).encode()))
    events = ask()
    assert (said(events), events[-1].calls[0].arguments) == ("Hi 😀 \ufffd", "Hi 😀")


def test_a_stream_that_ignores_its_allowance_is_cut_off(model, ask, monkeypatch):
    monkeypatch.setattr(client, "LONGEST_REPLY", 0)
    model.script(Reply("again " * 1000, then="hang"))
    events = ask(max_tokens=200)
    assert events[-1].cut_off
    assert len(said(events)) < 3_300


def test_what_came_while_the_process_stalled_is_read_before_a_timeout_counts(endpoint):
    async def stall():
        running = asyncio.get_running_loop()
        arrived, clock = asyncio.Event(), running.time

        async def chunks():
            running.time = lambda: clock() + 60
            running.call_at(clock() + 30, lambda: running.call_soon(arrived.set))
            await arrived.wait()
            yield {"late": True}

        return await client._next(endpoint(), chunks(), 25)

    assert asyncio.run(stall()) == {"late": True}


@pytest.mark.parametrize(("provider", "tools"), [("anthropic", TOOLS), ("compatible", ())])
def test_a_pause_is_waited_out_for_a_tool_call_or_by_the_setting(
    model, ask, monkeypatch, provider, tools
):
    monkeypatch.setattr(timeouts, "BETWEEN_TOKENS", 0)
    model.script(Reply("One two", pace=0.02))
    assert said(ask(provider=provider, tools=tools, timeout=None if tools else 100)) == "One two"
    assert all(tool["eager_input_streaming"] for tool in model.requests[0].tools)


def test_extra_headers_are_sent_and_never_quoted(model, ask):
    model.habits.append(habits.wants_a_workspace)
    with pytest.raises(ModelError, match="send the anthropic-workspace-id header"):
        ask(provider="anthropic")
    headers = (("Anthropic-Workspace-Id", "wrkspc_1"),)
    assert said(ask(provider="anthropic", headers=headers)) == "Noted."
    model.script(Error(403, "No access to wrkspc_1."))
    with pytest.raises(ModelError, match=r"It said: “No access to …\.”"):
        ask(provider="anthropic", headers=headers)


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
