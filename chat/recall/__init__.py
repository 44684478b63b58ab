"""Bringing back a chat's exact older words, and the passages of its searched files."""

from chat.recall.finding import find, search
from chat.recall.indexing import embed_chat, forget, forget_all, index, index_chat, resume, warm
from chat.recall.quoting import quote, recollections

__all__ = [
    "embed_chat",
    "find",
    "forget",
    "forget_all",
    "index",
    "index_chat",
    "quote",
    "recollections",
    "resume",
    "search",
    "warm",
]
