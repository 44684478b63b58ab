"""Puts a server's error into words for the user, with the server's own words after them."""

import html
import re

import nh3
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from chat.llm.diagnosis import Diagnosis, Kind
from chat.llm.errors import ModelError
from chat.llm.providers import host
from chat.llm.values import Endpoint

LONGEST_QUOTE = 500
# How many characters at the start and at the end of a secret give it away when it is abridged.
HEAD, TAIL = 6, 4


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
    return ModelError(f"{message % {'host': host(endpoint.url)}} {quote(endpoint, found)}".rstrip())


def quote(endpoint: Endpoint, found: Diagnosis) -> str:
    """A sentence with the server's own words, less any secret. Empty if it said nothing."""
    said = found.said
    if said.lstrip().startswith("<"):  # a proxy's page
        said = html.unescape(nh3.clean(said.replace("<", " <"), tags=set()))
    for secret in filter(None, [endpoint.key, *(value for _name, value in endpoint.headers)]):
        said = _redacted(said, secret.split()[-1])  # after any "Bearer"
    said = Truncator(" ".join(said.split())).chars(LONGEST_QUOTE)
    return _("It said: “%(said)s”") % {"said": said} if said else ""


def _redacted(text: str, secret: str) -> str:
    """Remove a secret, also where the server abridged it, as in sk-abc***wxyz."""

    def hide(word: re.Match[str]) -> str:
        masked = re.search(r"\*|\.\.\.|…", word[0])
        clues = (secret[:HEAD], secret[-TAIL:]) if masked else (secret[: 2 * HEAD],)
        return "…" if any(clue in word[0] for clue in clues) else word[0]

    return re.sub(r"[\w*.…+/=-]+", hide, text.replace(secret, "…"))
