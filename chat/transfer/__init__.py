"""Chats on their way in and out: imports of other apps' exports, and Longthread's own."""

from chat.transfer.importing import import_chats

__all__ = ["import_chats"]
