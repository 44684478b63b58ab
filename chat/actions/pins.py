from django.utils.translation import gettext as _

from chat.models import Conversation, Message, Pin
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import admission


def pin(
    conversation: Conversation, text: str, source: Message | None = None, since: int | None = None
) -> None:
    """`source` and `since` say which messages the words came from, so that erasure finds them."""
    if not text.strip():
        raise Refusal(_("There are no words to pin."))
    with changing(conversation):
        since = source.depth if source and since is None else since
        if source and Message.objects.get(pk=source.pk).status == Message.Status.FORGOTTEN:
            raise Refusal(_("That message has been forgotten."))
        if not conversation.pins.filter(active=True, text=text).exists():
            conversation.pins.create(text=text, source=source, since=since)
        admission.check_preamble(conversation)
        events.context_changed(conversation.pk)


def pin_message(message: Message) -> None:
    pin(message.conversation, message.text, source=message)


def unpin(pin: Pin) -> None:
    with changing(pin.conversation):
        Pin.objects.filter(pk=pin.pk).update(active=False)
        events.context_changed(pin.conversation_id)
