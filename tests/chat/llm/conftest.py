import pytest

from chat import llm
from chat.llm.values import ChatMessage, Endpoint, Request
from chat.runtime import loop


@pytest.fixture
def endpoint(model):
    def endpoint(provider="compatible", **options):
        return Endpoint(provider, model.url, model.name, model.window, **options)

    return endpoint


@pytest.fixture
def ask(endpoint):
    """Sends messages, or "Hello", and returns the events. They are kept in `ask.events` too."""

    def ask(*messages, max_tokens=1024, tools=(), **options):
        request = Request(messages or (ChatMessage("user", "Hello"),), max_tokens, tools)
        ask.events = []

        async def collect():
            async for event in llm.stream(endpoint(**options), request):
                ask.events.append(event)

        loop.run(collect())
        return ask.events

    return ask
