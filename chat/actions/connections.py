"""The owner's changes to connections and their models."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.utils.translation import gettext as _

from chat import connections, llm
from chat.llm import discovery, quirks
from chat.llm.remedies import SHORTEST_REPLY
from chat.llm.values import ChatMessage, Request
from chat.models import Connection, LanguageModel
from chat.runtime import events, loop
from chat.runtime.errors import Refusal


@transaction.atomic
def save_connection(connection: Connection) -> None:
    stored = Connection.objects.filter(pk=connection.pk)
    if stored.exclude(url=connection.url).exists():
        connection.language_models.update(
            detected_at=None, detected_window=None, slots=None, learned_at=None, calibration={}
        )
    connection.save()
    events.models_changed()


def remove(record: Connection | LanguageModel) -> None:
    """Delete a connection or a model. The chats that used it go on with the start-up model."""
    record.delete()
    events.models_changed()


def add_model(connection: Connection, name: str) -> LanguageModel:
    """Add a model and detect its window. The first replaces the built-in one as the default."""
    model, _created = connection.language_models.get_or_create(name=name)
    on_builtin = connections.startup_model().connection.preset.builtin
    if on_builtin and connections.available().count() == 2:
        make_default(model)
    with suppress(llm.ModelError):  # it is asked again before the first reply
        loop.run(connections.detect(connections.profile_of(model)))
    return model


def save_model(model: LanguageModel, fields: list[str]) -> None:
    """Save a model's settings, and forget what was learned from its errors."""
    model.learned_at = None
    model.save(update_fields=[*fields, "learned_at"])
    quirks.forget()
    events.models_changed()


@transaction.atomic
def make_default(model: LanguageModel) -> None:
    LanguageModel.objects.filter(is_default=True).update(is_default=False)
    if not connections.is_startup(model):
        LanguageModel.objects.filter(pk=model.pk).update(is_default=True)
    events.models_changed()


def offered_models(connection: Connection) -> list[str]:
    with _refusing():
        return loop.run(discovery.model_names(connections.endpoint_of(connection)))


def try_model(model: LanguageModel) -> None:
    """Detect a model's window again and request a reply, as a list of models may need no key."""
    with _refusing():
        profile = connections.profile_of(model)
        if not model.connection.preset.builtin:
            loop.run(connections.detect(profile))
            profile = connections.profile_of(connections.available().get(pk=model.pk))
        elif not profile.ready:
            raise Refusal(_("The built-in model is still being downloaded. Try again after that."))
        request = Request((ChatMessage("user", "Say OK."),), SHORTEST_REPLY)
        loop.run(llm.complete(profile.endpoint, request))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except llm.ModelError as error:
        raise Refusal(str(error)) from None
