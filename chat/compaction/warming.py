"""Has a local server read a chat's new beginning while the user reads, so that no turn must."""

from concurrent import futures
from contextlib import suppress

from django.utils import timezone

from chat import connections, llm
from chat.context.request import assemble
from chat.models import Conversation, Message, SummaryJob
from chat.runtime import loop
from chat.runtime.background import task
from chat.state import transcripts

WATCH_SECONDS = 0.1


def schedule(conversation: Conversation) -> None:
    warm_cache.delay_on_commit(str(conversation.pk))


@task
def warm_cache(conversation_id: str) -> None:
    if not warm_cache.request.is_eager:  # A command would have to wait for it.
        with suppress(Conversation.DoesNotExist, llm.ModelError):
            _warm(Conversation.objects.get(pk=conversation_id))


def _warm(conversation: Conversation) -> None:
    """Send what the next request will begin with. A reply on the same server stops it."""
    if not connections.resolve(conversation).endpoint.free:
        return
    with timezone.override(conversation.zone):
        state = transcripts.context_state(conversation, words=True)
    profile, transcript = state.profile, state.transcript
    writing = SummaryJob.objects.filter(conversation=conversation, status=SummaryJob.Status.WRITING)
    replies = Message.objects.asking(conversation, profile.connection_id)
    # The end of a summary's job asks again.
    if (
        not profile.ready
        or not transcript.entries
        or state.due
        or writing.exists()
        or replies.exists()
    ):
        return
    future = loop.submit(llm.prefill(profile.endpoint, assemble(transcript, state.budget.reply)))
    try:
        while not futures.wait([future], WATCH_SECONDS).done:
            if replies.exists():
                return
        future.result()
    finally:
        future.cancel()
