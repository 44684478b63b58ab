"""Parses a call's arguments. Models write any text, and providers take only a JSON object."""

import json
from typing import Any

from knowledge.fields import storable


def parse(text: str) -> dict[str, Any] | None:
    """The arguments, or None if they are malformed."""
    try:
        arguments = storable(json.loads(text or "{}"))
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def as_object(text: str) -> str:
    if parse(text) is None:
        return json.dumps({"malformed": text}, ensure_ascii=False)
    return text or "{}"
