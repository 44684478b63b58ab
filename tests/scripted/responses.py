"""OpenAI's Responses API. It keeps nothing, so reasoning must come back encrypted."""

import json
from itertools import pairwise

from tests.scripted.dialects import Dialect
from tests.scripted.script import Received

PARTS = {
    "message": ("output_text.delta", {"content_index": 0, "logprobs": []}),
    "reasoning": ("reasoning_summary_text.delta", {"summary_index": 0}),
}


class Responses(Dialect):
    def __init__(self, body):
        super().__init__(body)
        self.items, self.open, self.sequence = [], None, 0

    def received(self):
        body, messages = self.body, []
        if body.get("store") is not False:
            self.broken = "the response would be stored"
        for item, following in pairwise([*body["input"], {}]):
            match item.get("type", "message"):
                case "reasoning" if not (item.get("encrypted_content") and following.get("id")):
                    self.broken = "a reasoning item came without its required content or sequel"
                case "message":
                    messages.append(_message(item["role"], item["content"]))
                case "function_call":
                    if messages[-1]["role"] != "assistant":
                        messages.append(_message("assistant", ""))
                    function = {"name": item["name"], "arguments": item["arguments"]}
                    messages[-1]["tool_calls"].append({"id": item["call_id"], "function": function})
                case "function_call_output":
                    result = _message("tool", item["output"])
                    messages.append(result | {"tool_call_id": item["call_id"]})
        return Received(body, messages, body.get("tools", []), body["max_output_tokens"])

    def overflow(self, request, window):
        message = "Your input exceeds the context window of this model."
        return {"error": {"message": message, "code": "context_length_exceeded"}}

    def start(self, prompt):
        return self._event("created", response={"id": "resp", "error": None, "output": []})

    def reasoning(self, text):
        return self._add("reasoning", text)

    def text(self, text):
        return self._add("message", text)

    def call(self, index, id_, name, arguments):
        return self._begin("function_call", call_id=id_, name=name, arguments=arguments)

    def error(self, body):
        return self._event("failed", response=body)

    def end(self, reason, prompt, completion):
        closing = self._close()
        usage = {"input_tokens": prompt, "output_tokens": completion}
        usage["input_tokens_details"] = {"cached_tokens": self.cached}
        response = {"id": "resp", "output": self.items, "usage": usage if prompt else None}
        if cause := {"length": "max_output_tokens", "content_filter": reason}.get(reason):
            response["incomplete_details"] = {"reason": cause}
        return closing + self._event("incomplete" if cause else "completed", response=response)

    def _add(self, kind, text):
        opening = "" if self.open and self.open["type"] == kind else self._begin(kind)
        name, fields = PARTS[kind]
        where = {"item_id": self.open["id"], "output_index": len(self.items) - 1}
        return opening + self._event(name, delta=text, **where, **fields)

    def _begin(self, kind, **fields):
        closing = self._close()
        self.open = {"type": kind, "id": f"{kind}_{len(self.items)}", **fields}
        if kind == "message":
            self.open["phase"] = "commentary"
        if kind == "reasoning" and "reasoning.encrypted_content" in self.body.get("include", ()):
            self.open["encrypted_content"] = "sealed"
        self.items.append(self.open)
        return closing + self._item_event("added", self.open)

    def _close(self):
        item, self.open = self.open, None
        return self._item_event("done", item) if item else ""

    def _item_event(self, stage, item):
        return self._event(f"output_item.{stage}", item=item, output_index=len(self.items) - 1)

    def _event(self, name, **fields):
        self.sequence += 1
        event = {"type": f"response.{name}", "sequence_number": self.sequence, **fields}
        return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


def _message(role, content):
    parts = [{"text": content}] if isinstance(content, str) else content
    return {
        "role": role,
        "content": "".join(part.get("text", "") for part in parts),
        "images": sum("image_url" in part for part in parts),
        "tool_calls": [],
    }
