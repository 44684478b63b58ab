"""What follows a reply, in the background, so that the next one finds everything ready."""

from contextlib import suppress

from django.utils import translation

from chat import recall
from chat.compaction import summary_jobs, warming
from chat.compaction.shortening import shorten
from chat.models import Compaction, Conversation
from chat.runtime.background import task
from chat.state import transcripts


def schedule(conversation: Conversation) -> None:
    after_reply.delay_on_commit(str(conversation.pk), translation.get_language())
    recall.index_chat.delay_on_commit(str(conversation.pk))


@task
def after_reply(conversation_id: str, language: str) -> None:
    with suppress(Conversation.DoesNotExist), translation.override(language):
        conversation = Conversation.objects.get(pk=conversation_id)
        state = transcripts.context_state(conversation)
        # A reply that has started meanwhile shortens the chat itself, if it must.
        due = state.due and state.budget.automatic and not state.transcript.open
        if due and shorten(conversation, Compaction.Trigger.THRESHOLD):
            state = transcripts.context_state(conversation)
        summary_jobs.prepare(conversation, state)
        # Without these, the next request will not begin with the last one.
        if state.profile.endpoint.free and not state.transcript.recollections:
            warming.schedule(conversation)
