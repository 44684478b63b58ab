"""Chats on their way in and out: imports of other apps' exports, and Longthread's own."""
