from django.utils.translation import gettext as _

from chat.models import Conversation, Message, Pin
from chat.models.locking import changing
from chat.models.spoken import spoken
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import admission


def pin(
    conversation: Conversation, text: str, source: Message | None = None, since: int | None = None
) -> None:
    """Pin `text`. `source` and `since` name the messages it came from, for erasure to find."""
    if not text.strip():
        raise Refusal(_("There are no words to pin."))
    with changing(conversation):
        since = source.depth if source and since is None else since
        if source and Message.objects.get(pk=source.pk).status == Message.Status.FORGOTTEN:
            raise Refusal(_("That message has been forgotten."))
        if not conversation.pins.holding().filter(text=text).exists():
            conversation.pins.create(text=text, source=source, since=since)
        admission.check_preamble(conversation)
        events.context_changed(conversation.pk)


def pin_message(message: Message) -> None:
    pin(message.conversation, spoken([message.pk])[message.pk].text, source=message)


def unpin(pin: Pin) -> None:
    with changing(pin.conversation):
        Pin.objects.filter(pk=pin.pk).update(active=False)
        events.context_changed(pin.conversation_id)
