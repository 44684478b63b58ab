"""Asks a model, and tries again where that can help."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from secrets import token_hex

from django.utils.translation import gettext as _

from chat.llm import builtin, protocols, quirks, rewrites, timeouts, transport
from chat.llm.diagnosis import diagnose
from chat.llm.errors import ModelError, Rejected
from chat.llm.providers import host
from chat.llm.remedies import Attempts, explain
from chat.llm.thinking import ThinkTags
from chat.llm.transport import Json
from chat.llm.values import Backoff, Completion, Endpoint, Event, Finished, Reasoning, Request, Text


def body(endpoint: Endpoint, request: Request) -> Json:
    """The request body that `stream` would send first."""
    return _body(Attempts(endpoint, request, quirks.of(endpoint)))


async def stream(endpoint: Endpoint, request: Request) -> AsyncGenerator[Event, None]:
    """Yield a reply's events, ending with one `Finished`. Closing the stream stops the model."""
    if endpoint.preset.builtin:
        endpoint = await builtin.running(endpoint)
    attempts = Attempts(endpoint, request, quirks.of(endpoint))
    begun = False
    while True:
        try:
            async with aclosing(_reply(endpoint, request, _body(attempts))) as events:
                async for event in events:
                    begun = True
                    if isinstance(event, Finished):
                        event = replace(event, window=attempts.window)
                    yield event
            return
        except Rejected as error:
            found = diagnose(error)
        if begun:  # another try would repeat what the user has already read
            raise explain(endpoint, found)
        if seconds := attempts.recover(found):
            yield Backoff(seconds)
            await asyncio.sleep(seconds)


async def complete(endpoint: Endpoint, request: Request) -> Completion:
    events = [event async for event in stream(endpoint, request)]
    finished = events[-1]
    assert isinstance(finished, Finished)
    text = "".join(event.text for event in events if isinstance(event, Text))
    return Completion(text, finished.cut_off, finished.usage)


def _body(attempts: Attempts) -> Json:
    endpoint, request, refused = attempts.endpoint, attempts.request, attempts.quirks.refused
    signer = None if "echo" in refused else endpoint.model
    messages = tuple(rewrites.with_current_echoes(request.messages, signer))
    if "tools" in refused:
        messages = rewrites.without_tools(messages)
    if "images" in refused:
        messages = rewrites.without_images(messages)
    if "system" in refused:
        messages = rewrites.without_system(messages)
    messages = rewrites.with_valid_ids(messages, short="call_ids" in refused)
    request = Request(messages, attempts.max_tokens, () if "tools" in refused else request.tools)
    return protocols.of(endpoint).body(endpoint, request, refused)


async def _reply(endpoint: Endpoint, request: Request, sent: Json) -> AsyncGenerator[Event, None]:
    wire = protocols.of(endpoint)
    reader, tags = wire.Reader(sent), ThinkTags()
    seconds = timeouts.first_token(endpoint, request)
    answered, finished = False, None
    try:
        async with aclosing(transport.chunks(endpoint, wire.url(endpoint), sent)) as chunks:
            while chunk := await _next(endpoint, chunks, timeouts.USAGE if finished else seconds):
                parts, finished = _read(endpoint, reader, chunk)
                for event in tags.split(parts):
                    answered = answered or _is_answer(event)
                    seconds = timeouts.next_token(endpoint, request, isinstance(event, Reasoning))
                    yield event
    except ModelError:
        if not finished:  # else nothing but the usage is lost
            raise
    if not finished:
        raise transport.dropped(endpoint)
    for event in tags.flush():
        answered = answered or _is_answer(event)
        yield event
    if not (answered or finished.calls or finished.cut_off):
        raise ModelError(_("The model sent an empty reply. Try again, or choose another model."))
    calls = tuple(call if call.id else replace(call, id=token_hex(8)) for call in finished.calls)
    yield replace(finished, calls=calls)


def _is_answer(event: Text | Reasoning) -> bool:
    return isinstance(event, Text) and bool(event.text.strip())


def _read(
    endpoint: Endpoint, reader: protocols.Reader, chunk: Json
) -> tuple[list[Text | Reasoning], Finished | None]:
    try:
        return list(reader.feed(chunk)), reader.finish()
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ModelError(
            _("%(host)s answered in an unknown format. Check the connection’s provider.")
            % {"host": host(endpoint.url)}
        ) from None


async def _next(
    endpoint: Endpoint, chunks: AsyncGenerator[Json, None], seconds: float
) -> Json | None:
    try:
        async with asyncio.timeout(seconds):
            return await anext(chunks, None)
    except TimeoutError:
        raise ModelError(
            _("The model at %(host)s was silent for %(seconds)d seconds. Try again.")
            % {"host": host(endpoint.url), "seconds": seconds}
        ) from None
