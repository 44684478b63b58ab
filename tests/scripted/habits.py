"""What particular providers do, in their own words. Add any of these to `model.habits`.

A habit looks at a request, and returns an `Error` or a `Reply` in place of the script's, or None.
"""

import json

from tests.scripted.script import Error, Reply


def thinks_for(tokens, *, can_stop=True, unseen=False):
    """Thinking counts against the allowance, and is on unless the request turns it off."""

    def habit(request):
        if request.max_tokens <= tokens and not (can_stop and thinking_is_off(request)):
            return Reply(reasoning="" if unseen else "Let me think.", cut_off=True)
        return None

    return habit


def thinking_is_off(request):
    body = request.body
    return (
        body.get("think") is False
        or body.get("chat_template_kwargs", {}).get("enable_thinking") is False
        or body.get("thinking") == {"type": "disabled"}
        or "none" in (body.get("reasoning_effort"), body.get("reasoning", {}).get("effort"))
    )


def refuses(wording, when, status=400):
    return lambda request: Error(status, wording) if when(request) else None


def takes_efforts(*efforts):
    def habit(request):
        effort = request.body.get("reasoning", {}).get("effort")
        if effort and effort not in efforts:
            message = f"Unsupported value: '{effort}' is not supported with this model."
            return Error(400, {"error": {"message": message, "param": "reasoning.effort"}})
        return None

    return habit


no_tools_on_chat_completions = refuses(
    "Function tools with reasoning_effort are not supported for this model in "
    "/v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to "
    "'none'.",
    lambda request: request.tools and "messages" in request.body,
)
no_responses_api = refuses("Not found", lambda request: "input" in request.body, 404)
wants_reasoning_back = refuses(
    "The `reasoning_content` in the thinking mode must be passed back to the API.",
    lambda r: (
        r.tools
        and any(m["role"] == "assistant" and not m.get("reasoning_content") for m in r.messages)
    ),
)
wants_a_workspace = refuses(
    "This key spans workspaces: send the anthropic-workspace-id header.",
    lambda request: "anthropic-workspace-id" not in request.headers,
    401,
)
sees_no_images = refuses("image input is not supported", lambda request: request.images)
small_grammar = refuses(
    "Failed to initialize samplers: failed to parse grammar",
    lambda request: "maxLength" in json.dumps(request.tools),
)


def takes_images(limit):
    wording = f"Too many images provided. This model supports up to {limit} images"
    return refuses(wording, lambda request: request.images > limit)


def refuses_schemas_with(keyword):
    def habit(request):
        for at, tool in enumerate(request.tools):
            if keyword in json.dumps(tool):
                name = tool.get("function", tool)["name"]
                if "input_schema" in tool:
                    return Error(400, f"tools.{at}.custom.input_schema: JSON schema is invalid.")
                return Error(
                    400, f"Invalid schema for function '{name}': {keyword} is not allowed."
                )
        return None

    return habit
