"""What servers report of their prompt cache, and what is done to keep it."""

import json

import pytest

from chat import llm
from chat.llm import discovery
from chat.llm.values import Call, ChatMessage, Progress, Request, ToolSchema, Usage
from chat.runtime import loop
from tests.scripted import Error, Reply

TOOLS = (ToolSchema("look", "Looks.", {"type": "object"}),)
SYSTEM, QUESTION = ChatMessage("system", "Be brief."), ChatMessage("user", "Look around")
TURN = QUESTION, ChatMessage("assistant", "Gulls")


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_usage_tells_cached_tokens_from_those_read_anew(model, ask, provider):
    ask(SYSTEM, QUESTION, provider=provider)
    usage = ask(SYSTEM, *TURN, QUESTION, provider=provider)[-1].usage
    first, second = (request.tokens for request in model.requests)
    assert (usage.prompt, usage.cached, usage.read) == (second, first, second - first)


@pytest.mark.parametrize(
    ("usage", "timings", "expected"),
    [
        ({"prompt_cache_hit_tokens": 800}, None, Usage(900, 2, 800)),
        ({"cached_tokens": 800}, None, Usage(900, 2, 800)),
        ({}, {"cache_n": 800, "prompt_n": 100, "prompt_ms": 2500}, Usage(900, 2, 800, 2.5)),
        ({"prompt_tokens_details": None}, None, Usage(900, 2, None)),
    ],
)
def test_each_servers_name_for_cached_tokens_is_read(model, ask, usage, timings, expected):
    chunk = {
        "choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 900, "completion_tokens": 2, **usage},
        "timings": timings,
    }
    model.script(Error(200, f"data: {json.dumps(chunk)}\n\n".encode()))
    assert ask()[-1].usage == expected


def test_llama_cpp_is_recognised_and_reports_progress_past_its_cache(model, endpoint, ask):
    model.llama_cpp, model.read_speed = True, 10
    provider = loop.run(discovery.describe(endpoint())).provider
    ask(QUESTION, provider=provider)
    events = ask(*TURN, QUESTION, provider=provider)
    fresh = model.requests[1].tokens - model.requests[0].tokens
    assert events[:2] == [Progress(0, fresh, 0), Progress(fresh, fresh, fresh / 10)]
    assert events[-1].usage.read_seconds == fresh / 10


def test_a_failure_after_progress_is_still_retried(model, ask):
    model.llama_cpp = True
    model.script(Reply(then=Error(503, "Overloaded")))
    assert ask(provider="llamacpp")[-1].usage


def test_only_a_server_that_costs_nothing_reads_ahead(model, endpoint):
    request = Request((SYSTEM, *TURN), 1000, TOOLS)
    cloud = endpoint("ollama", hosted=True)
    for billed in (endpoint("openai", hosted=True), endpoint("compatible"), cloud):
        assert loop.run(llm.prefill(billed, request)) is None
    assert not model.requests

    model.script("")
    loop.run(llm.prefill(endpoint("llamacpp"), request))
    (sent,) = model.requests
    assert (sent.max_tokens, len(sent.tools)) == (1, 1)
    assert sent.text.startswith("Be brief.\nLook around\nGulls")


def test_anthropics_breakpoints_end_this_request_and_the_previous_one(model, ask):
    def marked(*messages):
        ask(SYSTEM, *messages, tools=TOOLS, provider="anthropic")
        body = model.requests[-1].body
        contents = [body["system"], *(turn["content"] for turn in body["messages"])]
        return [at for at, blocks in enumerate(contents) if "cache_control" in blocks[-1]]

    call = Call("a", "look", "{}")
    round_ = ChatMessage("assistant", "", calls=(call,)), ChatMessage("tool", "Sea", answers=call)
    assert marked(QUESTION) == [0, 1]
    assert marked(*TURN, *TURN, QUESTION) == [0, 1, 3, 5]
    assert marked(*TURN, *TURN, QUESTION, *round_) == [0, 1, 5, 7]
    # A turn's thinking is dropped when it is over, so the next matches only up to its question.
    assert marked(*TURN, *TURN, QUESTION, *round_, TURN[1], QUESTION) == [0, 1, 5, 9]


def test_a_summary_does_not_pay_for_a_cache_write(model, endpoint):
    loop.run(llm.complete(endpoint("anthropic"), Request((SYSTEM, QUESTION), 200)))
    assert "cache_control" not in json.dumps(model.requests[0].body)


def test_on_the_built_in_model_background_work_has_a_slot_of_its_own(endpoint):
    requests = (Request((QUESTION,), 200, background=background) for background in (False, True))
    assert [llm.body(endpoint("builtin"), request)["id_slot"] for request in requests] == [0, 1]
