"""The model that Longthread runs by itself when no other is configured."""

from chat.llm.builtin.catalogue import MAIN, STARTER
from chat.llm.builtin.downloads import downloads
from chat.llm.builtin.process import running

__all__ = ["MAIN", "STARTER", "downloads", "running"]
