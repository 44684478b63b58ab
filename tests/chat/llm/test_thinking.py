"""Thinking gets room, and is turned down where it would crowd out the answer."""

import pytest

from chat import llm
from chat.llm import ModelError
from chat.llm.values import ChatMessage, Request, Text
from chat.runtime import loop
from tests.scripted import Reply, habits

PROVIDERS = ["ollama", "llamacpp", "openai", "anthropic", "deepseek", "openrouter", "compatible"]
TITLE = Request((ChatMessage("user", "Name this chat."),), 200)


def answered(events):
    return Text("Noted.") in events and not events[-1].cut_off


def allowances(model):
    return [request.max_tokens for request in model.requests]


def test_a_thinking_model_gets_the_free_room_up_to_25000_tokens_more(model, ask):
    model.habits.append(habits.thinks_for(3000))
    assert answered(ask(provider="ollama", thinks=True))
    model.window = 200_000
    assert answered(ask(provider="openai", thinks=True, hosted=True))
    small, large = allowances(model)
    assert (4000 < small < 4096, large) == (True, 26_024)


def test_an_allowance_that_the_owner_set_is_kept_while_it_is_enough(model, ask):
    ask(thinks=True, fixed_allowance=True)
    assert allowances(model) == [1024]


@pytest.mark.parametrize("unseen", [False, True])
def test_thinking_that_takes_the_allowance_is_tried_again_with_the_free_room(model, ask, unseen):
    model.habits.append(habits.thinks_for(3000, unseen=unseen))
    assert answered(ask())
    assert not any(map(habits.thinking_is_off, model.requests))
    assert [request.status for request in model.requests] == [200, 200]


def test_a_model_that_was_seen_thinking_gets_room_from_then_on(model, ask):
    model.script(Reply("Yes", reasoning="Hm"))
    ask()
    ask()
    assert allowances(model)[1] > 4000


@pytest.mark.parametrize("provider", PROVIDERS)
def test_thinking_that_takes_the_whole_window_is_turned_off(model, ask, provider):
    model.habits.append(habits.thinks_for(9000))
    assert answered(ask(provider=provider, thinks=True))
    assert [habits.thinking_is_off(request) for request in model.requests] == [False, True]


def test_a_model_that_only_ever_thinks_fails_with_the_cause(model, ask):
    model.habits.append(habits.thinks_for(9000, can_stop=False))
    with pytest.raises(ModelError, match="all its room for thinking"):
        ask()
    assert len(model.requests) == 3


def test_room_for_thinking_never_shortens_the_chat(model, ask, endpoint):
    model.counter = lambda text: len(text)
    assert answered(ask(ChatMessage("user", "1234 " * 500), thinks=True))
    assert allowances(model)[1:] == [1024]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_summaries_and_titles_ask_for_the_least_thinking(model, endpoint, provider):
    chats = endpoint(provider, thinks=True, effort="high", temperature=1.5)
    assert loop.run(llm.complete(chats, TITLE)).text == "Noted."
    assert habits.thinking_is_off(model.requests[0])
    assert "temperature" not in str(model.requests[0].body)


def test_a_model_that_cannot_stop_gets_its_lowest_effort(model, endpoint):
    model.habits.append(habits.takes_efforts("low", "medium"))
    for _ in range(2):
        loop.run(llm.complete(endpoint("openai", thinks=True, hosted=True), TITLE))
    efforts = [request.body["reasoning"]["effort"] for request in model.requests]
    assert efforts == ["none", "minimal", "low", "low"]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_effort_and_temperature_are_sent_only_where_set_and_accepted(model, ask, provider):
    def last_has(word):
        return word in str(model.requests[-1].body)

    ask(provider=provider)
    assert not any(map(last_has, ["temperature", "think", "reasoning"]))
    ask(provider=provider, effort="high", temperature=0)
    assert last_has("'high'")
    assert last_has("'temperature': 0")

    model.habits += [
        habits.refuses("Only the default temperature works.", lambda _: last_has("temperature")),
        habits.refuses(
            "It does not support thinking", lambda _: last_has("think") or last_has("high")
        ),
    ]
    assert answered(ask(provider=provider, effort="high", temperature=0))
    asked = len(model.requests)
    assert answered(ask(provider=provider, effort="high", temperature=0))
    assert len(model.requests) == asked + 1
