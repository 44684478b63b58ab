"""A generated title comes from the first question alone, so erasure knows when it must go."""

from contextlib import suppress

from django.utils.text import Truncator

from chat import connections, llm
from chat.context.budget import reply_allowance
from chat.llm.values import ChatMessage, Request
from chat.models import Conversation, Message
from chat.models.locking import changing
from chat.runtime import events, loop
from chat.runtime.background import task
from knowledge import tokens

LONGEST = 60
SYSTEM = "You name chats."
TASK = "Give the chat that opens like this a title of two to six words, in its language. Only that."


def first_question(conversation: Conversation) -> Message | None:
    asked = conversation.branch().filter(role=Message.Role.USER, carries_summary=False)
    return asked.exclude(text="").first()


def from_words(text: str) -> str:
    """Stands in until the model has named the chat, and for a model that cannot."""
    return Truncator(" ".join(text[: 10 * LONGEST].split())).chars(LONGEST)


def set_title(conversation: Conversation, title: str, *, generated: bool) -> None:
    conversation.title, conversation.title_generated = title, generated
    conversation.save(update_fields=["title", "title_generated"])
    events.list_changed(conversation.owner_id)
    events.context_changed(conversation.pk)


@task
def name_chat(conversation_id: str) -> None:
    with suppress(Conversation.DoesNotExist, llm.ModelError):
        _name(Conversation.objects.get(pk=conversation_id, title_generated=True))


def _name(conversation: Conversation) -> None:
    profile = connections.summariser(connections.resolve(conversation))
    if not profile.writes_summaries or not (question := first_question(conversation)):
        return
    asked = f"<chat>\n{tokens.clip(question.text, 300)}\n</chat>\n\n{TASK}"
    messages = ChatMessage("system", SYSTEM), ChatMessage("user", asked)
    request = Request(messages, min(reply_allowance(profile.window), 1_024))
    answer = loop.run(llm.complete(profile.endpoint, request))
    title = answer.text.strip().removeprefix("Title:").strip(" #*\"'“”«».")
    if answer.cut_off or not 0 < len(title) <= LONGEST or "\n" in title:
        return
    with changing(conversation):
        if conversation.title_generated and first_question(conversation) == question:
            set_title(conversation, title, generated=True)
