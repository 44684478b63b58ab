"""Erases the tool results and pins that quote erased words, in whichever chat they are."""

from django.db.models import QuerySet

from chat import tools
from chat.context.summaries.gists import Gist
from chat.models import Message, Pin, ToolCall
from chat.runtime import events

ERASED_RESULT = "[This result quoted a message that the user has erased.]"


def erase_results(calls: QuerySet[ToolCall]) -> None:
    """Erase tool results, and update their chats."""
    for conversation_id in set(calls.values_list("conversation", flat=True)):
        events.chat_changed(conversation_id)
    tools.erase(calls.distinct(), ERASED_RESULT)


def erase_pins(pins: QuerySet[Pin]) -> None:
    """Delete pins, and update their chats."""
    for conversation_id in set(pins.values_list("conversation", flat=True)):
        events.context_changed(conversation_id)
    pins.delete()


def erase_of_carried(message: Message, remaining: str) -> None:
    """Erase what quotes a carried summary, of which only `remaining` is to be left.

    A pin stays unless it has a word or a figure that is gone.
    """
    erase_results(ToolCall.objects.filter(messages=message))
    gone = _substance(message.text) - _substance(remaining)
    pins = Pin.objects.filter(source__conversation=message.conversation_id, since=message.depth)
    quoting = [pk for pk, text in pins.values_list("pk", "text") if gone & _substance(text)]
    erase_pins(Pin.objects.filter(pk__in=quoting))


def _substance(text: str) -> frozenset[object]:
    gist = Gist(text)
    return gist.terms | gist.figures
