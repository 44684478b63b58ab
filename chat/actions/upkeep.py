"""What follows a reply, in the background, so that the next one finds everything ready."""

from contextlib import suppress

from django.utils import translation

from chat import recall
from chat.actions import summaries
from chat.actions.shortening import shorten
from chat.background import task
from chat.models import Compaction, Conversation
from chat.state import transcripts


def schedule(conversation: Conversation) -> None:
    tend.delay_on_commit(str(conversation.pk), translation.get_language())
    recall.index_chat.delay_on_commit(str(conversation.pk))


@task
def tend(conversation_id: str, language: str) -> None:
    with suppress(Conversation.DoesNotExist), translation.override(language):
        conversation = Conversation.objects.get(pk=conversation_id)
        now = transcripts.situation(conversation)
        # A reply that has started meanwhile shortens the chat itself, if it must.
        due = now.due and conversation.shortens_itself and not now.transcript.open
        if due and shorten(conversation, Compaction.Trigger.THRESHOLD):
            now = transcripts.situation(conversation)
        summaries.prepare(conversation, now)
