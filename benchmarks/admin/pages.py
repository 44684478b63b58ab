"""A tenth of the messages are in one chat, which is the oldest, and the rest in chats of 100."""

import statistics
import time

from django.db import connection, transaction
from django.test import Client

from chat.models import Conversation, Message
from knowledge.models import KnowledgeBase
from project.accounts import actions

LONG, SHORT, SHORT_CHATS = 100_000, 100, 9_000
TEXT = "We walked along the river to the mill, and counted the boats. " * 5


def build():
    owner = actions.owner()
    bases = [KnowledgeBase(owner=owner) for _ in range(SHORT_CHATS + 1)]
    long, short, *others = Conversation.objects.bulk_create(
        Conversation(owner=owner, knowledge=base, title=f"Chat {base.pk}")
        for base in KnowledgeBase.objects.bulk_create(bases)
    )
    for chat, length in (long, LONG), (short, SHORT):
        Message.objects.bulk_create(
            (
                Message(
                    conversation=chat,
                    depth=depth,
                    role=("user", "assistant")[depth % 2],
                    fill=50 + depth % 40 if depth % 2 else None,
                    text=TEXT,
                )
                for depth in range(length)
            ),
            batch_size=1_000,
        )
    # The database copies the short chat far faster than the ORM could write it again.
    copied = [
        f.column for f in Message._meta.concrete_fields if f.name not in ("id", "conversation")
    ]
    columns = ", ".join(map(connection.ops.quote_name, copied))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO chat_message (conversation_id, {columns}) "
            f"SELECT %s, {columns} FROM chat_message WHERE conversation_id = %s",
            [(chat.pk.hex, short.pk.hex) for chat in others],
        )
        if connection.vendor == "postgresql":  # Autovacuum would have done this.
            cursor.execute("ANALYZE")
    return owner, long


def measure():
    with transaction.atomic():
        owner, long = build()
    client = Client(SERVER_NAME="localhost")
    client.force_login(owner)
    for name, page in {
        "Messages": "message/",
        "Messages, page 20": "message/?p=20",
        "Messages, older": "message/?id__lt=500000",
        "Messages of the long chat": f"message/?conversation={long.pk}",
        "Messages, a filter that matches none": "message/?status__exact=failed",
        "Messages off the branch (none)": "message/?on_branch__exact=0",
        "Messages, a search that finds none": "message/?q=zebra",
        "Conversations": "conversation/",
        "The long chat, with its chart": f"conversation/{long.pk}/change/",
    }.items():
        seconds = []
        for _ in range(5):
            started = time.perf_counter()
            assert client.get(f"/admin/chat/{page}").status_code == 200
            seconds.append(time.perf_counter() - started)
        print(f"{name:40}{statistics.median(seconds) * 1_000:6.0f} ms")
