"""What to do about each kind of error: ask for less, wait, or tell the user."""

import random
from dataclasses import dataclass, replace

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from chat.llm import quirks
from chat.llm.diagnosis import Diagnosis, Kind
from chat.llm.errors import ModelError, TooLong
from chat.llm.providers import host
from chat.llm.quirks import Quirks
from chat.llm.values import Endpoint, Request

SHORTEST_REPLY = 128
MOST_LOWERINGS = 3
MOST_WAITS = 4
FIRST_WAIT = 1.0
LONGEST_WAIT = 60


@dataclass
class Attempts:
    """One request's retries. Each changes something or waits, and their number is bounded."""

    endpoint: Endpoint
    request: Request
    quirks: Quirks
    lowerings: int = 0
    waits: int = 0
    window: int | None = None

    @property
    def max_tokens(self) -> int:
        return min(self.request.max_tokens, self.quirks.max_tokens or self.request.max_tokens)

    def recover(self, found: Diagnosis) -> float | None:
        """Get ready for another try, and return the seconds to wait first. Or raise."""
        match found.kind:
            case Kind.OPTION if found.option not in self.quirks.refused:
                self._leave_out(found.option)
            case Kind.OUTPUT_CAP:
                self._capped(found)
            case Kind.OVERFLOW:
                self._overflowed(found)
            case Kind.OVER_RATE if found.limit and found.used:
                left = self.max_tokens - (found.used - found.limit)
                error = TooLong(found.limit, found.used, is_window=False)
                self._lower(left if left >= self.request.max_tokens // 4 else 0, error)
            case Kind.OVER_SIZE:
                raise TooLong(is_window=False)
            case Kind.CROWDED if self.waits and self._near_the_window():
                raise TooLong(is_window=False)
            case Kind.RATE | Kind.BUSY | Kind.CROWDED:
                return self._wait(found)
            case _:
                raise explain(self.endpoint, found)
        return None

    def _leave_out(self, option: str) -> None:
        self.quirks = replace(self.quirks, refused=self.quirks.refused | {option})
        if option != "echo":  # one bad signature says nothing about the next
            known = quirks.of(self.endpoint)
            quirks.learn(self.endpoint, replace(known, refused=known.refused | {option}))

    def _capped(self, found: Diagnosis) -> None:
        stated = found.limit if found.limit and found.limit < self.max_tokens else None
        self._lower(stated or self.max_tokens // 2, explain(self.endpoint, found))
        if stated:
            quirks.learn(self.endpoint, replace(quirks.of(self.endpoint), max_tokens=stated))

    def _overflowed(self, found: Diagnosis) -> None:
        """Lower the reply allowance if it takes most of the window. Otherwise raise `TooLong`."""
        own = self.endpoint.window if self.endpoint.preset.takes_window else None
        error = TooLong(found.limit or own, found.used)
        if not found.limit or (found.output or self.max_tokens) <= found.limit // 2:
            raise error
        lower = min(found.limit // 4, self.max_tokens // 2)
        self._lower(lower if (found.used or 0) + lower <= found.limit else 0, error)
        self.window = found.limit

    def _lower(self, max_tokens: int, otherwise: ModelError) -> None:
        if max_tokens < SHORTEST_REPLY or self.lowerings == MOST_LOWERINGS:
            raise otherwise
        self.lowerings += 1
        self.quirks = replace(self.quirks, max_tokens=max_tokens)

    def _wait(self, found: Diagnosis) -> float:
        if self.waits == MOST_WAITS or (found.wait or 0) > LONGEST_WAIT:
            raise explain(self.endpoint, found)
        self.waits += 1
        return found.wait or FIRST_WAIT * 2.0 ** (self.waits - 1) * random.uniform(0.75, 1.25)

    def _near_the_window(self) -> bool:
        return rough_tokens(self.request) + self.max_tokens > 0.8 * self.endpoint.window


def rough_tokens(request: Request) -> int:
    return sum(len(message.text.encode()) for message in request.messages) // 4


def explain(endpoint: Endpoint, found: Diagnosis) -> ModelError:
    match found.kind:
        case Kind.KEY:
            message = _("%(host)s did not accept the API key. Check the key and what it may use.")
        case Kind.CREDIT:
            message = _(
                "The credit or quota at %(host)s is used up. Add credit, wait until it renews, "
                "or choose another model."
            )
        case Kind.RATE | Kind.OVER_RATE:
            message = _("The rate limit at %(host)s was reached. Wait a little, then try again.")
        case Kind.BUSY | Kind.CROWDED:
            message = _("The model server at %(host)s is busy or failing. Try again in a moment.")
        case Kind.NOT_FOUND:
            message = _(
                "%(host)s has no such model or address. Check the model’s name, and the "
                "address, which often ends in /v1."
            )
        case _:
            message = _("%(host)s refused the request. Try again, or choose another model.")
    message %= {"host": host(endpoint.url)}
    # A server that refuses a key tends to quote it, in whole or in part.
    if found.said and found.kind != Kind.KEY and not found.said.lstrip().startswith("<"):
        said = found.said.replace(endpoint.key, "…") if endpoint.key else found.said
        message += " " + _("It said: “%(said)s”") % {"said": Truncator(said).chars(300)}
    return ModelError(message)
