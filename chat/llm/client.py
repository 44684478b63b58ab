"""Asks a model, and tries again where that can help."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import replace
from secrets import token_hex

from django.utils.translation import gettext as _

from chat.llm import builtin, protocols, quirks, rewrites, timeouts, transport
from chat.llm.diagnosis import diagnose
from chat.llm.errors import EmptyReply, ModelError, Rejected
from chat.llm.providers import host
from chat.llm.remedies import Attempts, explain
from chat.llm.thinking import ThinkTags
from chat.llm.transport import Json
from chat.llm.values import (
    Backoff,
    ChatMessage,
    Completion,
    Endpoint,
    Event,
    Finished,
    Part,
    Progress,
    Reasoning,
    Request,
    Text,
    Usage,
)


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
                    begun = begun or not isinstance(event, Progress)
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


async def complete(
    endpoint: Endpoint, request: Request, written: list[str] | None = None
) -> Completion:
    """Get a whole reply in the background, such as a summary or a title.

    The text is appended to `written` as it comes. If the call is cancelled and made again with
    the same list, the built-in model goes on from there. Other servers start again.
    """
    written = [] if written is None else written
    if written and endpoint.preset.builtin:
        messages = (*request.messages, ChatMessage("assistant", "".join(written)))
        request = Request(messages, max(request.max_tokens - len(written), 1))
    else:
        written.clear()
    async with aclosing(stream(endpoint, replace(request, background=True))) as events:
        async for event in events:
            if isinstance(event, Text):
                written.append(event.text)
    assert isinstance(event, Finished)
    return Completion("".join(written), event.cut_off, event.usage)


async def prefill(endpoint: Endpoint, request: Request) -> Usage | None:
    """Have a server read `request` into its prompt cache, unless that might be billed.

    Cancelling this stops the server, which keeps what it has read. May raise `ModelError`.
    """
    if not endpoint.free:
        return None
    if request.messages[-1].role not in ("user", "tool"):  # Templates need a question.
        request = replace(request, messages=(*request.messages, ChatMessage("user", "?")))
    with suppress(EmptyReply):
        async with aclosing(stream(endpoint, replace(request, max_tokens=1))) as events:
            async for event in events:
                if isinstance(event, Finished):
                    return event.usage
    return None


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
    tools = () if "tools" in refused else request.tools
    request = replace(request, messages=messages, max_tokens=attempts.max_tokens, tools=tools)
    return protocols.of(endpoint).body(endpoint, request, refused)


async def _reply(endpoint: Endpoint, request: Request, sent: Json) -> AsyncGenerator[Event, None]:
    wire = protocols.of(endpoint)
    resumed = request.messages[-1].role == "assistant"
    reader, tags = wire.Reader(sent), ThinkTags(answering=resumed)
    seconds = timeouts.first_token(endpoint, request)
    answered, finished = resumed, None
    try:
        async with aclosing(transport.chunks(endpoint, wire.url(endpoint), sent)) as chunks:
            while chunk := await _next(endpoint, chunks, timeouts.USAGE if finished else seconds):
                parts, finished = _read(endpoint, reader, chunk)
                for event in tags.split(parts):
                    answered = answered or _is_answer(event)
                    if not isinstance(event, Progress):
                        seconds = timeouts.next_token(
                            endpoint, request, isinstance(event, Reasoning)
                        )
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
        raise EmptyReply
    calls = tuple(call if call.id else replace(call, id=token_hex(8)) for call in finished.calls)
    yield replace(finished, calls=calls)


def _is_answer(event: Part) -> bool:
    return isinstance(event, Text) and bool(event.text.strip())


def _read(
    endpoint: Endpoint, reader: protocols.Reader, chunk: Json
) -> tuple[list[Part], Finished | None]:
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
