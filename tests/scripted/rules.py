"""The strictest of the rules that real servers have about a request's messages."""

import json


def broken_rule(messages):
    """What is wrong with `messages`, if anything."""
    turns = messages[1:] if messages and messages[0]["role"] == "system" else messages
    if not turns or turns[-1]["role"] not in ("user", "tool"):
        return "the last message must be a user's or a tool's"
    if any(not (m["content"].strip() or m.get("tool_calls") or m.get("images")) for m in messages):
        return "a message is empty"
    expected, unanswered, ids = "user", [], set()
    for at, message in enumerate(turns):
        role = message["role"]
        if unanswered:
            if role != "tool" or message["tool_call_id"] not in unanswered:
                return f"message {at} comes between a tool call and its result"
            unanswered.remove(message["tool_call_id"])
        elif role != expected:
            return f"message {at} has the role {role} where {expected} must come"
        elif calls := message.get("tool_calls"):
            # As in Mistral's template, a round of calls does not count as the assistant's turn.
            unanswered = [call["id"] for call in calls]
            if ids & set(unanswered) or len(set(unanswered)) < len(unanswered):
                return f"message {at} repeats a call id"
            if not all(_is_object(call["function"]["arguments"]) for call in calls):
                return f"message {at} has arguments that are no JSON object"
            ids.update(unanswered)
        else:
            expected = "assistant" if role == "user" else "user"
    return "a tool call has no result" if unanswered else None


def _is_object(arguments):
    try:
        return isinstance(json.loads(arguments), dict)
    except ValueError:
        return False
