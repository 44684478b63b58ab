"""Each protocol's way to write a request, a stream and an overflow."""

import json
from hashlib import sha256

from tests.scripted.script import Received


def _call(id_, name, arguments):
    return {"id": id_, "function": {"name": name, "arguments": json.dumps(arguments)}}


def _plain(role, content):
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
    return {
        "role": role,
        "content": "".join(part["text"] for part in parts if part["type"] == "text"),
        "images": sum(part["type"].startswith("image") for part in parts),
    }


def _data(value):
    return f"data: {json.dumps(value, ensure_ascii=False)}\n\n"


class Dialect:
    content_type = "text/event-stream"
    broken = None  # the rule that the request broke
    cached = 0
    seconds = None  # spent reading the prompt, on a server that reports them

    def __init__(self, body):
        self.body = body


class OpenAI(Dialect):
    def received(self):
        body = self.body
        messages = [m | _plain(m["role"], m.get("content")) for m in body["messages"]]
        max_tokens = body.get("max_tokens") or body.get("max_completion_tokens") or 0
        return Received(body, messages, body.get("tools", []), max_tokens)

    def overflow(self, request, window):
        message = (
            f"This model's maximum context length is {window} tokens. However, you requested "
            f"{request.tokens + request.max_tokens} tokens ({request.tokens} in the messages, "
            f"{request.max_tokens} in the completion)."
        )
        return {"error": {"message": message, "code": "context_length_exceeded"}}

    def start(self, prompt):
        start = self._delta({"role": "assistant", "content": ""})
        if self.body.get("return_progress") and self.seconds is not None:
            for processed, ms in [(self.cached, 0), (prompt, self.seconds * 1000)]:
                read = {"total": prompt, "cache": self.cached, "processed": processed}
                start += _data({"choices": [], "prompt_progress": read | {"time_ms": ms}})
        return start

    def reasoning(self, text):
        return self._delta({"reasoning_content": text})

    def text(self, text):
        return self._delta({"content": text})

    def call(self, index, id_, name, arguments):
        half = len(arguments) // 2
        parts = [
            {"id": id_, "type": "function", "function": {"name": name, "arguments": ""}},
            {"function": {"arguments": arguments[:half]}},
            {"function": {"arguments": arguments[half:]}},
        ]
        return "".join(self._delta({"tool_calls": [{"index": index, **part}]}) for part in parts)

    def error(self, body):
        return _data(body)

    def end(self, reason, prompt, completion):
        end = self._delta({}, reason)
        if prompt and self.body.get("stream_options", {}).get("include_usage"):
            usage = {"prompt_tokens": prompt, "completion_tokens": completion}
            usage["prompt_tokens_details"] = {"cached_tokens": self.cached}
            last = {"object": "chat.completion.chunk", "choices": [], "usage": usage}
            if self.seconds is not None:
                last["timings"] = {"cache_n": self.cached, "prompt_ms": self.seconds * 1000}
            end += _data(last)
        return end + "data: [DONE]\n\n"

    def whole(self, text):
        message = {"role": "assistant", "content": text}
        return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}

    def _delta(self, delta, reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return _data({"id": "scripted", "object": "chat.completion.chunk", "choices": [choice]})


class Anthropic(Dialect):
    """Signs each thinking block with all that came before it, and checks that on its return."""

    index, open = -1, None

    def received(self):
        body = self.body
        messages = [_plain("system", body["system"])] if "system" in body else []
        for at, turn in enumerate(body["messages"]):
            blocks = turn["content"]
            for block in blocks:
                if block["type"] == "thinking" and block["signature"] != self._signature(at):
                    self.broken = "the thinking block is bound to a different conversation"
                if block["type"] == "tool_result":
                    result = _plain("tool", block["content"])
                    messages.append(result | {"tool_call_id": block["tool_use_id"]})
            calls = [_call(b["id"], b["name"], b["input"]) for b in blocks if "input" in b]
            if any(block["type"] != "tool_result" for block in blocks):
                messages.append(_plain(turn["role"], blocks) | {"tool_calls": calls})
        if json.dumps(body).count('"cache_control":') > 4:
            self.broken = "there are more than four cache breakpoints"
        return Received(body, messages, body.get("tools", []), body["max_tokens"])

    def overflow(self, request, window):
        message = f"prompt is too long: {request.tokens} tokens > {window} maximum"
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def start(self, prompt):
        usage = {
            "input_tokens": min(prompt, 2),
            "cache_creation_input_tokens": max(prompt - self.cached - 2, 0),
            "cache_read_input_tokens": min(self.cached, max(prompt - 2, 0)),
            "output_tokens": 1,
        }
        message = {"id": "scripted", "role": "assistant", "content": [], "usage": usage}
        return self._event("message_start", message=message) + self._event("ping")

    def reasoning(self, text):
        opening = self._block("thinking", thinking="", signature="")
        return opening + self._delta("thinking_delta", thinking=text)

    def text(self, text):
        return self._block("text", text="") + self._delta("text_delta", text=text)

    def call(self, index, id_, name, arguments):
        opening = self._close() + self._block("tool_use", id=id_, name=name, input={})
        return opening + self._delta("input_json_delta", partial_json=arguments)

    def error(self, body):
        return self._event("error", **body)

    def end(self, reason, prompt, completion):
        stops = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use"}
        stop = stops.get(reason, "refusal")
        usage = {"input_tokens": None, "output_tokens": completion}
        last = self._event("message_delta", delta={"stop_reason": stop}, usage=usage)
        return self._close() + last + self._event("message_stop")

    def _signature(self, turns):
        before = [self.body.get("system"), self.body.get("tools"), self.body["messages"][:turns]]
        text = json.dumps(before).replace(', "cache_control": {"type": "ephemeral"}', "")
        return sha256(text.encode()).hexdigest()

    def _block(self, kind, **fields):
        if self.open == kind:
            return ""
        closing = self._close()
        self.index, self.open = self.index + 1, kind
        block = {"type": kind, **fields}
        return closing + self._event("content_block_start", index=self.index, content_block=block)

    def _close(self):
        kind, self.open = self.open, None
        stop = self._event("content_block_stop", index=self.index) if kind else ""
        if kind == "thinking":
            return self._delta("signature_delta", signature=self._signature(None)) + stop
        return stop

    def _delta(self, kind, **fields):
        return self._event("content_block_delta", index=self.index, delta={"type": kind, **fields})

    def _event(self, kind, **fields):
        return f"event: {kind}\n" + _data({"type": kind, **fields})


class Ollama(Dialect):
    content_type = "application/x-ndjson"

    def received(self):
        messages, unanswered = [], []
        for at, sent in enumerate(self.body["messages"]):
            message = sent | {"images": len(sent.get("images", []))}
            if calls := sent.get("tool_calls"):
                unanswered = [f"{at}.{n}" for n in range(len(calls))]
                pairs = zip(unanswered, calls, strict=True)
                message["tool_calls"] = [_call(id_, **call["function"]) for id_, call in pairs]
            if sent["role"] == "tool":
                message["tool_call_id"] = unanswered.pop(0) if unanswered else None
            messages.append(message)
        options = self.body.get("options", {})
        if self.body.get("truncate") is not False or "num_ctx" not in options:
            self.broken = "Ollama would cut this request without saying so"
        return Received(self.body, messages, self.body.get("tools", []), options["num_predict"])

    def overflow(self, request, window):
        counts = {"n_prompt_tokens": request.tokens, "n_ctx": window}
        return {"error": json.dumps({"error": {"type": "exceed_context_size_error", **counts}})}

    def start(self, prompt):
        return ""

    def reasoning(self, text):
        return self._line({"content": "", "thinking": text})

    def text(self, text):
        return self._line({"content": text})

    def call(self, index, id_, name, arguments):
        function = {"name": name, "arguments": json.loads(arguments)}
        return self._line({"content": "", "tool_calls": [{"function": function}]})

    def error(self, body):
        return json.dumps(body) + "\n"

    def end(self, reason, prompt, completion):
        counts = {"prompt_eval_count": prompt, "eval_count": completion}
        counts["prompt_eval_cached_count"] = self.cached
        counts["prompt_eval_duration"] = round((self.seconds or 0) * 1e9)
        reason = "length" if reason == "length" else "stop"
        return self._line({"content": ""}, done=True, done_reason=reason, **counts)

    def _line(self, message, **fields):
        line = {"message": {"role": "assistant", **message}, "done": False, **fields}
        return json.dumps(line) + "\n"
