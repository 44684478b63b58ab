"""Talking to the scripted model without a browser."""

from concurrent.futures import wait

from chat.actions import messages
from chat.context.summaries import CLOSING, OPENING
from chat.models import Message
from chat.runtime import loop


def settle():
    """Wait for every reply, and for the tasks that follow it."""
    while unfinished := set(loop._unfinished):
        assert not wait(unfinished, timeout=30).not_done


def ask(chat, text, **options):
    """Send `text`, and return its finished reply."""
    question = messages.send(chat, text, **options)
    settle()
    chat.refresh_from_db()
    return Message.objects.filter(parent=question).last()


def summary_sent(model, chat):
    """Send a message, and return the summary that its request carried."""
    ask(chat, "Thanks.")
    return model.requests[-1].text.partition(OPENING)[2].partition(CLOSING)[0]
