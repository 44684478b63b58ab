"""Keeping a chat's index up to date: keywords first, and embeddings where recall will be needed."""

import threading
from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import F, Sum

from chat import connections, documents
from chat.models import Conversation, Message
from chat.models.spoken import spoken
from chat.recall.origins import origin_of, origins
from chat.runtime.background import task
from knowledge.models import File, KnowledgeBase
from knowledge.search import embedding, index_file
from knowledge.search.indexing import Text, embed_some, index_texts, withdraw
from knowledge.search.loading import index_of, is_loaded

BATCH = 200
BATCH_TOKENS = 50_000
INLINE_TOKENS = 3_000
# The last few are read again: a blank reply is retried in place, and a stopped one may still grow.
REREAD = 6


def index(conversation: Conversation, embeds: bool = True) -> None:
    """Index all that is new. It waits for the embedding model, and for each embedding."""
    while _index_words(conversation.pk):
        pass
    if embeds and settings.EMBEDDING_MODEL and _will_recall(conversation) and embedding.load():
        while (fresh := _fresh(conversation.pk)) and _embed(fresh.knowledge):
            pass


@task
def index_chat(conversation_id: str) -> None:
    """One batch, and then to the back of the queue, so that a long chat holds nothing up."""
    if index_chat.request.is_eager:  # A command has no queue, and each batch would nest a call.
        if conversation := _fresh(conversation_id):
            index(conversation, embeds=False)
    elif _index_words(conversation_id):
        index_chat.delay_on_commit(conversation_id)
    else:
        _embed_later(conversation_id)


@task
def embed_chat(conversation_id: str, after: int) -> None:
    """One batch, on a queue that no reply waits for. A second task for the same one ends here."""
    chat = _fresh(conversation_id)
    if chat and chat.knowledge.last_embedded == after and _embed(chat.knowledge):
        _embed_later(conversation_id)


def caught_up(conversation: Conversation, before: int) -> KnowledgeBase:
    """The chat's base, for a search of the messages with ids below `before`.

    If the worker is a few messages behind, their words are indexed here. A backlog is left to it.
    """
    base = KnowledgeBase.objects.get(pk=conversation.knowledge_id)
    if base.last_source + 1 >= before:
        return base
    missing = conversation.messages.filter(pk__gt=base.last_source, pk__lt=before)
    sizes = missing.order_by("pk").values_list("tokens", flat=True)[:BATCH]
    if sizes and sum(sizes) <= INLINE_TOKENS and len(sizes) < BATCH:
        _index_messages(conversation, base, sum(sizes) + 1)
        base.refresh_from_db()
    return base


def resume() -> None:
    """Enqueue chats that changed since they were last indexed. A reply's end enqueues its own."""
    replying = Message.objects.filter(status=Message.Status.RUNNING).values("conversation")
    behind = Conversation.objects.exclude(knowledge__synced=F("version")).exclude(pk__in=replying)
    for pk in behind.filter(active_at__isnull=False).values_list("pk", flat=True)[:20]:
        index_chat.delay_on_commit(str(pk))


def warm(conversation: Conversation) -> None:
    """Start to load what the next question will need. It returns at once."""
    if documents.is_behind(conversation):
        index_chat.delay_on_commit(str(conversation.pk))
    if not _recalls(conversation):
        return
    base = conversation.knowledge
    for each in (base, *(origin.conversation.knowledge for origin in origins(conversation))):
        if not is_loaded(each):
            threading.Thread(target=_load, args=[each], daemon=True).start()
    embedding.at_hand()
    if _lacks_vectors(base):
        index_chat.delay_on_commit(str(conversation.pk))


def forget(conversation: Conversation, message_ids: Collection[int]) -> None:
    """Erase their passages and document versions, in the transaction that erases the messages."""
    withdraw(conversation.knowledge_id, message_ids)
    documents.forget(message_ids)


def forget_all(conversation: Conversation) -> None:
    documents.forget_all(conversation)
    withdraw(conversation.knowledge_id)


def _load(base: KnowledgeBase) -> None:
    try:
        index_of(base)
    finally:
        connection.close()


def _fresh(pk: UUID | str) -> Conversation | None:
    return Conversation.objects.select_related("knowledge").filter(pk=pk).first()


def _index_words(pk: UUID | str) -> bool:
    """Index a batch of messages, find their documents, or index the files. False when done."""
    if not (conversation := _fresh(pk)):
        return False
    base = conversation.knowledge
    running = conversation.messages.filter(status=Message.Status.RUNNING)
    settled = not running.exists()
    if _index_messages(conversation, base, BATCH_TOKENS) or documents.scan(conversation):
        return True
    for file in base.files.filter(status=File.Status.READY, indexed=False):
        index_file(file)
    if settled and base.synced != conversation.version:
        KnowledgeBase.objects.filter(pk=base.pk).update(synced=conversation.version)
    return False


def _index_messages(conversation: Conversation, base: KnowledgeBase, tokens: int) -> bool:
    """Index about `tokens` of them, up to a reply that is being written. True if more wait."""
    new = conversation.messages.filter(pk__gt=base.last_source).order_by("pk")
    ids: list[int] = []
    for pk, status, size in new.values_list("pk", "status", "tokens")[:BATCH]:
        if status == Message.Status.RUNNING or tokens <= 0:
            break
        ids.append(pk)
        tokens -= size
    last = conversation.branch().reverse().values_list("pk", "status")[:REREAD]
    again = [
        pk for pk, status in last if pk <= base.last_source and status != Message.Status.RUNNING
    ]
    texts = [
        Text(each.id, each.depth, each.at.date(), each.text)
        for _, each in sorted(spoken([*again, *ids]).items())
    ]
    stored = index_texts(base, texts, max(ids, default=base.last_source))
    return not stored or len(ids) == BATCH or tokens <= 0


def _lacks_vectors(base: KnowledgeBase) -> bool:
    model = settings.EMBEDDING_MODEL
    return bool(model) and (base.embedding_model != model or base.last_embedded < base.last_passage)


def _embed_later(pk: str) -> None:
    conversation = _fresh(pk)
    if conversation and _lacks_vectors(conversation.knowledge) and _will_recall(conversation):
        embed_chat.delay_on_commit(pk, conversation.knowledge.last_embedded)


def _embed(base: KnowledgeBase) -> bool:
    """Embed a batch. False if there was none, or no model."""
    embedder = embedding.load()
    return embedder is not None and embed_some(base, embedder, _texts)


def _texts(ids: Collection[int]) -> dict[int, str]:
    return {pk: message.text for pk, message in spoken(ids).items()}


def _recalls(conversation: Conversation) -> bool:
    summarised = conversation.compactions.filter(summary_reach__gt=0)
    searched = File.objects.filter(base=conversation.knowledge_id, searched=True)
    return summarised.exists() or searched.exists() or origin_of(conversation) is not None


def _will_recall(conversation: Conversation) -> bool:
    """Most chats stay far short of a summary, and never cost the model's download or memory."""
    if _recalls(conversation):
        return True
    tokens = conversation.branch().aggregate(all=Sum("tokens", default=0))["all"]
    return bool(tokens > connections.resolve(conversation).window // 3)
