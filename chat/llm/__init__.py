"""The only code that knows a provider's protocol."""

from chat.llm.client import body, complete, prefill, probe, stream
from chat.llm.errors import ModelError, TooLong

__all__ = ["ModelError", "TooLong", "body", "complete", "prefill", "probe", "stream"]
