"""What to do about each kind of error: ask for less, ask in another way, wait, or give up."""

import random
from dataclasses import dataclass, field, replace

from chat.llm import efforts, quirks
from chat.llm.attempts import Attempt
from chat.llm.diagnosis import Diagnosis, Kind
from chat.llm.errors import ModelError, TooLong
from chat.llm.explanations import explain, quote
from chat.llm.values import TOOL, Usage

SHORTEST_REPLY = 128
MOST_LOWERINGS = 3
MOST_WAITS = 4
FIRST_WAIT = 1.0
LONGEST_WAIT = 60
LONGEST_THOUGHT = 100_000
# Losing these changes the answer, so the caller is told of them and decides what to remember.
FEATURES = {"tools", "images"}


@dataclass
class Retries:
    """One request's retries. Each changes `attempt` or waits, and their number is bounded."""

    attempt: Attempt
    lowerings: int = 0
    waits: int = 0
    window: int | None = None
    stated_cap: int | None = None
    left_out: dict[str, str] = field(default_factory=dict)

    def recover(self, found: Diagnosis) -> float | None:
        """Get ready for another try, and return the seconds to wait first. Or raise."""
        try:
            return self._recover(found)
        except TooLong as error:
            error.said = quote(self.attempt.endpoint, found)
            raise

    def accepted(self) -> None:
        """Remember what it took. Until the server accepts a request, its errors prove nothing."""
        known = quirks.of(self.attempt.endpoint)
        refused = self.attempt.refused - FEATURES - {"echo"}  # A bad signature is one of a kind.
        cap = self.stated_cap or known.max_tokens
        quirks.learn(
            self.attempt.endpoint, replace(known, refused=known.refused | refused, max_tokens=cap)
        )

    def think_again(self, usage: Usage | None) -> bool:
        """After thinking took a whole allowance, allow much more, or else ask for less thinking."""
        attempt = self.attempt
        had, thinking = attempt.max_tokens, attempt.thinking()
        attempt.thinks = True
        free = attempt.free_room(usage.prompt if usage else None)
        attempt.spare = max(min(free - attempt.request.max_tokens, LONGEST_THOUGHT), 0)
        if attempt.max_tokens >= 2 * had:
            return True
        attempt.effort = efforts.LEAST
        return attempt.thinking() != thinking

    def _recover(self, found: Diagnosis) -> float | None:
        attempt = self.attempt
        match found.kind:
            case Kind.OPTION | Kind.NOT_FOUND:
                self._leave_out(found)
            case Kind.SCHEMA:
                self._adapt_tools(found)
            case Kind.OUTPUT_CAP:
                self._capped(found)
            case Kind.CREDIT if found.limit and found.limit < attempt.max_tokens:
                self._lower(found.limit, explain(attempt.endpoint, found))
            case Kind.OVERFLOW:
                self._overflowed(found)
            case Kind.OVER_RATE if found.limit and found.used:
                left = attempt.max_tokens - (found.used - found.limit)
                error = TooLong(found.limit, found.used, is_window=False)
                self._lower(left if left >= attempt.request.max_tokens // 4 else 0, error)
            case Kind.RATE | Kind.BUSY:
                return self._wait(found)
            case Kind.CROWDED if not (self.waits and attempt.is_near_the_window()):
                return self._wait(found)
            case _:
                raise self._failure(found)
        return None

    def _failure(self, found: Diagnosis) -> ModelError:
        images = sum(len(message.images) for message in self.attempt.request.messages)
        if found.kind == Kind.OVER_IMAGES and images > 1:
            stated = found.limit if found.limit and found.limit < images else None
            return TooLong(is_window=False, images=stated or images // 2)
        if found.kind in {Kind.OVER_SIZE, Kind.CROWDED}:
            return TooLong(is_window=False)
        return explain(self.attempt.endpoint, found)

    def _leave_out(self, found: Diagnosis) -> None:
        # A gateway under OpenAI's preset may have only Chat Completions.
        option = self.attempt.name_of(found.option or "responses")
        if not option or option in self.attempt.refused:
            raise explain(self.attempt.endpoint, found)
        self.attempt.refused |= {option}
        if option in FEATURES:
            self.left_out[option] = quote(self.attempt.endpoint, found)

    def _adapt_tools(self, found: Diagnosis) -> None:
        """Simplify the schema that was refused. If it is refused again, leave the tool out."""
        attempt = self.attempt
        suspects = [tool for tool in attempt.tools() if found.tool in ("", tool.name)]
        if unchanged := {f"schema {tool.name}" for tool in suspects} - attempt.refused:
            attempt.refused |= unchanged
            return
        # A server that names no tool has failed at their sheer size, so the largest go first.
        suspects.sort(key=lambda tool: len(str(tool.parameters)), reverse=True)
        for tool in suspects[: max(len(attempt.dropped), 1)]:
            attempt.dropped |= {tool.name}
            self.left_out[TOOL + tool.name] = quote(attempt.endpoint, found)

    def _capped(self, found: Diagnosis) -> None:
        sent = self.attempt.max_tokens
        stated = found.limit if found.limit and found.limit < sent else None
        lower = stated or min(sent // 2, self.attempt.request.max_tokens)
        self._lower(lower, explain(self.attempt.endpoint, found))
        self.stated_cap = stated or self.stated_cap

    def _overflowed(self, found: Diagnosis) -> None:
        """Lower the reply allowance if it is the cause. Otherwise raise `TooLong`."""
        attempt, endpoint = self.attempt, self.attempt.endpoint
        own = endpoint.window if endpoint.preset.takes_window else None
        error = TooLong(found.limit or own, found.used)
        if attempt.max_tokens > attempt.request.max_tokens:
            self._lower(attempt.request.max_tokens, error)
        elif not found.limit or (found.output or attempt.max_tokens) <= found.limit // 2:
            raise error
        else:
            lower = min(found.limit // 4, attempt.max_tokens // 2)
            self._lower(lower if (found.used or 0) + lower <= found.limit else 0, error)
        self.window = found.limit

    def _lower(self, max_tokens: int, otherwise: ModelError) -> None:
        if max_tokens < SHORTEST_REPLY or self.lowerings == MOST_LOWERINGS:
            raise otherwise
        self.lowerings += 1
        self.attempt.cap = max_tokens

    def _wait(self, found: Diagnosis) -> float:
        if self.waits == MOST_WAITS or (found.wait or 0) > LONGEST_WAIT:
            raise explain(self.attempt.endpoint, found)
        self.waits += 1
        return found.wait or FIRST_WAIT * 2.0 ** (self.waits - 1) * random.uniform(0.75, 1.25)
