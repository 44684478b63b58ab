"""How each provider is asked for more or less thinking.

Models differ in what they accept, and none says so beforehand. So there are several sets of fields
to try, best first. When all have been refused, the request goes without.
"""

from chat.llm.transport import Json
from chat.llm.values import Endpoint

LEAST = "none"
BUDGETS = {"low": 2_048, "medium": 8_192, "high": 16_384}
SMALLEST_BUDGET = 1_024


def choices(endpoint: Endpoint, protocol: str, effort: str, max_tokens: int) -> list[Json]:
    levels = ["none", "minimal", "low"] if effort == LEAST else [effort]
    match "nested" if protocol == "responses" else endpoint.preset.effort:
        case "nested":
            return [{"reasoning": {"effort": level}} for level in levels]
        case "template":
            switches = {"enable_thinking": effort != LEAST, "reasoning_effort": levels[-1]}
            return [{"chat_template_kwargs": switches}]
        case "ollama":
            return _ollama(endpoint.model, effort)
        case "switch":
            return _switch(effort)
        case "anthropic":
            return _anthropic(effort, max_tokens)
    return [{"reasoning_effort": level} for level in levels]


def _ollama(model: str, effort: str) -> list[Json]:
    if effort != LEAST:
        return [{"think": effort}, {"think": True}]
    return [{"think": "low" if "gpt-oss" in model else False}]  # which ignores False


def _switch(effort: str) -> list[Json]:
    if effort == LEAST:
        return [{"thinking": {"type": "disabled"}}, {"reasoning_effort": "low"}]
    on = {"thinking": {"type": "enabled"}}
    return [on | {"reasoning_effort": effort}, on]


def _anthropic(effort: str, max_tokens: int) -> list[Json]:
    if effort == LEAST:
        return [{"thinking": {"type": "disabled"}}, {"output_config": {"effort": "low"}}]
    adaptive = {"type": "adaptive", "display": "summarized"}
    choices: list[Json] = [{"thinking": adaptive, "output_config": {"effort": effort}}]
    if (budget := min(BUDGETS[effort], max_tokens // 2)) >= SMALLEST_BUDGET:
        choices.append({"thinking": {"type": "enabled", "budget_tokens": budget}})
    return choices
