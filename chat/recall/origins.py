"""The chats that a chat continues."""

from collections.abc import Iterator

from chat.models import Conversation, Message

MOST_EARLIER_CHATS = 20


def origin_of(conversation: Conversation) -> Message | None:
    """If the chat continues another, the last message that its opening summary covers."""
    opening = conversation.branch().filter(depth=0, carries_summary=True)
    if not (pk := opening.values_list("origin", flat=True).first()):
        return None
    return Message.objects.select_related("conversation__knowledge").filter(pk=pk).first()


def origins(conversation: Conversation) -> Iterator[Message]:
    """The origin of this chat, then that of the chat before it, and so on."""
    for _ in range(MOST_EARLIER_CHATS):
        if not (origin := origin_of(conversation)):
            return
        yield origin
        conversation = origin.conversation
