"""The request that a question would make: a real send, in a transaction that is rolled back."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from chat import connections, llm, recall
from chat.actions import messages
from chat.models import Conversation
from chat.replies.requests import Prepared, Terms, prepare
from chat.runtime import loop
from chat.runtime.errors import Refusal
from chat.state import admission


def preview(conversation: Conversation, questions: Iterable[str]) -> Iterator[dict[str, Any]]:
    """The body that each question, asked alone, would send. Nothing is stored."""
    loop.run(connections.prepare(connections.resolve(conversation)))
    recall.index(conversation)  # A reply would not wait for this, but a preview shows it all.
    for text in questions:
        prepared = _rehearse(Conversation.objects.get(pk=conversation.pk), text)
        yield llm.body(prepared.state.profile.endpoint, prepared.request)


@transaction.atomic
def _rehearse(conversation: Conversation, text: str) -> Prepared:
    """Send in a transaction that is rolled back, so that no reply, task or event starts."""
    messages.stop(conversation)
    staged = [each.pk for each in admission.staged(conversation)]
    with timezone.override(conversation.zone):
        question = messages.send(conversation, text, seen_refusals=staged)
    prepared = prepare(question.children.get(), Terms(admitted=False), earlier=None)
    if not isinstance(prepared, Prepared):
        raise Refusal(_("A file or a summary is not ready yet. Try again in a moment."))
    transaction.set_rollback(True)
    return prepared
