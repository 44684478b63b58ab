"""“Test connection”: tries what a chat will do, and reports on each part."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.contrib.messages import ERROR, SUCCESS, WARNING
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from chat import connections, llm
from chat.actions.connections import offered_models, recognise, save_model
from chat.connections import ModelProfile
from chat.context.budget import reply_allowance
from chat.llm import discovery
from chat.llm.values import ChatMessage, Finished, Request
from chat.models import Connection, LanguageModel
from chat.replies import refusals
from chat.runtime import loop
from chat.tools import builtin

SYSTEM = ChatMessage("system", "You are a helpful assistant.")
ASK_FOR_A_WORD = ChatMessage("user", "Say OK.")
ASK_FOR_A_CALL = ChatMessage("user", "Call the tool search_chat with the query “ferry”.")


@dataclass(frozen=True, slots=True)
class Finding:
    level: int  # of Django's messages
    text: str


def check_address(connection: Connection) -> Finding:
    """List the models of a connection that has none yet, and say whether that tried the key."""
    recognise(connection)
    count = len(offered_models(connection))
    text = ngettext(
        "The server answers, and offers %(count)d model.",
        "The server answers, and offers %(count)d models.",
        count,
    ) % {"count": count}
    try:
        loop.run(discovery.model_names(replace(connections.endpoint_of(connection), key="")))
    except llm.ModelError:
        return Finding(SUCCESS, f"{text} {_key_accepted(connection)}")
    untried = _("It lists them without a key, so test again after adding a model to try the key.")
    return Finding(WARNING, f"{text} {untried}") if connection.key else Finding(SUCCESS, text)


def check_model(model: LanguageModel) -> Iterator[Finding]:
    """Detect a model again. Then try the key, a reply at the real allowance, and a tool call."""
    try:
        profile = _detected(model)
        allowance = reply_allowance(profile.window, profile.reply_allowance)
        loop.run(_ask(profile, Request((SYSTEM, ASK_FOR_A_WORD), allowance)))
    except llm.ModelError as error:
        yield Finding(ERROR, _("%(name)s did not answer.") % {"name": model} + f" {error}")
        return
    if model.connection.url:
        yield Finding(SUCCESS, _key_accepted(model.connection))
    answered = _("%(name)s answered, with a reply allowance of %(tokens)s tokens.")
    tokens = number_format(allowance, force_grouping=True)
    yield Finding(SUCCESS, answered % {"name": model, "tokens": tokens})
    try:
        yield loop.run(_check_tools(profile, allowance))
    except llm.ModelError as error:
        yield Finding(ERROR, _("A tool call failed.") + f" {error}")


def _detected(model: LanguageModel) -> ModelProfile:
    save_model(model, [])
    profile = connections.profile_of(model)
    if not model.connection.preset.builtin:
        loop.run(connections.detect(profile))
    elif not profile.ready:
        raise llm.ModelError(
            _("The built-in model is still being downloaded. Try again after that.")
        )
    return connections.profile_of(connections.available().get(pk=model.pk))


async def _check_tools(profile: ModelProfile, allowance: int) -> Finding:
    if not profile.uses_tools:
        return Finding(SUCCESS, _("It is offered no tools, so no call was tried."))
    request = Request((SYSTEM, ASK_FOR_A_CALL), allowance, tuple(builtin.SCHEMAS))
    finished = await _ask(profile, request)
    if finished.left_out:
        await refusals.learn(profile, finished.left_out)
        return Finding(WARNING, refusals.notice(profile, finished.left_out))
    if not finished.calls:
        return Finding(WARNING, _("It accepts tools, but did not call one when asked to."))
    called = ChatMessage("assistant", "", calls=finished.calls, echo=finished.echo)
    results = (ChatMessage("tool", "It leaves at nine.", answers=call) for call in finished.calls)
    await _ask(profile, replace(request, messages=(*request.messages, called, *results)))
    return Finding(SUCCESS, _("It called a tool, and took the result."))


async def _ask(profile: ModelProfile, request: Request) -> Finished:
    events = [event async for event in llm.stream(profile.endpoint, request)]
    assert isinstance(events[-1], Finished)
    return events[-1]


def _key_accepted(connection: Connection) -> str:
    return _("The key was accepted.") if connection.key else _("The server needs no key.")
