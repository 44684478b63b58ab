import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.llm.thinking import ThinkTags
from chat.llm.values import Call, ChatMessage, Reasoning, Text, ToolSchema, Usage, WasReasoning
from tests.scripted import Error, Reply, habits

TOOLS = (ToolSchema("look", "Looks.", {"type": "object"}),)
SYSTEM, QUESTION = ChatMessage("system", "Be brief."), ChatMessage("user", "Look around")


def streamed(*deltas, reason="tool_calls", **last):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"delta": {}, "finish_reason": reason}], **last})
    return Error(200, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode())


def tool_round(calls, echo=None):
    results = [ChatMessage("tool", "A gull", answers=call) for call in calls]
    return [ChatMessage("assistant", "", calls=tuple(calls), echo=echo), *results]


def look(id_, **more):
    return {"id": id_, "function": {"name": "look", "arguments": "{}"}, **more}


def test_signed_thinking_returns_only_while_all_before_it_is_unchanged(model, ask):
    def thinks_again(*messages):
        ask(*messages, tools=TOOLS, provider="anthropic")
        return "Where to?" in json.dumps(model.requests[-1].body)

    model.script(Reply(reasoning="Where to?", calls=[("look", {})]))
    finished = ask(SYSTEM, QUESTION, tools=TOOLS, provider="anthropic")[-1]
    stored = tool_round(finished.calls, json.loads(json.dumps(finished.echo, sort_keys=True)))

    assert thinks_again(SYSTEM, QUESTION, *stored)
    assert not thinks_again(ChatMessage("system", "Be kind."), QUESTION, *stored)
    assert not thinks_again(SYSTEM, ChatMessage("user", "A summary. Look around"), *stored)
    assert not thinks_again(SYSTEM, QUESTION, *stored, ChatMessage("assistant", "Gulls"), QUESTION)

    model.script(Error(400, "Invalid `signature` in a thinking block"))
    assert not thinks_again(SYSTEM, QUESTION, *stored)
    assert thinks_again(SYSTEM, QUESTION, *stored)


@pytest.mark.parametrize(("provider", "refused"), [("deepseek", 0), ("kimi", 0), ("compatible", 1)])
def test_reasoning_goes_back_in_a_tool_loop_where_it_is_wanted(model, ask, provider, refused):
    model.habits.append(habits.wants_reasoning_back)
    model.script(Reply(reasoning="Where to?", calls=[("look", {})]))
    finished = ask(QUESTION, tools=TOOLS, provider=provider)[-1]
    turn = QUESTION, *tool_round(finished.calls, finished.echo)
    ask(*turn, tools=TOOLS, provider=provider)
    assert model.requests[-1].messages[1]["reasoning_content"] == "Where to?"
    ask(*turn, ChatMessage("assistant", "Gulls"), QUESTION, tools=TOOLS, provider=provider)
    assert "Where to?" not in json.dumps(model.requests[-1].body)
    assert sum(request.status == 400 for request in model.requests) == refused


def test_openais_reasoning_goes_back_only_within_its_turn(model, ask):
    model.script(Reply(reasoning="Where to?", calls=[("look", {"at": "sea"})]))
    finished = ask(QUESTION, tools=TOOLS, provider="openai", thinks=True)[-1]
    assert "sea" not in str(finished.echo).replace("sealed", "")
    turn = QUESTION, *tool_round(finished.calls, finished.echo)
    ask(*turn, tools=TOOLS, provider="openai", thinks=True)
    ask(*turn, ChatMessage("assistant", "Gulls"), QUESTION, provider="openai", thinks=True)
    assert ["sealed" in json.dumps(r.body) for r in model.requests] == [False, True, False]


@pytest.mark.parametrize(
    ("provider", "habit", "field"),
    [
        ("compatible", habits.no_tools_on_chat_completions, "input"),
        ("openai", habits.no_responses_api, "messages"),
    ],
)
def test_a_gateway_is_asked_on_the_api_that_takes_the_tools(model, ask, provider, habit, field):
    model.habits.append(habit)
    assert not ask(tools=TOOLS, provider=provider)[-1].left_out
    ask(tools=TOOLS, provider=provider)
    assert [field in request.body for request in model.requests] == [False, True, True]
    assert model.requests[-1].tools


