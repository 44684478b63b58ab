"""Finding the documents in a chat, and bringing back the right version of each."""

from chat.documents.inheriting import inherit
from chat.documents.listing import listed_before
from chat.documents.quoting import kept_size
from chat.documents.scanning import is_behind, scan
from chat.documents.selection import Selection, for_turn, kept_room, names
from chat.documents.storing import forget, forget_all

__all__ = [
    "Selection",
    "for_turn",
    "forget",
    "forget_all",
    "inherit",
    "is_behind",
    "kept_room",
    "kept_size",
    "listed_before",
    "names",
    "scan",
]
