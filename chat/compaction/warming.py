"""Has a local server read a chat's new beginning while the user reads, so that no turn must."""

from concurrent import futures
from contextlib import suppress

from django.utils import timezone

from chat import connections, llm
from chat.context.request import assemble
from chat.llm.values import Request
from chat.models import Conversation, Message, SummaryJob
from chat.runtime import loop
from chat.runtime.background import task
from chat.state import recollections, transcripts
from chat.state.transcripts import ContextState

WATCH_SECONDS = 0.1


def schedule(conversation: Conversation) -> None:
    warm_cache.delay_on_commit(str(conversation.pk))


@task
def warm_cache(conversation_id: str) -> None:
    if not warm_cache.request.is_eager:  # A command would have to wait for it.
        with suppress(Conversation.DoesNotExist, llm.ModelError):
            _warm(Conversation.objects.get(pk=conversation_id))


def new_beginning(conversation: Conversation) -> Request | None:
    """What the next request will begin with, if the chat has been shortened since the last."""
    state = _state(conversation)
    shortened = state.compaction and not recollections.last_receipt(state.transcript)
    return _beginning(state) if shortened else None


def _warm(conversation: Conversation) -> None:
    """Send what the next request will begin with. A reply on the same server stops it."""
    profile = connections.resolve(conversation)
    writing = SummaryJob.objects.filter(conversation=conversation, status=SummaryJob.Status.WRITING)
    replies = Message.objects.asking(conversation, profile.connection_id)
    # A summary's job reads ahead by itself, and asks again at its end.
    if not profile.endpoint.free or writing.exists() or replies.exists():
        return
    if not (request := _beginning(_state(conversation))):
        return
    future = loop.submit(llm.prefill(profile.endpoint, request))
    try:
        while not futures.wait([future], WATCH_SECONDS).done:
            if replies.exists():
                return
        future.result()
    finally:
        future.cancel()


def _state(conversation: Conversation) -> ContextState:
    with timezone.override(conversation.zone):
        return transcripts.context_state(conversation, words=True)


def _beginning(state: ContextState) -> Request | None:
    ready = state.profile.ready and state.transcript.entries and not state.transcript.open
    return assemble(state.transcript, state.budget.reply) if ready and not state.due else None