def test_geminis_signature_returns_with_its_call(model, ask):
    signature = {"google": {"thought_signature": "abc"}}
    model.script(
        streamed(
            {"tool_calls": [look("a", index=0)]},
            {"tool_calls": [{"extra_content": signature}]},
            {"tool_calls": [look("b", index=0)]},
            reason="stop",
        )
    )
    finished = ask(provider="gemini")[-1]
    ask(QUESTION, *tool_round(finished.calls, finished.echo), provider="gemini")
    calls = model.requests[1].body["messages"][1]["tool_calls"]
    assert [call.get("extra_content") for call in calls] == [signature, None]


def test_another_models_signature_is_not_sent(model, ask):
    echo = {"model": "another", "extra_content": [{"google": {"thought_signature": "abc"}}]}
    ask(QUESTION, *tool_round([Call("a", "look", "{}")], echo), provider="gemini")
    call = model.requests[0].body["messages"][1]["tool_calls"][0]
    assert call["extra_content"]["google"]["thought_signature"].startswith("skip_")


def test_openrouter_gets_its_reasoning_back_whole_and_may_not_compress(model, ask):
    part = {"type": "reasoning.text", "index": 0}
    model.script(
        streamed(
            {"reasoning_details": [part | {"text": "Where "}]},
            {"reasoning_details": [part | {"text": "to?", "signature": "abc"}]},
            {"tool_calls": [look("a", index=0)]},
        )
    )
    finished = ask(provider="openrouter")[-1]
    ask(QUESTION, *tool_round(finished.calls, finished.echo), provider="openrouter")
    body = model.requests[1].body
    assert body["messages"][1]["reasoning_details"] == [
        part | {"text": "Where to?", "signature": "abc"}
    ]
    assert body["plugins"] == [{"id": "context-compression", "enabled": False}]


@pytest.mark.parametrize(
    ("provider", "valid"), [("mistral", r"[a-zA-Z0-9]{9}"), ("openai", r"\w+")]
)
def test_call_ids_from_other_models_are_made_valid_and_unique(model, ask, provider, valid):
    first = tool_round([Call("call_0", "look", "{}"), Call("look:1", "look", "{}")])
    ask(QUESTION, *first, *tool_round([Call("call_0", "look", "{}")]), provider=provider)
    ids = {m["tool_call_id"] for m in model.requests[0].messages if m["role"] == "tool"}
    assert len(ids) == 3
    assert all(re.fullmatch(valid, id_) for id_ in ids)


def test_mistrals_reasoning_parts_and_groqs_usage_are_read(model, ask):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}
    usage = {"usage": {"prompt_tokens": 9, "completion_tokens": 2}}
    parts = [thought, {"type": "text", "text": "Hi"}]
    model.script(streamed({"content": parts}, reason="stop", x_groq=usage))
    *events, finished = ask()
    assert events == [Reasoning("Hm"), Text("Hi")]
    assert finished.usage == Usage(9, 2)


def test_ollama_gets_the_window_and_may_not_truncate(model, ask):
    ask(provider="ollama")
    assert model.requests[0].body["truncate"] is False
    assert model.requests[0].body["options"] == {"num_ctx": 4096, "num_predict": 1024}


@pytest.mark.parametrize(
    ("reply", "reasoning", "text"),
    [
        ("\n<think>a < b</think>\n\nSo <think> it is", "a < b", "So <think> it is"),
        ("<think>never closed </", "never closed </", ""),
        ("<thing> is a tag", "", "<thing> is a tag"),
        ("    indented", "", "    indented"),
        ("<", "", "<"),
        ("Add them.\n</think>\n\nIt is 4. </think>", "Add them.\n", "It is 4. </think>"),
        ("End it with `x</think>` or </think>", "", "End it with `x</think>` or </think>"),
        ("The </think> tag", "", "The </think> tag"),
        ("So:\n<think>\nHm\n</think>", "", "So:\n<think>\nHm\n</think>"),
    ],
)
@given(cuts=st.sets(st.integers(1, 40)))
def test_think_tags_are_found_wherever_the_stream_is_cut(reply, reasoning, text, cuts):
    edges = [0, *sorted(cuts), None]
    tags = ThinkTags()
    events = [*tags.split(Text(reply[a:b]) for a, b in pairwise(edges)), *tags.flush()]
    retracted = "".join(e.text for e in events if isinstance(e, WasReasoning))
    assert retracted + "".join(e.text for e in events if isinstance(e, Reasoning)) == reasoning
    assert "".join(e.text for e in events if isinstance(e, Text)) == retracted + text
