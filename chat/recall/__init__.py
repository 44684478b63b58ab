"""Bringing back a chat's exact older words, and the passages of its searched files."""

from chat.recall.carrying import recollect
from chat.recall.finding import search
from chat.recall.indexing import embed_chat, forget, forget_all, index, index_chat, resume, warm
from chat.recall.origins import origin_of
from chat.recall.quoting import quote, recollections

__all__ = [
    "embed_chat",
    "forget",
    "forget_all",
    "index",
    "index_chat",
    "origin_of",
    "quote",
    "recollect",
    "recollections",
    "resume",
    "search",
    "warm",
]
